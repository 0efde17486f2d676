"""Asking with the options in another order. A model that reads them in one sequence is swayed by their places."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from whichone.core.schema import Question
from whichone.core.shuffling import movable_groups


def reversed_order(question: Question) -> list[int]:
    """An order that undoes itself. "All of the above", "Both A and B" and the options that they name stay put."""
    bare = in_order(question, range(len(question.options)))  # So that its key has no say.
    return rearranged(bare, lambda group: group[::-1])


def rearranged(question: Question, move: Callable[[list[int]], list[int]]) -> list[int]:
    """The options' places, with `move` applied to each group of those that may go in any order."""
    order = list(range(len(question.options)))
    for group in movable_groups(question):
        for place, old in zip(group, move(group), strict=True):
            order[place] = old
    return order


def all_stand_alone(question: Question) -> bool:
    """Whether any of the options can be moved or left out, and the rest still mean the same."""
    places = list(range(len(question.options)))
    return movable_groups(in_order(question, places)) == [places]


def in_order(question: Question, order: Sequence[int]) -> Question:
    """The question with these of its options, and no key."""
    return Question(question.text, [question.options[place] for place in order], source=question.source)
