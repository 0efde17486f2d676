"""Exam papers in PDF files that hold text. Lines are rebuilt from where the text lies on the page."""

from __future__ import annotations

import io
import logging
import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice, pairwise
from statistics import median
from typing import Any, NamedTuple

from whichone.core.schema import InputError
from whichone.formats import limits
from whichone.formats.common import emphasis
from whichone.formats.common.emphasis import Piece
from whichone.formats.drafts import Collector
from whichone.formats.exams import paper
from whichone.formats.exams.lines import Line
from whichone.formats.source import Source, opening
from whichone.formats.summary import some

_MARGIN = 0.09  # Running heads and page numbers lie within this share of the page's top or bottom.
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})


class _Stretch(NamedTuple):
    """A stretch of text on one line. `top` grows down the page."""

    text: str
    left: float
    right: float
    top: float
    size: float
    in_margin: bool
    pieces: list[Piece]


def matches(source: Source) -> bool:
    return source.data[:1024].lstrip().startswith(b"%PDF-")


def _pieces(characters: Any) -> list[Piece]:
    """A line's text style by style, as far as the names of its fonts tell."""
    pieces = []
    for font, run in groupby(characters, lambda character: str(getattr(character, "fontname", "")).lower()):
        style = emphasis.BOLD * ("bold" in font) + emphasis.ITALIC * ("italic" in font or "oblique" in font)
        pieces.append(Piece("".join(character.get_text() for character in run).translate(_LIGATURES), style))
    return pieces


def _stretches(container: Any, height: float) -> Iterator[_Stretch]:
    from pdfminer.layout import LTChar, LTContainer, LTTextLineHorizontal

    for item in container:
        if isinstance(item, LTTextLineHorizontal):
            if letters := [char for char in item if isinstance(char, LTChar) and char.get_text().strip()]:
                text = item.get_text().translate(_LIGATURES).strip()
                in_margin = not _MARGIN * height < (item.y0 + item.y1) / 2 < (1 - _MARGIN) * height
                left, right = letters[0].x0, letters[-1].x1
                yield _Stretch(text, left, right, height - item.y1, item.height or 1, in_margin, _pieces(item))
        elif isinstance(item, LTContainer):
            yield from _stretches(item, height)


def _pages(source: Source) -> list[list[_Stretch]]:
    from pdfminer.high_level import extract_pages
    from pdfminer.layout import LAParams
    from pdfminer.pdfpage import PDFPage

    logging.getLogger("pdfminer").setLevel(logging.ERROR)  # It warns of every font that it finds odd.
    with opening(source.name, "a PDF"):
        if any(islice(PDFPage.get_pages(io.BytesIO(source.data)), limits.PDF_PAGES, None)):
            raise InputError(f"has more than the limit of {limits.PDF_PAGES:,} pages", "Split it.", source.name)
        settings = LAParams(char_margin=1.5, boxes_flow=None, all_texts=True)
        return [
            list(_stretches(page, page.height)) for page in extract_pages(io.BytesIO(source.data), laparams=settings)
        ]


def _without_running_heads(pages: list[list[_Stretch]]) -> list[list[_Stretch]]:
    def form(stretch: _Stretch) -> tuple[str, int]:
        return re.sub(r"\d+", "0", stretch.text), round(stretch.top / 5)

    seen = Counter(shape for page in pages for shape in {form(stretch) for stretch in page if stretch.in_margin})

    def is_running(stretch: _Stretch, page: list[_Stretch]) -> bool:
        line = Line(stretch.text, "")
        if stretch.text.isdigit():
            return not any(abs(other.top - stretch.top) < 2 and 0 < other.left - stretch.right < 40 for other in page)
        in_question = line.answer or line.label or line.number or re.match("Passage|Text", stretch.text)
        return seen[form(stretch)] >= max(2, len(pages) / 2) and not in_question

    return [[stretch for stretch in page if not (stretch.in_margin and is_running(stretch, page))] for page in pages]


