"""Mixing the options of a bank that keeps the right answer first, which would print with every key A."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from whichone.core.schema import Passage, Question
from whichone.core.shuffling import reordered, shuffled_order, speaks_of_the_rest
from whichone.printing.numbering import own_number, questions_of

_TRIES = 20


def _file(question: Question) -> str:
    return question.source.partition(", ")[0]


def has_one_key(questions: Sequence[Question]) -> bool:
    """Whether the keys are so nearly the same letter that students would notice.

    On a numbered paper somebody chose each letter, so it takes more to show that they were not meant to stay.
    """
    keys = Counter(question.key for question in questions if question.key)
    is_paper = all(own_number(question) is not None and question.row is None for question in questions)
    most = max(keys.values(), default=0)
    return most >= max(6, 0.9 * keys.total()) or (not is_paper and keys["A"] >= max(3, 0.75 * keys.total()))


def _mixed(question: Question, passage: str, attempt: int) -> Question:
    """The order depends on the question's id alone, so an edit to another question leaves it as it is."""
    if speaks_of_the_rest(question.options[0]):  # "All of the above" was stored first for being right.
        question = reordered(question, [*range(1, len(question.options)), 0])
    return reordered(question, shuffled_order(question, random.Random(f"{attempt} {question.stable_id}"), passage))


def mixed(bank: Sequence[Passage]) -> tuple[list[Passage], bool]:
    """The bank, and whether it was mixed. Each file is judged by itself. Questions that no file gave stay as given."""
    by_file = defaultdict[str, list[Question]](list)
    for question in questions_of(bank):
        by_file[_file(question)].append(question)
    files, made = {name for name, questions in by_file.items() if name and has_one_key(questions)}, list(bank)
    for attempt in range(_TRIES if files else 0):
        made = [
            replace(each, questions=[_mixed(q, each.text, attempt) if _file(q) in files else q for q in each.questions])
            for each in bank
        ]
        keys = Counter(question.key for question in questions_of(made) if question.key and _file(question) in files)
        if max(keys.values()) <= 0.7 * keys.total():
            break
    return made, bool(files)
