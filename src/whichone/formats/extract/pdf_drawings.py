"""What a PDF's page draws besides text: lines, painted areas and pictures."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator
from ctypes import c_float, c_int, c_uint
from itertools import pairwise
from typing import Any, NamedTuple

from pypdfium2 import PdfMatrix, raw

from whichone.formats.common import emphasis
from whichone.formats.extract.pdf_page import Box

_THIN = 2.6
_MARKUP = (raw.FPDF_ANNOT_HIGHLIGHT, raw.FPDF_ANNOT_UNDERLINE, raw.FPDF_ANNOT_SQUIGGLY, raw.FPDF_ANNOT_STRIKEOUT)
_MOST = 500  # A page with more painted areas, or a path with more points, is a drawing.


class Paint(NamedTuple):
    """A filled area, its red, green and blue, and how many pieces of text the page draws before it."""

    box: Box
    colour: tuple[int, ...]
    order: int


def rgba(getter: Any, *arguments: Any) -> tuple[int, int, int, int]:
    """The colour that one of PDFium's functions gives. All four parts are 0 if it gives none."""
    red, green, blue, alpha = c_uint(), c_uint(), c_uint(), c_uint()
    is_given = getter(*arguments, red, green, blue, alpha)
    return (red.value, green.value, blue.value, alpha.value) if is_given else (0, 0, 0, 0)


def colour_of(getter: Any, *arguments: Any) -> int:
    """The style of text in such a colour."""
    red, green, blue, alpha = rgba(getter, *arguments)
    return emphasis.of_colour(red, green, blue) if alpha else emphasis.HIDDEN


def _matrix(drawn: Any, outer: PdfMatrix) -> PdfMatrix:
    raw.FPDFPageObj_GetMatrix(drawn, matrix := raw.FS_MATRIX())
    return PdfMatrix.from_raw(matrix).multiply(outer)


def _strokes(path: Any, matrix: PdfMatrix) -> Iterator[list[tuple[float, float]]]:
    """The points of each unbroken run of straight lines in a path."""
    x, y, points = c_float(), c_float(), list[tuple[float, float]]()
    count = raw.FPDFPath_CountSegments(path)
    for index in range(count if count < _MOST else 0):
        raw.FPDFPathSegment_GetPoint(segment := raw.FPDFPath_GetPathSegment(path, index), x, y)
        if raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
            yield points
            points = []
        points.append(matrix.on_point(x.value, y.value))
    yield points


def _fits_a_line(ring: Box) -> bool:
    return 8 < ring.height < 32 and ring.width > 0.6 * ring.height


def _is_an_oval(path: Any, matrix: PdfMatrix) -> bool:
    """Whether a path is four curves or more, with no straight side. PDFium counts three segments for each curve."""
    count = raw.FPDFPath_CountSegments(path)
    segments = (raw.FPDFPath_GetPathSegment(path, index) for index in range(count if 12 < count < 60 else 0))
    if sum(raw.FPDFPathSegment_GetType(each) == raw.FPDF_SEGMENT_BEZIERTO for each in segments) < 12:
        return False
    sides = (side for points in _strokes(path, matrix) for side in pairwise(points))
    return all(math.dist(*side) < 1 for side in sides)


def _frames(walls: list[Box]) -> Iterator[Box]:
    """The boxes around one line's words. Their four sides touch no other line, as those of a table's cell do."""

    def touching(box: Box) -> list[Box]:
        return list(filter(Box(box.left - 2, box.top - 2, box.right + 2, box.bottom + 2).meets, walls))

    for side in (wall for wall in walls if wall.width < _THIN and 8 < wall.height < 32):
        level = [wall for wall in touching(side) if wall.height < _THIN < wall.width]
        if len(level) == 2 and all(abs(wall.left - side.left) < _THIN for wall in level):
            frame = side._replace(right=level[0].right)
            if _fits_a_line(frame) and len(touching(frame)) == 4:
                yield frame


