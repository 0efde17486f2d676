"""Exam papers in Markdown. Blocks are read line by line, because list numbers and places must stay as typed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from whichone.formats.common import emphasis
from whichone.formats.common.emphasis import Piece
from whichone.formats.drafts import Collector
from whichone.formats.exams import document, markdown_boxes
from whichone.formats.exams.lines import Line, of_text
from whichone.formats.source import Source
from whichone.formats.tables import delimited

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

_TABLE_RULE = re.compile(r"^ *\|? *:?-+:? *(?:\| *:?-+:? *)+\|? *$", re.M)
_HEADING = re.compile(r" {0,3}#{1,6}\s+")
_HIDDEN = re.compile(r"<!--(?:(?!<!--).)*?-->|\A---\n(?:\w+:.*?\n)+?---\n", re.S)
_TAG = re.compile(r"<(/?)(br|u|b|i|em|strong|span|mark|details|summary|p|div|blockquote)\b", re.I)


def has_table(source: Source) -> bool:
    """Whether the file has a Markdown table, and is not a sheet with one in a cell."""
    if not _TABLE_RULE.search(source.head):
        return False
    return delimited.separator_of(source) == "|" or not delimited.has_header(source)


def matches(source: Source) -> bool:
    marked_up = re.search(
        r"^#{1,6}[ \xa0]+\S|^```|\*\*\w[^*\n]*\*\*|^> ?(?:\[!|[A1][.)] )|^<details", source.head, re.M
    )
    return bool(marked_up) or source.path.suffix.lower() in (".md", ".markdown")


@cache
def _parser() -> MarkdownIt:
    from markdown_it import MarkdownIt

    return MarkdownIt("commonmark")


def _inline(line: Line, heading: bool = False) -> Line:
    """A line without its emphasis, links and escapes."""
    if not re.search(r"[*_`\[\\<&]", line.text):
        return Line(line.text, line.place, line.whole, heading, box=line.box)
    source = re.sub(r"(?<!\\)_{3,}", lambda blank: r"\_" * len(blank[0]), line.bare.removesuffix("\\"))
    source = re.sub(r"(?<=\d)\*(?=\d)", r"\\*", source)
    pieces, style = [], emphasis.PLAIN
    for token in _parser().parseInline(source)[0].children or ():
        tag = _TAG.match(token.content) if token.type == "html_inline" else None
        name, closes = (tag[2].lower(), bool(tag[1])) if tag else (token.tag, token.nesting < 0)
        style = style & ~emphasis.OF_TAG.get(name, 0) if closes else style | emphasis.OF_TAG.get(name, 0)
        pieces.append(Piece(" " if name == "br" else "" if tag else token.content, style))
    text = line.text[: len(line.text) - len(line.text.lstrip())] + "".join(piece.text for piece in pieces)
    return Line(text, line.place, line.whole, heading, pieces if any(piece.style for piece in pieces) else (), line.box)


def _row(line: Line) -> tuple[str, list[list[Line]]]:
    cells = re.split(r"(?<!\\)\|", line.bare.removeprefix("|").removesuffix("|"))
    return line.place, [[_inline(Line(cell.strip(), line.place, whole=True))] for cell in cells]


def blocks(text: str, name: str) -> Iterator[document.Block]:
    shown = _HIDDEN.sub(lambda hidden: "\n" * hidden[0].count("\n"), text.replace("\xa0", " "))
    lines = list(markdown_boxes.opened(of_text(shown, name)))
    fenced, index = False, 0
    while index < len(lines):
        line, below = lines[index], lines[index + 1].text if index + 1 < len(lines) else ""
        index += 1
        if line.bare.startswith(("```", "~~~")):
            fenced = not fenced
            yield line.saying("")
        elif fenced:
            yield line
        elif "|" in line.text and _TABLE_RULE.match(below):
            table = [_row(line)]
            while (index := index + 1) < len(lines) and "|" in lines[index].text:
                table.append(_row(lines[index]))
            yield table
        elif heading := _HEADING.match(line.text):
            yield _inline(line.saying(line.text[heading.end() :].rstrip("# ")), heading=True)
        else:
            underlined = re.fullmatch(r"={3,}|-{3,}", below) and (index < 2 or not lines[index - 2].bare)
            bulleted = re.sub(r"^(\s*)\*(?=\s+(?:\*\*)?\(?\w[.)])", r"\1-", line.text)
            yield _inline(line.saying(bulleted), heading=bool(underlined) and len(line.text) < 60)


def read(source: Source, collector: Collector) -> None:
    document.read(blocks(source.text, source.name), source.settings, collector)
