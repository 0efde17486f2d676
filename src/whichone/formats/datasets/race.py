"""RACE and ExpMRC: an article with parallel lists of questions, options and answers. Text is kept exactly."""

from __future__ import annotations

import re
from typing import Any

from whichone.formats.drafts import Collector, PassageDraft, QuestionDraft


def level_of(name: str | None) -> str | None:
    """RACE's level, from an id such as "high123.txt" or a path such as "test/high/123.txt"."""
    match = re.search(r"(?:^|/)(middle|high)/?\d+\.txt$", name or "")
    return match[1] if match else None


def matches(record: Any) -> bool:
    return (
        isinstance(record, dict)
        and isinstance(record.get("article"), str)
        and isinstance(record.get("questions"), list)
        and isinstance(record.get("options"), list)
        and all(isinstance(question, str) for question in record["questions"])
        and all(isinstance(options, list) and all(isinstance(o, str) for o in options) for options in record["options"])
    )


def read_record(record: dict[str, Any], place: str, collector: Collector) -> None:
    collector.note("format", "ExpMRC" if "evidences" in record else "RACE")
    count = len(record["questions"])
    keys, evidence = record.get("answers") or [None] * count, record.get("evidences") or [None] * count
    if not all(isinstance(part, list) and len(part) == count for part in (record["options"], keys, evidence)):
        collector.skip(place, "its lists of questions, options and answers differ in length")
        return
    id = None if record.get("id") is None else str(record["id"])
    collector.start(
        PassageDraft(record["article"], place, id, level_of(id) or level_of(collector.name), kept_if_empty=True)
    )
    for index, (text, options, key) in enumerate(zip(record["questions"], record["options"], keys, strict=True)):
        extra = {} if evidence[index] is None else {"evidence": evidence[index]}
        collector.add(
            QuestionDraft(
                text, options, f"{place}, question {index + 1}", None if key is None else str(key), extra=extra
            )
        )
    collector.likely_key_style = "letter"
