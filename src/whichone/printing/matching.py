"""Telling which question of an edited bank was which."""

from __future__ import annotations

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence

from whichone.core.schema import Question

_ALIKE = 65  # Of 100. Questions less alike than this are one removed and one added.
_NEARBY = 20  # How far from its place a reworded question is looked for.

# The surest first. A stem alone is no sign: many passages ask for "the best title".
_SIGNS: tuple[Callable[[Question], Hashable], ...] = (
    lambda question: question.stable_id,
    lambda question: (question.text, frozenset(question.options)),
)


def _wording(question: Question) -> str:
    return " ".join([question.text, *sorted(question.options)])


def _likeness(old: Question, new: Question) -> float:
    from rapidfuzz.fuzz import ratio

    keeps_a_part = (old.text == new.text != "") or sorted(old.options) == sorted(new.options)
    return ratio(_wording(old), _wording(new)) + 30 * keeps_a_part


def matched(old: Sequence[Question], new: Sequence[Question]) -> dict[int, int]:
    """For the place of each new question that was there before, its old place."""
    origins: dict[int, int] = {}
    free = set(range(len(old)))
    for sign in _SIGNS:
        waiting = defaultdict[Hashable, deque[int]](deque)
        for origin in sorted(free):
            waiting[sign(old[origin])].append(origin)
        for index, question in enumerate(new):
            if index not in origins and (same := waiting.get(sign(question))):
                origins[index] = same.popleft()
                free.remove(origins[index])
    expected = 0
    for index, question in enumerate(new):
        if index not in origins:
            nearby = sorted(free.intersection(range(expected - _NEARBY, expected + _NEARBY)))
            scores = {origin: _likeness(old[origin], question) for origin in nearby}
            if scores and scores[best := max(scores, key=scores.__getitem__)] >= _ALIKE:
                origins[index] = best
                free.remove(best)
        expected = origins.get(index, expected) + 1
    return origins
