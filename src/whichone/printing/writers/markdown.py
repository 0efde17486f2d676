"""Documents as Markdown. Whatever in a text would be taken for markup, or for a label, is escaped."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from whichone.formats.omissions import Omissions
from whichone.formats.streams import write_lines
from whichone.printing.document import TAGS, Block, Document, Piece

_BLANK = "&nbsp;"  # Keeps an empty line in its paragraph.
_BREAK = "  \n"
# Underscores after a space can never close an emphasis, so most blanks to fill in stay as they are.
_MARKUP = re.compile(r"[\\`*\[\]<>~|]|&(?=#?\w+;)|(?<![ _])_+|#(?=#*$)")
_OPENS_A_BLOCK = re.compile(r"^(?:[0-9]+(?=[.)])|[A-Z](?=\.)|(?=[-+=#:]))")


def _piece(piece: Piece) -> str:
    text = _MARKUP.sub(lambda markup: re.sub(".", r"\\\g<0>", markup[0]), piece.text)
    if piece.styles == ("bold",) and text[0].isalnum() and text[-1].isalnum():  # Stars do not work at punctuation.
        return f"**{text}**"
    for style in piece.styles:
        text = f"<{TAGS[style]}>{text}</{TAGS[style]}>"
    return text


def _line(pieces: Sequence[Piece]) -> str:
    line = _OPENS_A_BLOCK.sub(r"\g<0>\\", "".join(map(_piece, pieces)))
    return re.sub(r"^\s", lambda space: f"&#{ord(space[0])};", line) or _BLANK


def _table(block: Block) -> str:
    first, *rows = [f"| {' | '.join(map(_line, row))} |" for row in block.cells()]
    return "\n".join([first, "|---" * len(block.cells()[0]) + "|", *rows])


def _question(question: Block, under: list[Block]) -> str:
    lines = list(map(_line, question.pieces()))
    for part in under:
        first, *further = ["", *_table(part).split("\n"), ""] if part.role == "table" else map(_line, part.pieces())
        lines += [f"{part.label}. {first}" if part.label else first, *further]
    opening = f"{question.label}. "
    return opening + (_BREAK + " " * len(opening)).join(lines)


def _paragraphs(document: Document) -> Iterator[str]:
    for block, under in document.units():
        yield _BREAK if block.role == "line" else "\n\n"
        if block.role == "question":
            yield _question(block, under)
        elif block.role == "table":
            yield _table(block)
        else:
            opening = {"title": "# ", "heading": "## "}.get(block.role, f"{block.label}    " if block.label else "")
            yield opening + _BREAK.join(map(_line, block.pieces()))


def write(document: Document, stream: BinaryIO, omissions: Omissions) -> None:
    write_lines(["".join(_paragraphs(document)).lstrip()], stream)
