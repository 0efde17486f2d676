"""Obeying a description that says which questions its passage is for, as in "answer questions 6 through 8"."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from whichone.formats.common import directions, passage_scope
from whichone.formats.common.directions import Direction
from whichone.formats.drafts import Collector, PassageDraft, QuestionDraft
from whichone.formats.platforms.items import ItemKind, QuizItem
from whichone.formats.summary import Notice, excerpt, some

_IN_A_STEM = re.compile(r"(?:Q(?:uestion)? ?)?([0-9]{1,4})[.):]\s")
_IN_A_NAME = re.compile(r"(?<![^\W\d_])q(?:uestion)?[\s._#-]*([0-9]{1,4})(?![0-9.])|([0-9]{1,4})\.?$", re.I)


def _stated(texts: Sequence[str]) -> list[Direction]:
    return [each for text in texts for each in directions.directions_in(text) if each.numbers or each.count]


def numbers_in(description: QuizItem) -> list[range]:
    """The questions that a description claims by their numbers."""
    stated = _stated(list(directions.opening_and_closing(description.text)))
    return [span for each in stated if not (each.gives_a_subject or each.denies_a_text) for span in each.numbers]


def _own_numbers(questions: Sequence[QuizItem]) -> list[int]:
    """Nothing, unless each has a number of its own in its stem or name."""
    matches = (_IN_A_STEM.match(each.text) or _IN_A_NAME.search(each.content.name) for each in questions)
    numbers = [int(match[match.lastindex or 1]) for match in matches if match]
    return numbers if len(set(numbers)) == len(questions) else []


def outside(
    descriptions: Sequence[QuizItem],
    questions: Sequence[QuizItem],
    places: Sequence[int] | None,
    said_above: Mapping[QuizItem, list[Notice]],
    collector: Collector,
) -> list[QuizItem]:
    """The questions that a passage is not for. `places` counts them through the file, if its order can be trusted."""
    headings = [notice for each in descriptions for notice in said_above.get(each, [])]
    among = [notice.text for each in questions for notice in said_above.get(each, [])]
    text = "\n\n".join(each.text for each in descriptions)
    stated = _stated([*(each.text for each in headings), *directions.opening_and_closing(text), *among])
    if not stated:
        return []
    spans = [span for each in stated for span in each.numbers]
    counts = [each for each in (_own_numbers(questions), places) if each]
    numbers = next((each for each in counts if all(s[0] in each and s[-1] in each for s in spans if s)), None)
    if numbers is None:
        size = sum(map(len, set(spans))) + sum(each.count for each in set(stated))
        if size < len(questions) or any(each.needs_no_text or each.denies_a_text for each in stated):
            names = some([each.title for each in questions])
            reason = f"no name says which questions {excerpt(stated[0].range_as_written)} means"
            collector.warn(
                questions[0].place, f"{reason}, so the passage is given to all of {names}; number their names"
            )
        return []
    passage = PassageDraft(text, descriptions[0].place, headings=headings)
    numbered = sorted(zip(numbers, questions, strict=True), key=lambda pair: pair[0])
    for number, each in numbered:
        draft = QuestionDraft(each.text, [], each.place, number=str(number), label=each.content.name or None)
        draft.headings = said_above.get(each, [])
        passage.drafts.append(draft)
    reached = passage_scope.in_scope(passage, collector)
    return [each for (_, each), has in zip(numbered, reached, strict=True) if not has and each.kind is ItemKind.CHOICE]