def _rows(stretches: list[_Stretch]) -> list[list[_Stretch]]:
    rows: list[list[_Stretch]] = []
    for stretch in sorted(stretches, key=lambda stretch: stretch.top):
        if rows and stretch.top - rows[-1][0].top < 0.5 * min(stretch.size, rows[-1][0].size):
            rows[-1].append(stretch)
        else:
            rows.append([stretch])
    return [sorted(row, key=lambda stretch: stretch.left) for row in rows]


def _columns(page: list[_Stretch]) -> list[list[_Stretch]]:
    """The page's parts in reading order: two columns where it has them, and what spans both above or below."""
    left, right = min(stretch.left for stretch in page), max(stretch.right for stretch in page)
    edges = Counter(round(stretch.left) for stretch in page if 0.35 < (stretch.left - left) / (right - left or 1) < 0.8)
    for edge in sorted(edge - 1 for edge, _ in edges.most_common(4)):
        spanning = [stretch.top for stretch in page if stretch.left < edge < stretch.right]
        beyond = [stretch for stretch in page if stretch.left >= edge]
        # Options set side by side make no column: a column has running text, or questions of its own.
        starts = [Line(row[0].text, "") for row in _rows(beyond)]
        unlabelled = sum(not (label := line.label) or label.form == "bare" or label.sign in "Aa" for line in starts)
        top, bottom = min(stretch.top for stretch in beyond), max(stretch.top for stretch in beyond)
        inside = [height for height in spanning if top + 30 < height < bottom - 30]
        if unlabelled >= 3 and sum(len(stretch.text) > 15 for stretch in beyond) >= 2 and not inside:
            above = max((height for height in spanning if height <= top + 30), default=-1e9) + 1
            below = min((height for height in spanning if height > top + 30), default=1e9) - 1
            parts: list[list[_Stretch]] = [[], [], [], []]
            for stretch in page:
                parts[0 if stretch.top < above else 3 if stretch.top > below else 1 + (stretch.left >= edge)].append(
                    stretch
                )
            return [part for part in parts if part]
    return [page]


def _lines(stretches: list[_Stretch], place: str) -> Iterator[Line]:
    rows = _rows(stretches)
    steps = [below[0].top - above[0].top for above, below in pairwise(rows)]
    leading = sorted(steps)[len(steps) // 4] if steps else 0
    left, letter = min(stretch.left for stretch in stretches), median(stretch.size for stretch in stretches) / 2
    for step, row in zip([0, *steps], rows, strict=True):
        if step > 1.3 * leading:
            yield Line("", place)
        text = " " * min(round((row[0].left - left) / letter), 12) + row[0].text
        for before, stretch in pairwise(row):
            text += ("   " if stretch.left - before.right > 1.4 * letter else " ") + stretch.text
        pieces = [piece for stretch in row for piece in stretch.pieces]
        yield Line(text, place, pieces=pieces if any(piece.style for piece in pieces) else ())


def lines(source: Source, collector: Collector) -> list[Line]:
    pages = _without_running_heads(_pages(source))
    text = "".join(stretch.text for page in pages for stretch in page)
    if not text or text.count("(cid:") * 20 > len(text):
        remedy = "It may be a scan: run text recognition (OCR) on it first, or give the document that it was made from."
        raise InputError("the PDF holds no text that can be read", remedy, source.name)
    if empty := [str(number) for number, page in enumerate(pages, 1) if not page]:
        collector.warn(
            collector.at(f"page {some(empty)}"), "there is no text to read; a scanned page needs text recognition"
        )
    if "(cid:" in text:
        collector.warn(source.name, 'the PDF does not say what some characters are; they read as "(cid:...)"')
    result: list[Line] = []
    for number, page in enumerate(pages, 1):
        parts, place = _columns(page) if page else [], collector.at(f"page {number}")
        for part in parts:
            result += _lines(part, place)
            if len(parts) > 2 and part is parts[0] and len(part) < 5:  # A title does not run on into a column.
                result.append(Line("", place))
    return result


def key_lines(source: Source) -> list[str]:
    return [line.text for line in lines(source, Collector(source.name))]


def read(source: Source, collector: Collector) -> None:
    paper.read_lines(lines(source, collector), collector)
