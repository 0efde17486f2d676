"""Exam papers in Word's docx."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from typing import Any

from whichone.formats import containers
from whichone.formats.common import emphasis, markup
from whichone.formats.common.emphasis import Piece
from whichone.formats.drafts import Collector
from whichone.formats.exams import document
from whichone.formats.exams.lines import Line, split_pieces
from whichone.formats.exams.question_tables import Table
from whichone.formats.exams.word_numbering import Numbering, W, value
from whichone.formats.source import Source, opening

_MATH_TEXT = "{http://schemas.openxmlformats.org/officeDocument/2006/math}t"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_NOT_SHOWN = {f"{W}del", f"{W}moveFrom", f"{W}pPr", f"{W}txbxContent", _FALLBACK}
_CHARACTERS = {f"{W}tab": "\t", f"{W}br": "\n", f"{W}cr": "\n", f"{W}noBreakHyphen": "-"}
_RUN, _TEXT, _PARAGRAPH, _RUN_SETTINGS, _SETTINGS, _VALUE = (W + name for name in ("r", "t", "p", "rPr", "pPr", "val"))
_EMBEDDED = (f"{W}drawing", f"{W}pict", f"{W}object", f"{W}txbxContent")
_STYLE_OF_SETTING = {f"{W}b": emphasis.BOLD, f"{W}i": emphasis.ITALIC, f"{W}u": emphasis.UNDERLINED}
_STYLE_OF_SETTING |= dict.fromkeys((f"{W}highlight", f"{W}color"), emphasis.COLOURED)
_NAMED_STYLES = {"Strong": emphasis.BOLD, "Emphasis": emphasis.ITALIC}
_MARGIN = re.compile(r"word/(header|footer|footnote|endnote|comment)s?[0-9]*\.xml")
_PAGE_NUMBER = re.compile(r"(?:^|\t)[ -]*(?:page )?[0-9]*(?: ?(?:of|/) ?[0-9]*)?[ -]*(?=\t|$)|^page$", re.I)
_OFF = ("0", "false", "none", "auto", "000000")


def matches(source: Source) -> bool:
    return any(name.startswith("word/document") for name in containers.zip_names(source))


def _piece(run: Any) -> Piece:
    text, style, position = "", emphasis.PLAIN, ""
    for part in run:
        if part.tag != _RUN_SETTINGS:
            text += part.text or "" if part.tag == _TEXT else _CHARACTERS.get(part.tag, "")
            continue
        for setting in part:
            if setting.tag in _STYLE_OF_SETTING and setting.get(_VALUE) not in _OFF:
                style |= _STYLE_OF_SETTING[setting.tag]
            elif setting.tag == f"{W}rStyle":
                style |= _NAMED_STYLES.get(setting.get(_VALUE), emphasis.PLAIN)
            elif setting.tag == f"{W}vertAlign":
                position = setting.get(_VALUE)
    if style & emphasis.UNDERLINED and not text.strip() and (len(text) > 1 or "\t" in text):
        return Piece("_____", emphasis.PLAIN)  # Underlined spaces are a blank.
    return Piece(markup.shifted(text, position[:3]) if position in ("superscript", "subscript") else text, style)


def _pieces(element: Any) -> Iterator[Piece]:
    """The text under a paragraph, run by run. Tracked changes count as accepted."""
    for child in element:
        if child.tag == _RUN:
            yield _piece(child)
        elif child.tag == _MATH_TEXT:
            yield Piece(child.text or "", emphasis.PLAIN)
        elif child.tag not in _NOT_SHOWN:
            yield from _pieces(child)


class _Body:
    def __init__(self, source: Source, collector: Collector) -> None:
        import docx

        self.collector = collector
        self.paragraphs = self.tables = 0
        opened = docx.Document(io.BytesIO(source.data))
        self.root = opened.element.body
        self.styles = {style.get(f"{W}styleId"): style for style in opened.styles.element.iter(f"{W}style")}
        names = {id: (value(style, "name") or "").lower() for id, style in self.styles.items()}
        self.headings = {id for id, name in names.items() if name.startswith(("heading", "title", "subtitle"))}
        self.embedding = {outer for inner in self.root.iter(*_EMBEDDED) for outer in inner.iterancestors(_PARAGRAPH)}
        parts = [rel.target_part for rel in opened.part.rels.values() if rel.reltype.endswith("/numbering")]
        self.numbering = Numbering(parts[0].element if parts else None, self.styles)

    def blocks(self, parent: Any, place: str | None = None) -> Iterator[document.Block]:
        for child in parent:
            if child.tag == _PARAGRAPH:
                self.paragraphs += place is None
                yield from self._paragraph(child, place or self.collector.at(f"paragraph {self.paragraphs}"))
            elif child.tag == f"{W}tbl":
                yield self._table(child)
            elif child.tag not in _NOT_SHOWN:
                yield from self.blocks(child, place)

    def _embedded(self, paragraph: Any, place: str) -> Iterator[document.Block]:
        boxes = [box for box in paragraph.iter(f"{W}txbxContent") if next(box.iterancestors(_FALLBACK), None) is None]
        for box in boxes:
            if next(box.iterancestors(_PARAGRAPH)) is paragraph:
                yield from self.blocks(box, place)
        if not boxes:
            self.collector.warn(place, "a picture is not read")

    def _paragraph(self, paragraph: Any, place: str) -> Iterator[document.Block]:
        if paragraph in self.embedding:
            yield from self._embedded(paragraph, place)
        pieces = list(_pieces(paragraph))
        lines, label, heading = split_pieces(pieces), "", False
        if len(paragraph) and paragraph[0].tag == _SETTINGS:
            if not any(text for text, _ in pieces) and paragraph.find(f"{W}pPr/{W}rPr/{W}del") is not None:
                return
            label = self.numbering.label(paragraph)
            heading = value(paragraph, "pPr/pStyle") in self.headings and sum(len(text) for text, _ in lines) < 200
        if label and any(text.strip() for text, _ in lines):
            lines[0] = f"{label} {lines[0][0].lstrip()}", lines[0][1]
        for number, (text, styled) in enumerate(lines, 1):
            yield Line(text, place, number == len(lines), heading, styled)

    def _table(self, table: Any) -> Table:
        self.tables += 1
        name, rows = f"table {self.tables}", []
        for number, row in enumerate(_own(table, f"{W}tr"), 1):
            place = self.collector.at(f"{name}, row {number}")
            cells: list[list[Line]] = []
            for cell in _own(row, f"{W}tc"):
                cells.append(document.lines_of(self.blocks(cell, place)))
                cells += [[] for _ in range(min(int(value(cell, "tcPr/gridSpan") or 1), 63) - 1)]
            rows.append((place, cells))
        return rows


def _own(parent: Any, tag: str) -> Iterator[Any]:
    """The children with this tag, also where a content control wraps them."""
    for child in parent:
        if child.tag == tag:
            yield child
        elif child.tag not in _NOT_SHOWN:
            yield from _own(child, tag)


def blocks(source: Source, collector: Collector) -> list[document.Block]:
    containers.open_zip(source.name, source.data)
    with opening(source.name, "a Word document"):
        body = _Body(source, collector)
        return list(body.blocks(body.root))


def margins(source: Source, collector: Collector) -> None:
    """Leave out each text of the headers, footers, notes and comments once, unless it is a page number or the title."""
    from docx.oxml import parse_xml

    archive, seen = containers.open_zip(source.name, source.data), {"", collector.summary.title}
    for part in filter(None, map(_MARGIN.fullmatch, archive.namelist())):
        with opening(source.name, "a Word document"):
            root = parse_xml(archive.read(part[0]))
        for paragraph in root.iter(_PARAGRAPH):
            text = " ".join(_PAGE_NUMBER.sub("", "".join(piece.text for piece in _pieces(paragraph))).split())
            if text not in seen and text.partition(" · ")[0] != collector.summary.title:  # As in our own footer.
                seen.add(text)
                collector.leave_out(collector.at(f"page {part[1]}" if part[1].endswith("er") else part[1]), text)


def key_lines(source: Source) -> list[str]:
    return [line.text for line in document.lines_of(blocks(source, Collector(source.name)))]


def read(source: Source, collector: Collector) -> None:
    document.read(blocks(source, collector), source.settings, collector)
