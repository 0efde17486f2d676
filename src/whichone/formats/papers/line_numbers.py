"""The numbers in a passage's margin, which count its lines."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from whichone.formats.extract.lines import ends_sentence
from whichone.formats.papers.stretches import Body, Stretch

_LEFT = re.compile(r"(?:[Ll]ine\s*)?[(\[]?(?P<number>[0-9]{1,3})[)\]]?(?P<gap>\s+|$)")
_RIGHT = re.compile(r"(?<!\s)(?P<gap>\s+)[(\[]?(?P<number>[0-9]{1,3})[)\]]?$")
_GAP = re.compile(r"\t+|(?<![.?!])   *")
_WORD_ALONE = re.compile(r"Line(?:\t|\s\s+)")


class _Numbered(NamedTuple):
    place: int
    number: int
    lines_so_far: int
    is_apart: bool
    match: re.Match[str]


def _chain(texts: Sequence[str], pattern: re.Pattern[str]) -> list[_Numbered]:
    numbered, count = [], 0
    for index, text in enumerate(texts):
        count += not text.isdigit()
        if match := pattern.match(text) if pattern is _LEFT else pattern.search(text, max(len(text) - 60, 0)):
            numbered.append(
                _Numbered(index, int(match["number"]), count, match["gap"] != " " or "ine" in match[0], match)
            )
    by_fives = [entry for entry in numbered if entry.number % 5 == 0 or entry.number == 1]
    if (
        2 * sum(ends_sentence(texts[entry.place - 1]) for entry in numbered) > len(numbered) + 1
        and len(by_fives) < len(numbered) - 1
    ):
        return []  # These count paragraphs, and stay in the text.
    for candidates, step in ((numbered, 1), (by_fives, 5)):
        chain: list[_Numbered] = []
        for entry in candidates:
            if chain:
                rise = entry.number - chain[-1].number
                if 0 < rise <= step and (
                    abs(rise - entry.lines_so_far + chain[-1].lines_so_far) <= step // 2
                    or (entry.is_apart and step == 5)
                ):
                    chain.append(entry)
            elif entry.is_apart or (entry.number <= 5 and 0 <= entry.lines_so_far - entry.number <= 3):
                chain.append(entry)
        # A lone "5 boys came" on the fifth line is text; a lone 5 set apart from the line is not.
        if len(chain) >= (3 if step == 1 else 2) or (step == 5 and chain and chain[0].is_apart and chain[0].number > 1):
            return chain if 2 * len(chain) > len(numbered) else []
    return []


def taken_from(body: Body, stretches: Sequence[Stretch]) -> tuple[list[Stretch], dict[int, str], list[Stretch]]:
    """A passage's stretches without its line numbers, the number of each line that had one, and their stretches."""
    texts = ["" if body.lines[stretch.line].cell else body.words(stretch) for stretch in stretches]
    for _, group in groupby(range(len(texts)), lambda index: bool(_GAP.search(texts[index]))):
        own = list(group)
        has_a_header = not any(pattern.search(texts[own[0]]) for pattern in (_WORD_ALONE, _RIGHT)) and not _LEFT.match(
            texts[own[0]]
        )
        if (
            len(own) > 2
            and _GAP.search(texts[own[0]])
            and (has_a_header or all(len(_GAP.findall(texts[at])) > 1 for at in own))
        ):
            texts[own[0] : own[-1] + 1] = [""] * len(own)  # These are a table's rows.
    chain = _chain(texts, _LEFT) or _chain(texts, _RIGHT)
    cuts = {entry.place: entry.match for entry in chain}
    cuts |= {
        index: word
        for index, text in enumerate(texts)
        if chain and index not in cuts and (word := _WORD_ALONE.match(text))
    }
    kept, numbers, taken = [], {}, []
    for index, (line, start, end) in enumerate(stretches):
        first, last = (start + at for at in cuts[index].span()) if index in cuts else (end, end)
        kept += body.between((line, start), (line, first)) + body.between((line, last), (line, end))
        taken += body.between((line, first), (line, last))
    for entry in chain:
        numbers[stretches[entry.place].line + texts[entry.place].isdigit()] = str(entry.number)
    return kept, numbers, taken
