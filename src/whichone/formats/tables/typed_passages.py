"""A passage that was typed into a CSV over several lines, with no quotation marks round it."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from whichone.formats import prose
from whichone.formats.drafts import Collector


class Typed(NamedTuple):
    """A row's number and cells, and its `text` as it stands in the file."""

    number: int
    cells: list[str]
    text: str


def _is_heading(text: str) -> bool:
    return prose.is_section(text) or prose.is_instruction(text) or prose.after_passage_heading(text) == ""


def _ends_as_prose(text: str) -> bool:
    return text.rstrip("\"”’'").endswith((".", "!", "?", ",", ";", ":", "。"))


class Joiner:
    """Such a passage stops short of the header's `width` on each line but its last, where the other cells follow."""

    def __init__(self, separator: str, header: Typed, column: int, collector: Collector) -> None:
        self.separator, self.column, self.width, self.collector = separator, column, len(header.cells), collector
        # Unless the header has a space after each separator, one with a space after it is the passage's punctuation.
        in_prose = "" if f"{separator} " in header.text else r"""(?!["”’']?(?: |$)|(?<=[0-9],)[0-9]{3}[ .])"""
        self.between_cells = re.compile(re.escape(separator) + in_prose)

    def _is_prose(self, row: Typed, cells_before: int) -> bool:
        if len(self.between_cells.split(row.text, cells_before + 1)) != cells_before + 1 or "\n" in row.text:
            return False
        return len(row.cells) < self.width - 1 or (_ends_as_prose(row.text) and not any(map(prose.asks, row.cells)))

    def _joined(self, held: list[Typed], row: Typed) -> Typed | None:
        """The whole row, if `row` has the passage's last line and just the cells that are missing."""
        last = self.between_cells.split(row.text, 1)[0].strip()
        parsed = next(csv.reader([last.partition("\n")[0].rstrip()], delimiter=self.separator))
        first = self.between_cells.split(held[0].text, self.column)[-1]
        above = "\n".join(line.strip() for line in (first, *(each.text for each in held[1:])))
        cells = [*held[0].cells[: self.column], f"{above}\n{last}", *row.cells[len(parsed) :]]
        if len(cells) != self.width or not last or prose.means_same(last) or last == above.strip():
            return None
        if last.startswith('"') and (last.endswith('"') or last.count('"') % 2) and not self.column:
            return None  # A cell in quotes is whole.
        may_be_heading = (
            "\n" not in above.strip() and prose.word_count(above) <= 8 and not _ends_as_prose(above.strip())
        )
        may_be_name = prose.word_count(last) < 3 and not _ends_as_prose(last)
        if not self.column and not last[0].islower() and (may_be_heading or may_be_name):
            return None
        self.collector.note("passages over several lines", f"rows {held[0].number}-{row.number}")
        return Typed(row.number, cells, "")

    def rows(self, rows: Iterable[Typed]) -> Iterator[Typed]:
        held: list[Typed] = []
        for row in rows:
            if held and self._is_prose(row, 0) and not _is_heading(row.text):
                held.append(row)
                continue
            if held and (joined := self._joined(held, row)):
                yield joined
                held = []
                continue
            yield from held
            held = [row] if row.text and self._is_prose(row, self.column) and not _is_heading(row.text) else []
            if not held:
                yield row
        yield from held
