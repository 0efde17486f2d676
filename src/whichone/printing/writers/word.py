"""Documents as Word files. A paragraph's style says what it is, so one change of a style restyles the exam."""

from __future__ import annotations

import io
from collections.abc import Iterator
from typing import Any, BinaryIO

from whichone.formats.omissions import Omissions
from whichone.formats.printed.word import STYLES
from whichone.printing.document import Block, Document


def _paragraphs(document: Document) -> Iterator[tuple[str, Block, bool]]:
    """Each paragraph's kind and content, and whether it stays on the page of the next."""
    for block, under in document.units():
        if block.role == "passage":
            for at, line in enumerate(block.lines):
                yield "line" if at else "passage", Block("passage", line), False
        else:
            yield from ((part.role, part, at < len(under)) for at, part in enumerate([block, *under]))


def _add_question(paragraph: Any, block: Block, style_ids: dict[str, str]) -> None:
    paragraph.add_run(f"{block.label}.\t")._r.style = style_ids["number"]
    for row, pieces in enumerate(block.pieces()):
        for at, piece in enumerate(pieces):
            if text := "\n" * (row > 0 and at == 0) + piece:
                paragraph.add_run(text)._r.style = style_ids["bold"] if at % 2 else None


def write(document: Document, stream: BinaryIO, omissions: Omissions) -> None:
    from whichone.printing.writers.word_styles import blank

    opened = blank(document)
    # The library's own ways to add a paragraph and to name its style each search the whole document.
    ids = {kind: opened.styles[name].style_id for kind, name in STYLES.items()}
    end = opened.add_paragraph()
    for kind, block, with_next in _paragraphs(document):
        paragraph = end.insert_paragraph_before()
        paragraph._p.style = ids[kind]
        if with_next:
            paragraph.paragraph_format.keep_with_next = True
        if kind == "question":
            _add_question(paragraph, block, ids)
        else:
            paragraph.add_run(f"{block.label}.\t{block.text}" if kind == "option" else block.text)
    opened.element.body.remove(end._p)
    opened.save(whole := io.BytesIO())  # A zip file that fails on a full disk complains again when it is collected.
    stream.write(whole.getvalue())
