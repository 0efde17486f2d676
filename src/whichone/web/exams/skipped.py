"""Putting a question that reading skipped into the exam."""

from __future__ import annotations

import re

from whichone.formats.drafts import QuestionDraft
from whichone.web.exams.records import ExamState
from whichone.web.exams.review import ShownFinding


def editor_start(shown: ShownFinding, as_read: ExamState, exam: ExamState) -> dict[str, object] | None:
    """What the editor starts from: the question's lines, and the question that stood before it in the file."""
    if shown.notice is None or not exam.passage_ids:
        return None
    stem, *lines = [line.strip() for line in shown.notice.text.splitlines() if line.strip()] or [""]
    draft = QuestionDraft(stem, lines, "").tidy()
    place = _position(shown.finding.source)
    ids = list(exam.passage_ids)
    earlier = [id for id in ids if exam.question(id).source and _position(exam.question(id).source) < place]
    after = earlier[-1] if earlier else ids[0]
    options = draft.options + [""] * (2 - len(draft.options))
    start = {"do": "add-question", "id": after, "where": f"after {exam.names[after]}", "text": draft.text}
    return {**start, "options": options, "label": shown.finding.label, "settles": shown.marks}


def _position(place: str) -> list[str]:
    """A key that puts "row 9" before "row 10"."""
    return [part.zfill(12) if part.isdecimal() else part for part in re.split(r"(\d+)", place)]
