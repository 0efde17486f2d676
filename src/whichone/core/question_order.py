"""Which questions and passages may change places without changing what any question asks."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from whichone.core.references import bare_labels, is_understood
from whichone.core.schema import Passage

_GAP = re.compile(r"__|(?<!\w)_(?!\w)|_ ?\(?\d|[(\[（【]\s*\d{1,3}\s*[)\]）】]|\d\W?\s*(?:…|\.{4})")
# A number after one of these words points into the passage, and at no question.
_INTO_THE_TEXT = re.compile(
    r"\b(?:para(?:graph)?|line|stanza|sentence|verse|page)s?\W*\d+(?:\s*(?:[-–,&]|and|to|through)\s*\d+)*", re.I
)
_NUMBER = re.compile(r"(?<![\d$£€])(?<!\d[.,:])\d{1,4}(?![\d%]|[.,:]\d)")
RANGE = re.compile(r"(?<!\d)(\d{1,4})\s*(?:[-–—~～至到]|[^\W\d]{1,7})\s*(\d{1,4})(?!\d)")
_ANY_QUESTION = re.compile(
    r"\b(?:questions?|items?|blanks?|gaps?|(?:your|previous|last|that|this) (?:answer|response|choice)s?"
    r"|(?:answer|answered|chose|chosen|selected) (?:above|before|earlier)|you (?:just )?(?:chose|selected|gave|picked)"
    r"|part (?:one|two|I+)|problems? \w+,|exercise|follow-up"
    r"|(?:the|your) (?:answer|option|choice)s? (?:to|you|in|for|of|above)"
    r"|previous(?:ly)?|preceding|(?:as|one) (?:before|above)|the (?:first|last|second|third) one)\b"
    r"|^\W*(?:and|so|but|then)\b|\b(?:do so|(?:supports?|proves?|after|before|is) (?:it|this|that))\W*$",
    re.I,
)
_COUNTING = r"(?:one|two|three|four|five|six|seven|eight|nine|ten|\w+teen|eleven|twelve|twenty|thirty|[IVX]+)"
_TEXTS = r"(?:passage|text|article|story|stories|poem|extract|excerpt|selection|source|reading|section)"
_COUNTED = re.compile(
    rf"\b(?:{_TEXTS}|question|item|number|problem|exercise|no\.)s?\s+{_COUNTING}\b|\b(?:both|two|three|each)\s+{_TEXTS}"
    rf"|\b(?:first|second|third|fourth|fifth|\w+th|last|previous|preceding|earlier|next|other)\s+(?:{_TEXTS}|question)"
    rf"|\bthe (?:one|{_TEXTS}) about",
    re.I,
)
_COUNTED_QUESTIONS = re.compile(rf"\bquestions? {_COUNTING}\b", re.I)


class Freedom(NamedTuple):
    """Whether `passages` may change places, and for each passage whether its `questions` may."""

    passages: bool
    questions: list[bool]


def numbers_in(text: str) -> set[int]:
    """The numbers in a text that could be those of questions, gaps or passages."""
    return set(map(int, _NUMBER.findall(_INTO_THE_TEXT.sub("", text))))


def has_gaps(passage: Passage) -> bool:
    """Questions without stems are a text's gaps, or go by their order in some other way."""
    is_bare = any(question.gap or not re.search(r"[^\W\d_]", question.text) for question in passage.questions)
    return bool(passage.text.strip()) and (is_bare or len(_GAP.findall(passage.text)) > 1)


def _ranges(text: str, numbers: set[int]) -> set[int]:
    """The questions that a direction such as "Preguntas 4 a 6" covers."""
    ends = ((int(first), int(last)) for first, last in RANGE.findall(_INTO_THE_TEXT.sub("", text)))
    return {number for first, last in ends if {first, last} <= numbers for number in range(first, last + 1)}


def freedom(bank: Sequence[Passage], numbers: Iterable[int], directions: str = "") -> Freedom:
    """What may move in a bank whose questions are printed under `numbers`, and under `directions` for all of them.

    Any number that a question has pins that question when another question or a direction holds it. Passages then
    stay too, because their order decides the numbers.
    """
    waiting = iter(numbers)
    own = [{next(waiting) for _ in passage.questions} for passage in bank]
    every = set[int]().union(*own)
    cited, stay, questions = numbers_in(directions) & every | _ranges(directions, every), False, []
    for passage, its_numbers in zip(bank, own, strict=True):
        stems = "\n".join(question.text for question in passage.questions)
        options = "\n".join(option for question in passage.questions for option in question.options)
        named = {number for number in numbers_in(stems) if number in every or number <= len(bank)}
        named |= _ranges(passage.text, its_numbers) | (its_numbers if has_gaps(passage) else set())
        if _ANY_QUESTION.search(options):
            named |= numbers_in(options) & every
        is_foreign = not all(
            is_understood(question.text, passage.text * question.text.isascii()) for question in passage.questions
        )
        is_unclear = bool(_COUNTED.search(stems) or bare_labels(stems, 4)) or is_foreign or not is_understood(stems)
        leans = any(_ANY_QUESTION.search(question.text) for question in passage.questions)
        named |= every if _COUNTED_QUESTIONS.search(f"{directions}\n{passage.text[:200]}") else set()
        if is_unclear and leans:
            named |= every  # "Question one" may be under any passage.
        names_a_text = re.search(rf"{_TEXTS}s?\s+(?:\d|[A-D]\b)", options, re.I) or _COUNTED.search(options)
        spans, above = passage.layout.spans, [block for block in passage.layout.before if block.kind != "title"]
        is_divided = any(question.layout.before or question.layout.after for question in passage.questions)
        is_placed = above or passage.layout.after or any(span.kind == "text" and span.label for span in spans)
        for block in above:  # A direction may hold for the passages after this one too.
            named |= numbers_in(block.text) & its_numbers if block.kind == "direction" else _ranges(block.text, every)
        stay = stay or any(_ANY_QUESTION.search(first.text) for first in passage.questions[:1])  # It may look back.
        stay = stay or is_unclear or is_divided or bool(names_a_text or is_placed)
        cited |= named
        questions.append(not (named or is_unclear or is_divided or leans))
    free = [is_free and not cited & its_numbers for is_free, its_numbers in zip(questions, own, strict=True)]
    return Freedom(not stay and not cited, free)
