"""What a Word file shows, as a web page: its words, emphasis and tables, without its fonts and pictures."""

from __future__ import annotations

import io
from collections.abc import Iterator, Sequence
from itertools import groupby

from whichone.core.layout import Span, SpanKind
from whichone.formats.common import emphasis
from whichone.formats.extract import word
from whichone.formats.extract.lines import Line
from whichone.formats.omissions import Omissions
from whichone.formats.source import Source
from whichone.printing.document import Block, Document, Role
from whichone.printing.saving import File
from whichone.printing.writers import WRITERS

_KINDS: dict[SpanKind, int] = {
    "bold": emphasis.BOLD | emphasis.COLOURED | emphasis.HIGHLIGHTED,  # A mark that was left must show.
    "italic": emphasis.ITALIC,
    "underline": emphasis.UNDERLINED,
}


def _block(role: Role, lines: Sequence[Line]) -> Block:
    """One line, or the lines of a table."""
    text, spans, above = "", list[Span](), None
    for line in lines:
        if line.cell:
            is_same_row = above and above.row == line.cell.row
            steps = line.cell.column - (above.column if above and is_same_row else 0)
            text += ("\t" * steps or " ") if is_same_row else "\n" * bool(above) + "\t" * steps
        text, above = text + "[picture] " * line.picture, line.cell
        for start, end, style in line.runs:
            spans += [Span(len(text) + start, len(text) + end, kind) for kind in _KINDS if style & _KINDS[kind]]
        text += line.text.replace("\t", "\u2003")
    return Block(role, text, spans=tuple(spans))


def _blocks(source: Source) -> Iterator[Block]:
    shown = (line for line in word.extract(source).lines if not line.hidden)
    for _, same in groupby(shown, lambda line: line.cell[:1] if line.cell else id(line)):
        first, *_ = lines = list(same)
        yield _block("table" if first.cell else "heading" if first.heading else "text", lines)
    yield from (Block("note", f"{line.place.capitalize()}: {line.text}") for line in word.margins(source))


def preview_html(file: File) -> str:
    """A page that needs no other file. All text in it is escaped."""
    document, stream = Document("", "", list(_blocks(Source(file.name, file.content)))), io.BytesIO()
    WRITERS["html"].write(document, stream, Omissions(file.name))
    return stream.getvalue().decode()
