"""What reading the file left out or was unsure of."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from whichone.analysis.audit.exam import Exam, Fault
from whichone.formats.summary import OTHER_TASKS, Notice, SkippedQuestion, excerpt

_HAS_ITS_OWN_CHECK = re.compile(r"^(option \w|the question's text) is empty$|the question is kept without a key$")
_FOR_A_TASK = "It is printed as it stands, and is not checked. Mend it only if it is meant to be multiple-choice."


def _fault(exam: Exam, notice: Notice) -> Fault:
    entry = None if notice.question is None else exam.entries[notice.question]
    message = f"{notice.reason[:1].upper()}{notice.reason[1:].rstrip('.')}."
    if entry is None and notice.text.strip() and excerpt(notice.text, 20).strip('".') not in message:
        message += f" It reads {excerpt(notice.text, 120)}."
    return Fault(entry=entry, source=notice.place, label=notice.label, row=notice.row, message=message)


def kept_as(notice: Notice, other_questions: Mapping[str, Sequence[str]]) -> str:
    """The text that a paper keeps for printing of what reading skipped, if it keeps any."""
    whole, others = "".join(notice.text.split()), other_questions.get(notice.label or "", ())
    return next((text for text in others if "".join(text[:100].split()) in whole), "")


def had_options(notice: Notice) -> bool:
    """Whether a skipped item was likely meant as a multiple-choice question, and not as a task of another type."""
    return isinstance(notice, SkippedQuestion) and bool(notice.options) and not notice.reason.endswith(OTHER_TASKS)


def skipped(exam: Exam) -> Iterator[Fault]:
    for notice in exam.summary.skipped if exam.summary else ():
        is_a_task = not had_options(notice) and kept_as(notice, exam.other_questions)
        yield replace(_fault(exam, notice), is_a_doubt=bool(is_a_task), remedy=_FOR_A_TASK if is_a_task else "")


def warning(exam: Exam) -> Iterator[Fault]:
    """A question keeps its own notices, so they are found in a bank that has no summary too."""
    warnings = exam.summary.warnings if exam.summary else []
    said = {(notice.place, notice.reason) for notice in warnings}
    own = [
        Notice(entry.question.source, reason, question=entry.index)
        for entry in exam.entries
        for reason in entry.question.notices
        if (entry.question.source, reason) not in said
    ]
    lost_gaps = [
        Notice(entry.question.source, f"no gap {entry.question.gap} was found in its passage", question=entry.index)
        for entry in exam.entries
        if entry.lacks_its_gap and not entry.question.notices
    ]
    for notice in [*warnings, *own, *lost_gaps]:
        if not _HAS_ITS_OWN_CHECK.search(notice.reason):
            yield _fault(exam, notice)
