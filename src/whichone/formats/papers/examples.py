"""Worked examples, which are set out as questions are, but stand outside the paper's numbers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from whichone.formats.papers import phrases
from whichone.formats.papers.candidates import Candidate
from whichone.formats.papers.stretches import Body

_NAMES_ONE = re.compile(r"(?i)\be[xjs][ae]m?p|beispiel|voorbeeld|przykład|пример|örnek|例|\(0\)")
_LINES_ABOVE = 20  # An example may have a short text of its own.


def _opening(body: Body, lines: range) -> int | None:
    return next((index for index in lines if phrases.EXAMPLE.match(body.lines[index].text.strip())), None)


def without_numbers(body: Body, chosen: Sequence[Candidate]) -> Iterator[Candidate]:
    """The chosen questions, but an example gives back the number that it took from a cover's rules."""
    for at, candidate in enumerate(chosen):
        value = candidate.number.value if candidate.number else None
        later = [each.number.value for each in chosen[at + 1 : at + 2] if each.number]
        earlier = [each.number.value for each in chosen[max(at - 1, 0) : at] if each.number]
        is_out_of_turn = value and later and value + 1 not in later and value - 1 not in earlier
        stem = range(candidate.start[0] + 1, candidate.run.labels[0].line + 1)
        top = _opening(body, stem) if is_out_of_turn else None
        yield candidate if top is None else replace(candidate, number=None, start=(top, 0))


def is_one(body: Body, candidate: Candidate, floor: int, later: Sequence[Candidate]) -> bool:
    """Whether a question in a numbered paper is an example, by its lines and those from `floor` down to it."""
    if number := candidate.number:
        if any(each.number and each.number.value == number.value for each in later):
            return _opening(body, range(max(floor, number.line - 1), number.line)) is not None
        if number.value == 0 and later and (floor or not body.between(number.after, candidate.run.labels[0].at)):
            return True  # A paper that counts from 0 does so from its top, and has a stem there.
        return number.value == 0 and any(_NAMES_ONE.search(line.text) for line in body.lines[floor : number.line + 1])
    top = max(floor, candidate.start[0] - _LINES_ABOVE)
    return _opening(body, range(top, candidate.run.labels[0].line + 1)) is not None
