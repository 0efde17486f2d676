"""Our own comments in a platform's file. They keep what the format has no place for, and the platform ignores them."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from typing import Any

from whichone.formats.drafts import Collector
from whichone.formats.platforms.items import QuizItem

Details = dict[str, Any]

PASSAGE = "passage"  # The next description is the passage, whatever it looks like.
MORE_PASSAGE = "more passage"  # The next description goes on with it.
EMPTY_PASSAGE = "empty passage"  # The next questions have no passage.
PASSAGE_IN_STEMS = "passage in stems"  # Each of the next questions has the passage above its last line.
ASIDE = "aside"  # The next description or category does not end the passage.
QUESTION = "question"

_KINDS = "|".join((PASSAGE, MORE_PASSAGE, EMPTY_PASSAGE, PASSAGE_IN_STEMS, ASIDE, QUESTION))
PATTERN = rf"whichone ({_KINDS}) (\{{[^\r\n]*?\}})"
_NOTE = re.compile(rf"\s*{PATTERN}\s*")


def spell(kind: str, details: Details) -> str:
    return f"whichone {kind} {json.dumps(details, default=str)}".replace("--", r"-\u002d")


def read(item: QuizItem, collector: Collector) -> Iterator[tuple[str, Details]]:
    for match in filter(None, map(_NOTE.fullmatch, item.comments)):
        try:
            yield match[1], json.loads(match[2])
        except (ValueError, RecursionError):
            reason = "whichone's own comment is damaged, so the ids and further fields in it are left out"
            collector.warn(item.place, reason)
