"""Blackboard's upload format: a line a question, with tabs between its type, its text, and each option and verdict."""

from __future__ import annotations

import re

from whichone.formats.drafts import Collector, QuestionDraft
from whichone.formats.source import Source
from whichone.formats.summary import excerpt


def matches(source: Source) -> bool:
    return bool(re.search(r"^MC\t[^\t\n]*\t[^\t\n]*\t(?:in)?correct\b", source.head, re.M | re.I))


def read(source: Source, collector: Collector) -> None:
    for row, (number, line) in enumerate(source.filled_lines()):
        collector.row = row
        kind, _, rest = line.strip().partition("\t")
        text, *cells = (cell.strip() for cell in rest.split("\t"))
        place, verdicts = collector.at(f"line {number}"), [cell.lower() for cell in cells[1::2]]
        if kind.upper() != "MC":
            collector.skip(place, f"{excerpt(line)} is not of the type MC")
        elif len(cells) % 2 or not set(verdicts) <= {"correct", "incorrect"}:
            collector.skip(place, f'each option of {excerpt(text)} needs "correct" or "incorrect" after it')
        else:
            marked = [index for index, verdict in enumerate(verdicts) if verdict == "correct"]
            collector.add(QuestionDraft(text, cells[::2], place, marked=marked))
