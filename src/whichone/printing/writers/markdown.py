"""Documents as Markdown. Whatever in a text would be taken for markup, or for a label, is escaped."""

from __future__ import annotations

from collections.abc import Iterator
from typing import BinaryIO

from whichone.formats.omissions import Omissions
from whichone.formats.printed.markdown import markdown_line
from whichone.formats.streams import write_lines
from whichone.printing.document import Block, Document

_BREAK = "  \n"


def _question(question: Block, under: list[Block]) -> str:
    lines = list(map(markdown_line, question.pieces()))
    for part in under:
        first, *further = map(markdown_line, part.pieces())
        lines += [f"{part.label}. {first}" if part.label else first, *further]
    opening = f"{question.label}. "
    return opening + (_BREAK + " " * len(opening)).join(lines)


def _paragraphs(document: Document) -> Iterator[str]:
    for block, under in document.units():
        if block.role == "question":
            yield _question(block, under)
        else:
            yield {"title": "# ", "heading": "## "}.get(block.role, "") + _BREAK.join(
                map(markdown_line, block.pieces())
            )


def write(document: Document, stream: BinaryIO, omissions: Omissions) -> None:
    write_lines(["\n\n".join(_paragraphs(document))], stream)
