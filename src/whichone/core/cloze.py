"""Cloze passages, whose questions are numbered gaps."""

from __future__ import annotations

import re
from bisect import bisect_left
from collections.abc import Collection, Mapping

from whichone.core.layout import Span
from whichone.core.text import sentence_spans

BLANK = "_____"
_LINE = r"(?:[_＿]{1,60}|[.…]{3,60}|…{1,2}|-{3,60})"
# From the surest way of writing a gap to the least sure: "(5) ____", "__5__", "____ (5)", "(5)", and a bare "5".
_GAPS = tuple(
    re.compile(pattern)
    for pattern in (
        rf"(?:{_LINE} {{0,3}})?[(（\[] ?(\d{{1,3}}) ?[)）\]] {{0,3}}{_LINE}",
        rf"{_LINE} {{0,3}}(\d{{1,3}})[.．]? {{0,3}}{_LINE}|(?<![\w.,])(\d{{1,3}})[.)．]? {{0,3}}{_LINE}",
        rf"{_LINE} {{0,3}}[(（\[]?(\d{{1,3}})(?!\d)[)）\]]?",
        r"[(（\[<{【] ?(?i:(?:blank|gap|Q) ?)?(\d{1,3}) ?[)）\]>}】]|(?<!\S)--?(\d{1,3})--?(?!\w)",
        r"(?<=\s\s)(\d{1,3})(?=\s\s|\s?[.,;?!])|(?<=\s)(\d{1,3})(?=\s\s)",
        r"(?<![^\s\"“])(\d{1,3})(?![^\s.,;:?!\"”’]|[.,:]\d)(?:\.(?= [a-z]))?",
    )
)
# A bare number that lost the space beside it, as in "to view5." It counts only where most gaps are written better.
_RUN_IN_GAP = re.compile(r"(?<![\d$£€A-Z])(?<!\d[.,:])(\d{1,3})(?![\d%]|[.,:]\d|(?:st|nd|rd|th)\b)")
_BLANK = re.compile(r"[_＿]{3,}|[.…]{5,}|…{2,}")
_NO_TITLE = re.compile(r"\b[a-z]\w{3}|\b[a-z]+\s*$|[.!?,:]\W*$")
_WEIGHTS = (30, 26, 22, 12, 6, 4, 2)  # Of each of those ways, in that order.


def _candidates(passage: str, numbers: Collection[str]) -> list[tuple[Span, int]]:
    """Each place that may be one of these gaps, in order, with the rank of the surest way of writing that fits it."""
    found: dict[int, tuple[Span, int]] = {}
    for rank, pattern in enumerate((*_GAPS, _RUN_IN_GAP)):
        for match in pattern.finditer(passage):
            if (number := str(int(match[match.lastindex or 1]))) in numbers:
                found.setdefault(match.start(match.lastindex or 1), (Span(*match.span(), "gap", number), rank))
    return [found[place] for place in sorted(found)]


def _counts_paragraphs(passage: str, gap: Span) -> bool:
    """Whether a number stands between two sentences."""
    above = passage[max(gap.start - 4, 0) : gap.start].rstrip(' "”')[-1:]
    return above in "\n.?!" and passage[gap.end : gap.end + 9].lstrip(' .\t"“')[:1].isupper()


def find_gaps(passage: str, numbers: Collection[str]) -> dict[str, Span]:
    """The gap of each of these question numbers that the passage has one for.

    They are the surest chain of places whose numbers rise, so "20 years ago" in the first line is not gap 20.
    """
    candidates = _candidates(passage, numbers)
    chains: dict[int, tuple[int, tuple[tuple[Span, int], ...]]] = {-1: (0, ())}  # The best that ends in each number.
    for gap, rank in candidates:
        number = int(gap.label)
        score, chain = max((each for last, each in chains.items() if last < number), key=lambda each: each[0])
        score += _WEIGHTS[rank] - (not gap.start or passage[gap.start - 1] == "\n")  # It may count the paragraphs.
        if score > chains.get(number, (0,))[0]:
            start = max(gap.start, chain[-1][0].end if chain else 0)
            chains[number] = score, (*chain, (Span(start, gap.end, "gap", gap.label), rank))
    best = max(chains.values(), key=lambda each: each[0])[1]
    if 2 * len(best) <= len(numbers):  # So few bare numbers are the text's own.
        best = tuple(each for each in best if each[1] < len(_GAPS) - 2)
    if all(rank > 2 and _counts_paragraphs(passage, gap) for gap, rank in best):
        best = ()
    clear = [gap for gap, rank in best if rank < len(_GAPS)]
    gaps = {gap.label: gap for gap in ([gap for gap, _ in best] if 2 * len(clear) > len(numbers) else clear)}
    blanks = [] if gaps or blanks_in(passage) else list(_BLANK.finditer(passage))
    if len(blanks) == len(numbers) and all(map(str.isdecimal, numbers)):
        in_turn = zip(blanks, sorted(numbers, key=int), strict=True)  # As many blanks have no numbers.
        return {number: Span(*blank.span(), "gap", number) for blank, number in in_turn}
    return {gap.label: gap for gap, rank in reversed(candidates) if not rank} | gaps


def blanks_in(text: str) -> list[int]:
    """The numbers of a text's gaps that have a line to write on, if three or more of them run on."""
    if not any(line in text for line in ("_", "＿", "...", "…", "---")):
        return []
    found = {int(match[match.lastindex or 1]) for pattern in _GAPS[:3] for match in pattern.finditer(text)}
    return sorted(found) if any({number + 1, number + 2} <= found for number in found) else []


def numbers_in(passage: str, count: int) -> list[str]:
    """The numbers of a passage's gaps, if it has so many in a row."""
    for first in map(int, re.findall(r"(?<!\d)\d{1,3}(?!\d)", passage)[:5]):
        numbers = [str(first + step) for step in range(count)]
        if len(find_gaps(passage, numbers)) == count:
            return numbers
    return []


def gap_sentences(passage: str, gaps: Mapping[str, Span]) -> dict[str, str]:
    """What is asked for each gap: its own sentence, with a blank for it and "(6) ..." for any other gap there.

    A gap that is a whole sentence has those on either side too.
    """
    ordered = sorted(gaps.values(), key=lambda gap: gap.start)
    masked = list(passage)
    for gap in ordered:  # The dots of a gap end no sentence.
        masked[gap.start : gap.end] = "x" * (gap.end - gap.start)
    title = passage.partition("\n")[0]
    if ordered and len(title) < min(ordered[0].start, 70) and not _NO_TITLE.search(title):
        masked[: len(title)] = " " * len(title)  # It has no stop, but is no part of the first sentence.
    sentences, starts, asked = sentence_spans("".join(masked)), [gap.start for gap in ordered], {}
    for at, (start, end) in enumerate(sentences):
        for own in ordered[bisect_left(starts, start) : bisect_left(starts, end)]:
            is_whole = not any(map(str.isalpha, passage[start : own.start] + passage[own.end : end]))
            low, high = sentences[max(at - is_whole, 0)][0], sentences[min(at + is_whole, len(sentences) - 1)][1]
            pieces, reached = [], low
            for gap in ordered[bisect_left(starts, low) : bisect_left(starts, high)]:
                pieces += [passage[reached : gap.start], f" {BLANK} " if gap is own else f" ({gap.label}) ... "]
                reached = gap.end
            sentence = " ".join("".join([*pieces, passage[reached:high]]).split())
            asked[own.label] = re.sub(r"(?<=_) (?=[.,;:?!](?!\.))", "", sentence)
    return asked
