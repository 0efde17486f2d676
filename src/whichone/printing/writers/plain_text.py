"""Documents as plain text. A line's indent says what it is, and no line is wrapped."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from typing import BinaryIO

from whichone.formats.omissions import Omissions
from whichone.formats.streams import write_lines
from whichone.printing.document import Block, Document, Piece

_OPTION, _PASSAGE, _FURTHER = " " * 3, " " * 4, " " * 6
_LOOKS_LAID_OUT = re.compile(r"[0-9]+\.|---")  # An instruction that begins so is set in by a space.
_UNDERLINED = {"title": "=", "heading": "-"}


def _marked(pieces: list[Piece]) -> str:
    """Underlined words stand between underscores, because questions ask about them."""
    stretches = groupby(pieces, lambda piece: "_" * ("underline" in piece.styles))
    return "".join(mark + "".join(piece.text for piece in some) + mark for mark, some in stretches)


def _shown(block: Block) -> list[str]:
    if block.role != "table":
        return list(map(_marked, block.pieces()))
    rows = [list(map(_marked, row)) for row in block.cells()]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return [" | ".join(map(str.ljust, row, widths)).rstrip() for row in rows]


def _lines(document: Document) -> Iterator[str]:
    for position, (block, under) in enumerate(document.units()):
        if position and block.role != "line":
            yield ""
        if block.role in _UNDERLINED:
            yield from [""] * (block.role == "heading")
            yield from (block.text, _UNDERLINED[block.role] * min(max(len(block.text), 3), 72))
        elif block.role in ("passage", "line", "table"):
            yield from ((_PASSAGE if at else block.label.ljust(4)) + line for at, line in enumerate(_shown(block)))
        elif block.role == "question":
            for part in (block, *under):
                opening = {"question": f"{part.label}. ", "option": f"{_OPTION}{part.label}. "}
                first, *further = _shown(part)
                yield (opening.get(part.role, _FURTHER) + first).rstrip()
                yield from ((_FURTHER + line).rstrip() for line in further)
        else:
            yield " " * bool(block.role == "text" and _LOOKS_LAID_OUT.match(block.text)) + "\n".join(_shown(block))


def write(document: Document, stream: BinaryIO, omissions: Omissions) -> None:
    write_lines(_lines(document), stream)
