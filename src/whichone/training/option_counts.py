"""Questions with their options dealt again, so that a model trained on four options meets two to eight."""

from __future__ import annotations

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from whichone.core.schema import LETTERS, MOST_OPTIONS, Passage, Question

_NAMES_OTHER_OPTIONS = re.compile(r"\b(?i:above)\b|\b[A-H],? ?(?:and|or|&|,) ?[A-H]\b")


def with_any_option_count(bank: Sequence[Passage]) -> list[Passage]:
    """Give each keyed question two to eight options in a new order.

    Wrong options are dropped, or borrowed from the passage's other questions and then from the passage before it. A
    question with an option such as "A and B" stays as it is.
    """
    passages = []
    for place, passage in enumerate(bank):
        spare = [option for each in (passage, bank[place - 1]) for q in each.questions for option in _wrong(q)]
        passages.append(replace(passage, questions=[_deal(question, spare) for question in passage.questions]))
    return passages


def _wrong(question: Question) -> list[str]:
    return [option for place, option in enumerate(question.options) if place != question.key_index]


def _deal(question: Question, spare: Sequence[str]) -> Question:
    if question.key_index is None or any(map(_NAMES_OTHER_OPTIONS.search, question.options)):
        return question
    generator = random.Random("\n".join([question.text, *question.options]))
    right, own = question.options[question.key_index], _wrong(question)
    generator.shuffle(own)
    borrowed = [
        option for option in spare if option not in question.options and not _NAMES_OTHER_OPTIONS.search(option)
    ]
    options = [*own, *dict.fromkeys(borrowed)][: generator.randint(1, MOST_OPTIONS - 1)]
    generator.shuffle(options)
    key = generator.randint(0, len(options))
    return replace(question, options=[*options[:key], right, *options[key:]], key=LETTERS[key])
