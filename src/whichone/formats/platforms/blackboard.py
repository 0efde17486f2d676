"""Blackboard's upload format: a line a question, with tabs between its type, its text, and each option and verdict."""

from __future__ import annotations

import re
from collections.abc import Iterator

from whichone.formats import tables
from whichone.formats.drafts import Collector, QuestionDraft
from whichone.formats.source import Source
from whichone.formats.summary import excerpt

_CELL = r'(?:"(?:[^"]|"")*+")?(?:(?!\1).)*+\1'
_QUESTION = re.compile(rf'^"?MC"?([\t,;]){_CELL}{_CELL}"?(?:in)?correct\b', re.M | re.I)


def matches(source: Source) -> bool:
    """With another separator than tabs, the first row must begin with a type too. Under a header it is a table."""
    question = _QUESTION.search(source.head)
    return bool(question and (question[1] == "\t" or re.match(r'\s*"?(?:MC|MA|TF|ESS|FIB|NUM)\b', source.head)))


def _rows(source: Source, collector: Collector) -> Iterator[tuple[str, list[str]]]:
    """Blackboard takes quotation marks as text. Its sheet, saved as CSV, has them round its cells."""
    if re.search(r"^MC\t", source.head, re.M | re.I):
        return ((collector.at(f"line {number}"), line.split("\t")) for number, line in source.filled_lines())
    return (row for row in tables.delimited_rows(source, collector) if any(row[1]))


def read(source: Source, collector: Collector) -> None:
    for row, (place, written) in enumerate(_rows(source, collector)):
        collector.row, line = row, " ".join(written)
        kind, text, *cells = (cell.strip() for cell in [*written, ""])
        while cells and not cells[-1]:
            cells.pop()
        verdicts = [cell.lower() for cell in cells[1::2]]
        if kind.upper() != "MC":
            collector.skip(place, f"{excerpt(line)} is not of the type MC", text=line)
        elif len(cells) % 2 or not set(verdicts) <= {"correct", "incorrect"}:
            collector.skip(place, f'each option of {excerpt(text)} needs "correct" or "incorrect" after it', text=line)
        else:
            marked = [index for index, verdict in enumerate(verdicts) if verdict == "correct"]
            collector.add(QuestionDraft(text, cells[::2], place, marked=marked))
