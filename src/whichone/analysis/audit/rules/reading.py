"""What reading the file left out or was unsure of."""

from __future__ import annotations

import re
from collections.abc import Iterator

from whichone.analysis.audit.exam import Exam, Fault
from whichone.formats.summary import Notice, excerpt

_HAS_ITS_OWN_CHECK = re.compile(r"^(option \w|the question's text) is empty$|the question is kept without a key$")


def _fault(exam: Exam, notice: Notice) -> Fault:
    entry = None if notice.question is None else exam.entries[notice.question]
    message = f"{notice.reason[:1].upper()}{notice.reason[1:].rstrip('.')}."
    if entry is None and notice.text.strip() and excerpt(notice.text, 20).strip('".') not in message:
        message += f" It reads {excerpt(notice.text, 120)}."
    return Fault(entry=entry, source=notice.place, label=notice.label, row=notice.row, message=message)


def skipped(exam: Exam) -> Iterator[Fault]:
    return (_fault(exam, notice) for notice in (exam.summary.skipped if exam.summary else ()))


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
