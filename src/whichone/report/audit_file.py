"""An audit as a file."""

from __future__ import annotations

import json
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from whichone.analysis.audit.exam import entries
from whichone.analysis.audit.finding import SEVERITIES, Finding
from whichone.analysis.audit.levels import levels
from whichone.analysis.audit.outcome import CANNOT_SEE, Outcome
from whichone.formats.streams import file_stream, write_lines
from whichone.formats.tables import delimited
from whichone.report import pages
from whichone.report.findings import GRADE_NOTE, LEVEL_HEADER, level_cells, sections
from whichone.report.sheets import Row, write_workbook

SUFFIXES = (".html", ".htm", ".xlsx", ".csv", ".jsonl")

# Programs read these columns by name and by place, so new ones go last.
COLUMNS = {
    "check": 16, "source": 16, "number": 9, "score": 7, "message": 44, "question": 32, "options": 40, "key": 5,
    "answer": 8, "evidence": 40, "severity": 10, "what to do": 36, "id": 10, "chance": 8,
}  # fmt: skip


def _finding_rows(outcome: Outcome) -> Iterator[Row]:
    for item in (item for section in sections(outcome.findings, outcome.bank) for item in section.items):
        for finding in item.findings:
            asked = ["", "", ""]
            if entry := item.entry:
                options = "\n".join(f"({letter}) {text}" for letter, text in entry.options.items())
                asked = [entry.question.text, options, entry.question.key or entry.question.key_as_written or ""]
            yield [
                *(finding.check, finding.source, _number(finding), round(finding.score, 3), finding.message, *asked),
                *(finding.answer or "", finding.evidence.text if finding.evidence else ""),
                *(SEVERITIES[finding.severity], finding.remedy, finding.id or ""),
                "" if finding.chance is None else round(finding.chance, 2),
            ]


def _number(finding: Finding) -> str | int:
    """The printed label, or else the question's place."""
    label = finding.label or ("" if finding.index is None else str(finding.index + 1))
    return int(label) if label.isdecimal() and len(label) < 10 and str(int(label)) == label else label


def _check_rows(outcome: Outcome) -> Iterator[Row]:
    for row in outcome.coverage():
        yield [row.heading, row.check, "yes" if row.ran else "no", row.found if row.ran else "", row.note]
    if outcome.summary and outcome.summary.changed_keys:
        yield from ([], ["Keys that the key file changed:"], *([str(each)] for each in outcome.summary.changed_keys))
    yield from ([], ["An audit cannot see:"], *([blind] for blind in CANNOT_SEE))


def _xlsx(outcome: Outcome) -> bytes:
    passages: list[Row] = [level_cells(level) for level in levels(entries(outcome.bank))]
    return write_workbook(
        ("Questions", COLUMNS, _finding_rows(outcome)),
        ("Checks", {"Looked for": 56, "Check": 28, "Ran": 6, "Found": 8, "Note": 50}, _check_rows(outcome)),
        ("Passages", dict(zip(LEVEL_HEADER, (48, 28, 8, 15), strict=True)), [*passages, [], [GRADE_NOTE]]),
    )


def write_report(outcome: Outcome, suffix: str, stream: BinaryIO) -> None:
    """`suffix` is one of `SUFFIXES`. JSON Lines holds every finding, and the other formats those that are flagged."""
    match suffix.lower():
        case ".xlsx":
            stream.write(_xlsx(outcome))
        case ".csv":
            delimited.write_rows([list(COLUMNS), *_finding_rows(outcome)], stream)
        case ".jsonl":
            write_lines((json.dumps(finding.to_dict()) for finding in outcome.findings), stream)
        case _:
            stream.write(pages.audit_page(outcome).encode())


def save_report(outcome: Outcome, path: Path) -> None:
    with file_stream(path) as stream:
        write_report(outcome, path.suffix, stream)
