"""The numbers under which a bank's questions are printed."""

from __future__ import annotations

import re
from collections.abc import Sequence

from whichone.core.schema import Passage, Question

MOST_QUESTIONS = 9_999  # A number has room for four digits.

_NUMBERED_BLANK = re.compile(r"_ ?\(?\d{1,3}\)? ?_|\(\d{1,3}\) ?__|__ ?\(\d{1,3}\)|\b\d{1,3}\. ?___")
_NAMES_A_NUMBER = re.compile(r"\b(?:questions?|items?|blanks?|gaps?|passages?|Q\.?) ?\(?\d", re.I)


def questions_of(bank: Sequence[Passage]) -> list[Question]:
    return [question for passage in bank for question in passage.questions]


def own_number(question: Question) -> int | None:
    """The number that its author gave a question."""
    return int(question.label) if question.label and re.fullmatch("[0-9]{1,4}", question.label) else None


def printed_numbers(bank: Sequence[Passage]) -> range:
    """The bank's own numbers if they run on without a gap, as 21 to 35 do; else from 1."""
    own = [own_number(question) for question in questions_of(bank)]
    first = own[0] if own and own[0] else 1
    numbers = range(first, first + len(own))
    return numbers if own == list(numbers) else range(1, len(own) + 1)


def known_numbers(bank: Sequence[Passage]) -> Sequence[int]:
    """The numbers by which its author knows a bank's questions: their own even with gaps, unless some repeat."""
    own = [number for number in map(own_number, questions_of(bank)) if number is not None]
    printed = printed_numbers(bank)
    return own if len(set(own)) == len(printed) else printed


def refers_to_numbers(passage: Passage) -> bool:
    """Whether a text has numbered blanks, or a question names another question or passage by its number."""
    stems = (question.text for question in passage.questions)
    return bool(_NUMBERED_BLANK.search(passage.text)) or any(map(_NAMES_A_NUMBER.search, stems))


def refers_to_lost_numbers(bank: Sequence[Passage]) -> bool:
    """Whether a text that refers to numbers is printed with others than its author gave."""
    pairs = zip(map(own_number, questions_of(bank)), printed_numbers(bank), strict=True)
    return any(own not in (None, printed) for own, printed in pairs) and any(map(refers_to_numbers, bank))
