"""Documents as Word files. A paragraph's style says what it is, so one change of a style restyles the exam."""

from __future__ import annotations

import io
from collections.abc import Iterator
from itertools import groupby
from typing import Any, BinaryIO

from whichone.formats.omissions import Omissions
from whichone.printing.document import Block, Document, Piece

STYLES = {
    "title": "Title",
    "subtitle": "Subtitle",
    "text": "Exam Text",
    "direction": "Exam Direction",
    "heading": "Heading 1",
    "passage": "Exam Passage",
    "line": "Exam Passage Line",
    "question": "Exam Question",
    "option": "Exam Option",
    "note": "Exam Note",
    "number": "Exam Number",
    "bold": "Strong",
}
_MARGIN_NUMBER = 300_000  # How far a line's number hangs into the margin, in Word's units of 1/36,000 mm.


def _paragraphs(document: Document) -> Iterator[tuple[Block, list[list[Piece]], bool]]:
    """Each paragraph's block and lines, and whether it stays on the page of the next."""
    for block, under in document.units():
        if block.role in ("passage", "line"):
            yield from ((Block("line", "") if at else block, [line], False) for at, line in enumerate(block.pieces()))
        else:
            yield from ((part, part.pieces(), at < len(under)) for at, part in enumerate([block, *under]))


def _add_runs(paragraph: Any, lines: list[list[Piece]], bold: str, opening: str = "") -> None:
    pieces = [Piece(opening), *[piece for line in lines for piece in (Piece("\n"), *line)][1:]]
    for styles, same in groupby(pieces, lambda piece: piece.styles):
        if text := "".join(piece.text for piece in same):
            run = paragraph.add_run(text)
            for style in styles:
                if style == "bold":
                    run._r.style = bold
                else:
                    setattr(run, style, True)


def _add_table(opened: Any, block: Block, end: Any, bold: str) -> None:
    rows = block.cells()
    table = opened.add_table(len(rows), len(rows[0]), "Table Grid")
    end._p.addprevious(table._tbl)
    for row, cells in zip(table.rows, rows, strict=True):
        for cell, pieces in zip(row.cells, cells, strict=True):
            _add_runs(cell.paragraphs[0], [pieces], bold)


def write(document: Document, stream: BinaryIO, omissions: Omissions) -> None:
    from whichone.printing.writers.word_styles import blank

    opened = blank(document)
    # The library's own ways to add a paragraph and to name its style each search the whole document.
    ids = {role: opened.styles[name].style_id for role, name in STYLES.items()}
    end = opened.add_paragraph()
    for block, lines, with_next in _paragraphs(document):
        if block.role == "table":
            _add_table(opened, block, end, ids["bold"])
            continue
        paragraph = end.insert_paragraph_before()
        paragraph._p.style = ids[block.role]
        if with_next:
            paragraph.paragraph_format.keep_with_next = True
        if block.role == "question":
            paragraph.add_run(f"{block.label}.\t")._r.style = ids["number"]
        elif block.label and block.role != "option":
            paragraph.paragraph_format.first_line_indent = -_MARGIN_NUMBER
            paragraph.add_run(f"{block.label}\t")
        _add_runs(paragraph, lines, ids["bold"], f"{block.label}.\t" * (block.role == "option"))
    if document.body[-1].role != "table":  # Word needs a paragraph after a table.
        opened.element.body.remove(end._p)
    opened.save(whole := io.BytesIO())  # A zip file that fails on a full disk complains again when it is collected.
    stream.write(whole.getvalue())
