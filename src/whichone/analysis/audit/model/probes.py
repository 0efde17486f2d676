"""The wording of what a model is asked about a question.

Every probe is itself a question with options, so any reader can take it. A new wording needs new thresholds.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from whichone.core.schema import Question
from whichone.readers.option_order import rearranged

_ATTRIBUTION = re.compile(
    r",?\s*\b(?:according to|based on|as (?:stated|described|mentioned) in|in|from) (?:the|this) "
    r"(?:passage|text|article|story|reading|extract)\b(?!['’]),?\s*",
    re.IGNORECASE,
)


def other_order(question: Question) -> list[int]:
    """An order in which every option that may move has moved. "All of the above" and the like stay."""
    return rearranged(question, lambda group: [*group[1:], group[0]] if len(group) % 2 else group[::-1])


def with_none(question: Question) -> Question:
    return Question(question.text, [*question.options, "None of the above"])


def is_it_correct(stem: str, option: str) -> Question:
    return Question(f'{stem} Is "{option}" a correct answer to this question?', ["Yes", "No"])


def standing_alone(question: Question) -> Question:
    """Without "According to the passage", which makes no question need one."""
    stem = _ATTRIBUTION.sub(" ", question.text).strip().replace(" ?", "?")
    return Question(stem[:1].upper() + stem[1:], question.options)


def is_it_general(stem: str) -> Question:
    asked = f'Is this a general knowledge question, or a question about a particular story? "{stem}"'
    return Question(asked, ["General knowledge", "A particular story"])


def does_everyone_know(stem: str, option: str) -> Question:
    return Question(f"{stem} Answer: {option}. Is this a fact that everyone knows?", ["Yes", "No"])


def which_is_funny(options: Sequence[str]) -> Question:
    return Question("Which of these is funny, like something from a cartoon or a fairy tale?", options)


def which_is_ridiculous(question: Question) -> Question:
    return Question(f'Which is the most ridiculous answer to the question "{question.text}"', question.options)


def which_is_odd(options: Sequence[str]) -> Question:
    return Question("Which one is the odd one out, unlike the others?", options)


def is_it_absurd(stem: str, option: str) -> Question:
    return Question(f'{stem} Would "{option}" be an absurd answer to this question?', ["Yes", "No"])
