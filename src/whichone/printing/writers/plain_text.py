"""Documents as plain text. A line's indent says what it is, and no line is wrapped."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import BinaryIO

from whichone.formats.omissions import Omissions
from whichone.formats.printed.plain_text import FURTHER_INDENT, OPTION_INDENT, PASSAGE_INDENT
from whichone.formats.streams import write_lines
from whichone.printing.document import Document

_LOOKS_LAID_OUT = re.compile(r"[0-9]+\.|---")  # An instruction that begins so is set in by a space.
_UNDERLINED = {"title": "=", "heading": "-"}


def _lines(document: Document) -> Iterator[str]:
    for position, (block, under) in enumerate(document.units()):
        if position:
            yield ""
        if block.role in _UNDERLINED:
            yield from [""] * (block.role == "heading")
            yield from (block.text, _UNDERLINED[block.role] * min(max(len(block.text), 3), 72))
        elif block.role == "passage":
            yield from (PASSAGE_INDENT + line for line in block.lines)
        elif block.role == "question":
            for part in (block, *under):
                opening = {"question": f"{part.label}. ", "option": f"{OPTION_INDENT}{part.label}. "}
                first, *further = part.lines
                yield (opening.get(part.role, FURTHER_INDENT) + first).rstrip()
                yield from ((FURTHER_INDENT + line).rstrip() for line in further)
        else:
            yield " " * bool(block.role == "text" and _LOOKS_LAID_OUT.match(block.text)) + block.text


def write(document: Document, stream: BinaryIO, omissions: Omissions) -> None:
    write_lines(_lines(document), stream)
