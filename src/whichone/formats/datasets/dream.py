"""DREAM: `[turns, questions, id]`, with each key written as its option's text."""

from __future__ import annotations

from typing import Any

from whichone.formats.drafts import Collector, PassageDraft, QuestionDraft


def matches(record: Any) -> bool:
    match record:
        case [list(turns), list(questions), str()]:
            return all(isinstance(turn, str) for turn in turns) and all(
                isinstance(question, dict) and isinstance(question.get("choice"), list) for question in questions
            )
    return False


def read_record(record: list[Any], place: str, collector: Collector) -> None:
    turns, questions, id = record
    collector.note("format", "DREAM")
    collector.key_style = "text"
    collector.start(PassageDraft("\n".join(turns), place, id, kept_if_empty=True))
    for number, question in enumerate(questions, 1):
        options = [str(option) for option in question["choice"]]
        key = None if question.get("answer") is None else str(question["answer"])
        collector.add(QuestionDraft(str(question.get("question", "")), options, f"{place}, question {number}", key))