class Drawings:
    """`upright` turns PDFium's left, bottom, right and top into a box on the page as it is read."""

    def __init__(self, page: Any, upright: Callable[..., Box]) -> None:
        self.upright = upright
        self.level: list[Box] = []  # Level lines that are drawn by themselves, as underlines and blanks are.
        self.walls: list[Box] = []  # All level and upright lines, also the sides of frames.
        self.fills: list[tuple[Box, bool]] = []  # Painted areas, and whether each is coloured.
        self.pictures: list[Box] = []
        self.paints: list[Paint] = []  # The areas that could hide text.
        self.texts: dict[bytes, int] = {}  # The order in which the pieces of text are drawn.
        self.dots: list[tuple[Box, bool]] = []  # Small circles and squares, and whether each is filled in.
        for index in range(raw.FPDFPage_CountObjects(page)):
            self._add(raw.FPDFPage_GetObject(page, index), PdfMatrix())
        self._add_annotations(page)
        for frame in _frames(self.walls) if len(self.walls) < _MOST / 2 else ():
            self._add_ring(frame)
        self.fills.sort(key=lambda fill: -min(fill[0].width, fill[0].height))  # A drawing's specks are dropped first.
        del self.fills[_MOST:], self.dots[_MOST:], self.paints[:-_MOST]

    def borders(self) -> set[Box]:
        """The level lines that end at an upright one, as a table's do. They underline nothing."""
        uprights = defaultdict[int, list[Box]](list)
        for wall in (wall for wall in self.walls if wall.height > 2 * _THIN):
            uprights[round(wall.left / 3)].append(wall)

        def ends_at_one(line: Box, x: float) -> bool:
            near = (wall for step in (-1, 0, 1) for wall in uprights.get(round(x / 3) + step, ())[:_MOST])
            return any(
                wall.left - 1.5 < x < wall.right + 1.5 and wall.top - 2 < line.top < wall.bottom + 2 for wall in near
            )

        return {line for line in self.level if ends_at_one(line, line.left) and ends_at_one(line, line.right)}

    def _add(self, drawn: Any, outer: PdfMatrix) -> None:
        if (kind := raw.FPDFPageObj_GetType(drawn)) == raw.FPDF_PAGEOBJ_TEXT:
            self.texts[bytes(drawn)] = len(self.texts)
            return
        edges = c_float(), c_float(), c_float(), c_float()
        if not raw.FPDFPageObj_GetBounds(drawn, *edges):
            return
        box = self.upright(*outer.on_rect(*(edge.value for edge in edges)))
        if kind == raw.FPDF_PAGEOBJ_FORM:
            matrix = _matrix(drawn, outer)
            for index in range(raw.FPDFFormObj_CountObjects(drawn)):
                self._add(raw.FPDFFormObj_GetObject(drawn, index), matrix)
        elif kind == raw.FPDF_PAGEOBJ_PATH:
            self._add_path(drawn, box, outer)
        else:
            self.fills.append((box, False))
            self.pictures += [box] * (kind == raw.FPDF_PAGEOBJ_IMAGE)

    def _add_path(self, path: Any, box: Box, outer: PdfMatrix) -> None:
        raw.FPDFPath_GetDrawMode(path, filled := c_int(), stroked := c_int())
        colour = colour_of(raw.FPDFPageObj_GetFillColor, path) if filled.value else emphasis.HIDDEN
        is_outlined = stroked.value and colour_of(raw.FPDFPageObj_GetStrokeColor, path) != emphasis.HIDDEN
        if filled.value and min(box.width, box.height) > 5 and (self.texts or colour != emphasis.HIDDEN):
            self.paints.append(Paint(box, rgba(raw.FPDFPageObj_GetFillColor, path)[:3], len(self.texts)))
        if colour == emphasis.HIDDEN and not is_outlined:
            return
        if min(box.height, box.width) < _THIN or box.width < 7 < box.height / 15:
            self.walls.append(box)
            self.level += [box] * (box.width > _THIN > box.height)
            return
        raw.FPDFPageObj_GetStrokeWidth(path, width := c_float())
        if is_outlined and width.value > 2 * _THIN and raw.FPDFPath_CountSegments(path) == 2:
            self.fills.append((box, False))  # So thick a line is a band, on which white text may stand.
        if is_outlined and colour == emphasis.HIDDEN and _fits_a_line(box) and _is_an_oval(path, _matrix(path, outer)):
            self._add_ring(box)
        darkest = min(rgba(raw.FPDFPageObj_GetFillColor, path)[:3])
        if box.width < 20 and abs(box.width - box.height) < 0.1 * box.width:
            self.dots.append((box, bool(filled.value) and darkest < 100))
        is_shaded = bool(colour) or 150 < darkest < 235  # Grey, or pale.
        self.fills += [(box, is_shaded)] * (colour != emphasis.HIDDEN and box.width > 4)
        for points in _strokes(path, _matrix(path, outer)) if max(box.height, box.width) > 12 else ():
            for part in pairwise(points) if is_outlined else [points] * (len(points) > 3):
                xs, ys = zip(*part, strict=True)
                side = self.upright(min(xs), min(ys), max(xs), max(ys))
                self.walls += [side] * (min(side.height, side.width) < _THIN)

    def _add_ring(self, box: Box) -> None:
        """A ring marks the words across its middle, as highlighting does."""
        middle, reach = (box.top + box.bottom) / 2, min(box.height / 3, 6)
        self.fills.append((box._replace(top=middle - reach, bottom=middle + reach), True))

    def _add_markup(self, box: Box, kind: int) -> None:
        if kind == raw.FPDF_ANNOT_STRIKEOUT:
            middle = box.bottom - 0.45 * box.height
            self.walls.append(line := box._replace(top=middle - 0.3, bottom=middle + 0.3))
            self.level.append(line)
        else:
            self.fills.append((box, True))

    def _add_annotations(self, page: Any) -> None:
        """The marks that a PDF viewer added count as if they were printed."""
        for index in range(min(raw.FPDFPage_GetAnnotCount(page), _MOST)):
            note, corners = raw.FPDFPage_GetAnnot(page, index), raw.FS_QUADPOINTSF()
            if (kind := raw.FPDFAnnot_GetSubtype(note)) in _MARKUP:
                for part in range(min(raw.FPDFAnnot_CountAttachmentPoints(note), _MOST)):
                    raw.FPDFAnnot_GetAttachmentPoints(note, part, corners)
                    xs, ys = (corners.x1, corners.x2, corners.x3), (corners.y1, corners.y2, corners.y3)
                    self._add_markup(self.upright(min(xs), min(ys), max(xs), max(ys)), kind)
            elif kind in (raw.FPDF_ANNOT_CIRCLE, raw.FPDF_ANNOT_SQUARE):
                raw.FPDFAnnot_GetRect(note, edges := raw.FS_RECTF())
                box = self.upright(edges.left, edges.bottom, edges.right, edges.top)
                if kind == raw.FPDF_ANNOT_SQUARE:
                    self.paints.append(Paint(box, (), len(self.texts)))
                if _fits_a_line(box):
                    self._add_ring(box)
            raw.FPDFPage_CloseAnnot(note)
