"""Spreadsheets: xlsx, xls and ods."""

from __future__ import annotations

import io
from collections.abc import Iterable, Sequence
from pathlib import Path

from whichone.files import atomic
from whichone.schema import InputError

_CELL_CHARACTERS = 32_767
_ROWS = 1_048_576


def write_rows(rows: Iterable[Sequence[str | float]], path: Path) -> None:
    """Write one sheet whose first row is the header. Text is stored as text, never as a formula or a link."""
    import xlsxwriter

    packed = io.BytesIO()
    book = xlsxwriter.Workbook(packed, {"in_memory": True})
    sheet = book.add_worksheet("Questions")
    bold, text = book.add_format({"bold": True}), book.add_format({"num_format": "@"})
    sheet.freeze_panes(1, 0)
    for row_index, row in enumerate(rows):
        if row_index >= _ROWS or any(isinstance(cell, str) and len(cell) > _CELL_CHARACTERS for cell in row):
            cause = (
                f"row {row_index + 1} does not fit Excel's {_ROWS:,} rows and {_CELL_CHARACTERS:,} characters a cell"
            )
            raise InputError(cause, "Write .jsonl or .csv instead.", str(path))
        for column, cell in enumerate(row):
            if not isinstance(cell, str):
                sheet.write_number(row_index, column, cell)
            elif row_index == 0:
                sheet.write_string(0, column, cell, bold)
                sheet.set_column(column, column, 50 if cell in ("passage", "question") else 18)
            elif cell.startswith("<r>") and cell.endswith("</r>"):  # XlsxWriter would take it for its own markup.
                sheet.write_rich_string(row_index, column, cell[0], cell[1], cell[2:], text)
            elif cell:
                sheet.write_string(row_index, column, cell, text)
    book.close()
    with atomic(path) as temporary:
        temporary.write_bytes(packed.getvalue())
