"""Text that went to no question, though it looks like the keys or the passage that the bank lacks."""

from __future__ import annotations

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from whichone.formats import prose
from whichone.formats.drafts import CHOSEN
from whichone.formats.papers.checks.record import Asked, Doubt, Record
from whichone.formats.papers.paragraphs import content_words
from whichone.formats.summary import excerpt

MAY_BE_KEYS = "may be keys"
_LONGEST_KEY_LINE = 300
_LONG_TEXT = 300  # Characters. Directions and explanations that are shorter are not suspected of being a passage.
_NUMBER_OR_NAME = re.compile(r"^[^:：]{0,30}[:：]|^\W*\d+\W")


def _key_pattern(signs: set[str]) -> re.Pattern[str]:
    """A label that stands alone or after a number, a colon or a bracket, and has no option's text after it."""
    letters = "".join(sorted({*"ABCDEabcde", *(re.escape(sign) for sign in signs if not sign.isdecimal())}))
    digits = "".join(sorted(sign for sign in signs if sign.isdecimal()))
    before = rf"(?:^|(?<=[:：=(\[（》】>\t–—-])|(?<=\d\W)|(?<=\b[{letters}][ ,]))\W{{0,4}}?"
    after = rf"(?=\W{{0,3}}(?:$|\t)|\W{{1,3}}\d|[ ,]+[{letters}]\b| ?[(【]| [–—-] )"
    run_together = r"\b((?:[A-E]{5}){1,2})\b|(?<=\d)([A-E])(?=\W{0,2}(?:\d|$))"
    digit = rf"|(?:^|(?<=[:：=\t]))\s*\(?([{digits}])\)?(?=\s*$|\t)" if digits else ""
    return re.compile(f"{before}([{letters}]){after}|{run_together}{digit}")


def _ends_of(record: Record, asked: Asked) -> Iterator[tuple[int, str]]:
    """The ends of the lines of its stem and its last option. Where these have many lines, the whole of each."""
    last = [part for part in asked.with_role("option") if part.option == asked.parts[-1].option]
    for parts in (asked.with_role("stem"), last):
        for part in parts:
            text = record.text_of(part)[-_LONGEST_KEY_LINE:]
            if len(parts) > 8:
                yield part.line, text
            elif found := re.search(r"(?:[:：=(\[（\t]|  )\s*\w\W{0,3}$|^\W{1,3}\w\W{1,3}(?=\w\w)", text):
                yield part.line, found[0]


def _likely_keys(record: Record, keyless: Sequence[Asked]) -> list[tuple[int, str]]:
    """Outside the questions or at their ends, the line of each lone label, and of each option repeated alone."""
    pattern = _key_pattern({sign for each in keyless for sign in each.draft.option_labels if len(sign) == 1})
    texts = [
        (part.line, re.sub(r"^([A-H])_+$", r"\1", record.text_of(part)))
        for part in record.loose
        if part.end - part.start < (40 if part.role == "passage" else _LONGEST_KEY_LINE)
    ]
    repeated = {prose.bare(_NUMBER_OR_NAME.sub("", text)) for _, text in texts}
    again = (repeated.intersection(map(prose.bare, each.draft.options)) for each in keyless)
    options = {option for own in again if len(own) == 1 for option in own}
    found: list[tuple[int, str]] = []
    for line, text in sorted([*texts, *(end for each in keyless for end in _ends_of(record, each))]):
        said = prose.bare(_NUMBER_OR_NAME.sub("", text))
        if len(said) > 3 and said in options:
            found.append((line, said))
        else:
            found += [(line, sign) for match in pattern.finditer(text) for sign in match[match.lastindex or 0]]
    return _without_alphabets(found)


def keys(record: Record) -> Iterator[Doubt]:
    """A question has no key, though the others have, or though the paper has about enough text that looks like keys."""
    questions = record.questions
    keyless = [each for each in questions if not (each.has_key or CHOSEN in each.draft.extra)]
    found = _likely_keys(record, keyless) if len(keyless) > max(2, len(questions) / 3) else []
    if len(found) >= max(3, len(keyless) / 2) and len({sign for _, sign in found}) > 1 + (len(found) > 6):
        forms = [re.sub(r"\d+|\b\w\b|\b[A-E]+\b", "", record.lines[line].text[:_LONGEST_KEY_LINE]) for line, _ in found]
        line = record.lines[found[forms.index(Counter(forms).most_common(1)[0][0])][0]]
        said = f"no key was found for it; lines such as {excerpt(line.text, 30)} ({line.place}) {MAY_BE_KEYS}"
        yield from ((each, said) for each in keyless if not each.has_notice_of("key"))
        return
    for each, around in record.with_neighbours():
        keyed = sum(other.has_key for other in around)
        if each.has_key:
            continue
        if chosen := each.draft.extra.get(CHOSEN):
            yield each, f"{excerpt(chosen)} is what a student answered, and is not taken as the key"
        elif keyed > 1 and keyed >= len(around) - 2 * (keyed > 2):
            most = "most of " * (keyed < len(around))
            yield each, f"no key was found for it, though {most}the questions around it have keys"
        elif 3 * len(keyless) <= len(questions) > 5:
            yield each, "no key was found for it, though most of the paper's questions have keys"
        elif each.draft.extra.get("explanation"):
            yield each, "it has an explanation, but no key was found for it"


def _without_alphabets(found: Sequence[tuple[int, str]]) -> list[tuple[int, str]]:
    """An answer sheet, a list of texts and a table's numbers all offer their signs in turn."""
    codes = [ord(sign[0]) for _, sign in found]
    in_turn = {
        at + step
        for at in range(len(codes) - 2)
        if codes[at] + 2 == codes[at + 1] + 1 == codes[at + 2]
        for step in range(3)
    }
    return [each for at, each in enumerate(found) if at not in in_turn]


def passages(record: Record) -> Iterator[Doubt]:
    """A long text above some questions was not given to them, yet it has words of theirs that their passage lacks."""
    questions, tops = record.questions, [each.parts[0].line for each in record.questions]
    counts = Counter(word for each in questions for word in each.words)
    common = {word for word, count in counts.items() if count > max(4, len(questions) / 8)}
    parts = (part for part in record.paper.parts if part.role not in ("furniture", "hidden"))
    for (role, owner, _), group in groupby(parts, lambda part: (part.role, part.question, part.option)):
        own = list(group)
        if role in ("passage", "key") or len(text := " ".join(map(record.text_of, own))) < _LONG_TEXT:
            continue
        at = bisect(tops, own[-1].line)
        below = [each for each in questions[at : at + 5] if each.passage is questions[at].passage]
        only_here = content_words(text) - common - content_words(below[0].passage.text) if below else frozenset()
        needing = sum(len(each.words & only_here) >= max(3, len(each.words - common) / 4) for each in below)
        if needing >= max(2, len(below) / 2):
            yield from (
                (each, f"it has words of the text {excerpt(text)}, which is not read as its passage") for each in below
            )
            if owner is not None and role != "explanation":
                yield record.by_index[owner], f"its text {excerpt(text)} may be the next questions' passage"
