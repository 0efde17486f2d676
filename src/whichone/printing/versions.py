"""Shuffled versions of an exam."""

from __future__ import annotations

import random
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from whichone.core.question_order import Freedom, freedom
from whichone.core.schema import Passage, Question
from whichone.core.shuffling import reordered, shuffled, shuffled_order
from whichone.printing.numbering import own_number, printed_numbers, questions_of

MOST_VERSIONS = 100
_TRIES = 50  # To find an order that no earlier version has.


@dataclass(frozen=True)
class Version:
    """`origins` gives each question's 0-based place in the bank."""

    number: int
    bank: list[Passage]
    origins: Sequence[int]
    warnings: Sequence[str] = ()

    @property
    def name(self) -> str:
        return f"Version {self.number}" * bool(self.number)


def _passage_order(bank: Sequence[Passage], free: Freedom, chance: random.Random) -> list[int]:
    """Passages change places with passages, and questions that have none with each other."""
    order = list(range(len(bank)))
    if not free.passages:
        return order
    for has_text in (True, False):
        places = [
            place
            for place, passage in enumerate(bank)
            if bool(passage.text.strip()) == has_text and (has_text or free.questions[place])
        ]
        for place, old in zip(places, shuffled(places, chance), strict=True):
            order[place] = old
    return order


def _renumbered(question: Question, number: int) -> Question:
    return question if own_number(question) is None else replace(question, label=str(number))


def _draw(
    bank: Sequence[Passage], free: Freedom, fixed: Collection[int], chance: random.Random
) -> tuple[list[Passage], list[int]]:
    questions, numbers, places = questions_of(bank), iter(printed_numbers(bank)), count()
    indices = [[next(places) for _ in passage.questions] for passage in bank]
    passages, origins = [], []
    for old in _passage_order(bank, free, chance):
        order = shuffled(indices[old], chance) if free.questions[old] else indices[old]
        mixed = (
            questions[at]
            if at in fixed
            else reordered(questions[at], shuffled_order(questions[at], chance, bank[old].text))
            for at in order
        )
        passages.append(replace(bank[old], questions=[_renumbered(question, next(numbers)) for question in mixed]))
        origins += order
    return passages, origins


def versions(
    bank: Sequence[Passage], how_many: int, seed: int, free: Freedom | None = None, fixed: Collection[int] = ()
) -> Iterator[Version]:
    """Versions that differ from each other, where the bank allows. Asking for more leaves the first ones the same.

    The questions at the places in `fixed` keep their options' order, and so does one that reading was unsure of.
    """
    fixed = {*fixed, *(at for at, question in enumerate(questions_of(bank)) if question.notices)}
    chance, seen = random.Random(f"whichone {seed}"), dict[int, int]()
    free = free or freedom(bank, printed_numbers(bank))
    for number in range(1, how_many + 1):
        for _ in range(_TRIES):
            passages, origins = _draw(bank, free, fixed, chance)
            order = hash((*origins, *(question.options for question in questions_of(passages))))
            if order not in seen:
                break
        repeats = (
            [f"is the same as version {seen[order]}, because the bank has too few orders"] if order in seen else []
        )
        yield Version(number, passages, origins, repeats)
        seen.setdefault(order, number)
