"""Shuffled versions of an exam."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

from whichone.core.schema import Passage, Question
from whichone.core.shuffling import reordered, shuffled, shuffled_order
from whichone.printing.numbering import own_number, printed_numbers, questions_of, refers_to_numbers

MOST_VERSIONS = 100
_TRIES = 50  # To find an order that no earlier version has.
_NAMES_A_NEIGHBOUR = re.compile(
    r"\b(?:previous|preceding|last|next|first|above)\s+(?:question|item)|\b(?:question|item)\s+(?:above|before)\b", re.I
)


@dataclass(frozen=True)
class Version:
    """`origins` gives each question's 0-based place in the bank. `same_as` is an earlier version that it repeats."""

    number: int
    bank: list[Passage]
    origins: Sequence[int]
    same_as: int | None = None


def _has_fixed_order(passage: Passage) -> bool:
    """Questions without stems are a text's blanks, or go by their order in some other way."""
    stems = [question.text for question in passage.questions]
    has_blanks = bool(passage.text.strip()) and not any(re.search(r"[^\W\d_]", stem) for stem in stems)
    return has_blanks or refers_to_numbers(passage) or any(map(_NAMES_A_NEIGHBOUR.search, stems))


def _passage_order(bank: Sequence[Passage], chance: random.Random) -> list[int]:
    """Passages change places with passages, and questions that have none with each other."""
    order = list(range(len(bank)))
    if any(map(refers_to_numbers, bank)):
        return order
    for has_text in (True, False):
        places = [
            place
            for place, passage in enumerate(bank)
            if bool(passage.text.strip()) == has_text and (has_text or not _has_fixed_order(passage))
        ]
        for place, old in zip(places, shuffled(places, chance), strict=True):
            order[place] = old
    return order


def _renumbered(question: Question, number: int) -> Question:
    return question if own_number(question) is None else replace(question, label=str(number))


def _draw(bank: Sequence[Passage], chance: random.Random) -> tuple[list[Passage], list[int]]:
    questions, numbers, places = questions_of(bank), iter(printed_numbers(bank)), count()
    indices = [[next(places) for _ in passage.questions] for passage in bank]
    passages, origins = [], []
    for old in _passage_order(bank, chance):
        order = indices[old] if _has_fixed_order(bank[old]) else shuffled(indices[old], chance)
        mixed = (reordered(questions[index], shuffled_order(questions[index], chance)) for index in order)
        passages.append(replace(bank[old], questions=[_renumbered(question, next(numbers)) for question in mixed]))
        origins += order
    return passages, origins


def versions(bank: Sequence[Passage], how_many: int, seed: int) -> Iterator[Version]:
    """Versions that differ from each other, where the bank allows. Asking for more leaves the first ones the same."""
    chance, seen = random.Random(f"whichone {seed}"), dict[int, int]()
    for number in range(1, how_many + 1):
        for _ in range(_TRIES):
            passages, origins = _draw(bank, chance)
            order = hash((*origins, *(question.options for question in questions_of(passages))))
            if order not in seen:
                break
        yield Version(number, passages, origins, seen.get(order))
        seen.setdefault(order, number)
