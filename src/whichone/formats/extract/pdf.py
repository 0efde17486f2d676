"""A PDF as lines: its words put in reading order, with the running heads set apart."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import TYPE_CHECKING, TypeVar

from whichone.core.schema import InputError
from whichone.formats.common import emphasis
from whichone.formats.common.emphasis import Piece
from whichone.formats.extract.lines import Document, Line, ends_sentence
from whichone.formats.source import NEEDS_TEXT_RECOGNITION, Source
from whichone.formats.summary import some

if TYPE_CHECKING:
    from whichone.formats.extract.pdf_words import Box, Page, Word

_MARGIN = 0.14  # Running heads and page numbers lie within this share of the page's top or bottom.
_LABEL = re.compile(r"\(?[A-Ka-k1-6][.)．）]|[①-⑧Ⓐ-Ⓗ]|[A-K]$")
_LATER_LABEL = re.compile(r"\(?[B-EG-Kb-e2-6][.)．）]|[②-⑧Ⓑ-Ⓗ]|[B-EG-K](?: |$)")
_FIRST_LABEL = re.compile(r"\(?[Aa1][.)．）]|[①Ⓐ]|[A1]$")
_NUMBER = re.compile(r"(?:[^\W\d]{1,8}\.? ?(?=\d+[.:]?$)|\(?(?=\d+[.)](?!\d)))(\d{1,3})")
_IN_A_QUESTION = re.compile(r"\(?\w{1,3}[.)](?!\d)|(?:passage|text|question|answer|câu)\b.{0,8}$|answer:", re.I)


@dataclass(slots=True)
class _Phrase:
    """Words on one line with no wide gap among them."""

    pieces: list[Piece]
    left: float
    right: float
    base: float
    size: float
    order: int
    first_word: float  # Its width.

    @property
    def text(self) -> str:
        return "".join([piece.text for piece in self.pieces])


_Row = list[_Phrase]
_Placed = TypeVar("_Placed", "Word", _Phrase)


def matches(source: Source) -> bool:
    return source.data[:1024].lstrip().startswith(b"%PDF-")


def _rows(parts: Sequence[_Placed]) -> list[list[_Placed]]:
    rows: list[list[_Placed]] = []
    for part in sorted(parts, key=lambda part: part.base):
        if rows and part.base - rows[-1][0].base < 0.45 * min(max(part.size, rows[-1][0].size), 14):
            rows[-1].append(part)
        else:
            rows.append([part])
    return [sorted(row, key=lambda part: part.left) for row in rows]


def _with_blanks(row: list[Word], rules: Sequence[Box]) -> list[Word]:
    """A line that is drawn among the words, and underlines none of them, is a blank to fill in."""
    from whichone.formats.extract.pdf_words import Word

    base, size = row[0].base, row[0].size
    for rule in rules:
        if -0.1 * size < rule.top - base < 0.3 * size and rule.right - rule.left > 1.2 * size:
            gaps = [max(rule.left - word.right, word.left - rule.right) for word in row]
            if -2 < min(gaps) < size:
                row = [*row, Word([Piece("_____", 0)], rule.left, rule.right, base, size, row[0].order)]
    return sorted(row, key=lambda word: word.left)


def _phrases(page: Page) -> Iterator[_Phrase]:
    for row in _rows(page.words):
        phrase = None
        for word in _with_blanks(row, page.rules):
            gap = word.left - phrase.right if phrase else 0
            if phrase and gap < 0.9 * min(word.size, phrase.size):
                if gap < -0.5 * word.size and phrase.text.endswith(word.text):
                    continue  # It was drawn twice, to look bold.
                style = phrase.pieces[-1].style & word.pieces[0].style
                phrase.pieces += [Piece(" " * (gap > 0.08 * word.size or gap < -word.size), style), *word.pieces]
                phrase.right, phrase.size = max(word.right, phrase.right), max(word.size, phrase.size)
                continue
            if phrase:
                yield phrase
            phrase = _Phrase(
                word.pieces, word.left, word.right, word.base, word.size, word.order, word.right - word.left
            )
        if phrase:
            phrase.pieces = _merged(phrase.pieces)
            yield phrase


def _merged(pieces: list[Piece]) -> list[Piece]:
    same = all(piece.style == pieces[0].style for piece in pieces)
    return [Piece("".join([piece.text for piece in pieces]), pieces[0].style)] if same else pieces


def _forms(phrase: _Phrase, page: int) -> set[tuple[str, int]]:
    """What a phrase has in common with its like on other pages. A page number keeps step with the pages."""
    text, height = phrase.text, round(phrase.base / 8)
    if text.isdecimal() and len(text) < 5:
        return {(text, height), (f"{int(text) - page:+}", height // 4)}
    return {(re.sub(r"\d+", "0", text), height)}


def _furniture(pages: list[tuple[Page, list[_Phrase]]]) -> Iterator[list[_Phrase]]:
    """Each page's running heads and number: what stands in the margin, at the same height, on several pages.

    A row that the body's text follows closely must be on most pages.
    """
    margins = []  # For each page's top and foot, the rows from the edge inwards, with the room beyond each.
    for page, phrases in pages:
        rows, depth = _rows(phrases), _MARGIN * (page.bottom - page.top)
        steps = [1e9, *(below[0].base - above[0].base for above, below in pairwise(rows)), 1e9]
        top = [(row, step) for row, step in zip(rows, steps[1:], strict=False) if row[0].base < page.top + depth]
        foot = [(row, step) for row, step in zip(rows, steps, strict=False) if row[0].base > page.bottom - depth]
        margins.append((top, foot[::-1]))
    seen = Counter(
        form
        for number, (top, foot) in enumerate(margins)
        for form in {form for row, _ in top + foot for each in row for form in _forms(each, number)}
    )
    for number, (top, foot) in enumerate(margins):
        own: list[_Phrase] = []
        for margin in (top, foot):
            for index, (row, room) in enumerate(margin):
                fewest = max(2, min(len(pages) / 4, 3) if room > 1.6 * row[0].size else len(pages) * 0.4)
                repeated = [each for each in row if max(seen[form] for form in _forms(each, number)) >= fewest]
                is_running = 2 * sum(len(each.text) for each in repeated) > sum(len(each.text) for each in row)
                is_number = margin is foot and not index and len(row) == 1 and row[0].text.isdecimal()
                is_in_a_question = _IN_A_QUESTION.match(row[0].text)
                if is_number or (is_running and not is_in_a_question):
                    own += row
                elif index or is_in_a_question:
                    break
        yield own


def _are_columns(left: list[_Phrase], right: list[_Phrase]) -> bool:
    """Options side by side make no columns, nor do a table's cells: a column has running text or its own questions."""
    starts = [row[0] for row in _rows(right)]
    if not left or all(each.text.isdecimal() for each in right):
        return False
    in_file = sorted([(each.order, False) for each in left] + [(each.order, True) for each in right])
    switches = sum(one[1] != other[1] for one, other in pairwise(in_file))  # How often the file changes sides.
    has_text = sum(len(each.text) > 15 for each in left) > 1
    labelled = {round(row[0].base) for row in _rows(left) if _LABEL.match(row[0].text)}
    if all(_LATER_LABEL.match(each.text) and round(each.base) in labelled for each in starts):
        return False
    if switches == 1 and in_file[-1][1] and has_text and (len(starts) > 1 or _IN_A_QUESTION.match(starts[0].text)):
        return True
    if len(starts) < 3 or sum(len(each.text) > 15 for each in right) < 2:
        return False
    if switches <= 1 + len(starts) // 10 and len(starts) > 4:
        return has_text
    later_labels = sum(bool(_LATER_LABEL.match(each.text)) for each in starts)
    first_labels = sum(bool(_LABEL.match(each.text)) for each in starts) - later_labels
    if later_labels:
        return 5 * first_labels >= later_labels
    return all(sum(len(each.text) > 22 for each in side) * 2 > len(_rows(side)) for side in (left, right))


def _columns(phrases: list[_Phrase], depth: int = 0) -> list[list[_Phrase]]:
    """A page's parts in reading order: columns where it has them, and what spans them above, between or below."""
    left, right = min(each.left for each in phrases), max(each.right for each in phrases)
    edges = Counter(
        round(each.left)
        for each in phrases
        if 0.28 < (each.left - left) / (right - left or 1) < 0.75 + 0.2 * (right - left < 400 and not depth)
    )
    gutters = []
    for edge in (edge for edge, _ in edges.most_common(8) if depth < 2):
        # The gutter lies left of the column's numbers, which may hang in it.
        nearer = [each.left for each in phrases if edge - 45 < each.left <= edge + 1 and len(each.text) < 6]
        for x in {edge - 1.5, min(nearer, default=edge) - 1.5}:
            cut_off = sum(x - 25 < each.right <= x and len(each.text) < 5 for each in phrases)
            gutters.append((sum(each.left < x < each.right for each in phrases) + cut_off, x))
    rows = _rows(phrases)
    for _, x in sorted(gutters)[:6]:
        bands: list[list[_Phrase]] = [[]]
        for row in rows:
            if any(each.left < x < each.right for each in row):
                bands += [row, []]
            else:
                bands[-1] += row
        parts: list[list[_Phrase]] = [[]]
        for band in bands:
            sides = [each for each in band if each.left < x], [each for each in band if each.left >= x]
            if _are_columns(*sides):
                parts += [*_columns(sides[0], depth + 1), *_columns(sides[1], depth + 1), []]
            else:
                parts[-1] += band
        if len(parts) > 1:
            return [part for part in parts if part]
    return [phrases]


def _pair_edge(row: _Row, below: Sequence[_Row]) -> float | None:
    """Where the second question starts, if a row begins two that are numbered in turn, each with options under it."""
    numbers = [(int(match[1]), each.left) for each in row if (match := _NUMBER.match(each.text))]
    if len(numbers) != 2 or numbers[0] != (numbers[1][0] - 1, row[0].left):
        return None
    edge = numbers[1][1] - row[0].size
    sides = {each.left > edge for other in below for each in other if _FIRST_LABEL.match(each.text)}
    return edge if len(sides) == 2 else None


def _parts(phrases: list[_Phrase]) -> list[list[_Phrase]]:
    """A page's parts in reading order. Questions that are numbered across the page are read pair by pair."""
    rows = _rows(phrases)
    edges = {at: edge for at, row in enumerate(rows) if (edge := _pair_edge(row, rows[at + 1 : at + 5]))}
    if len(edges) < 2:
        return _columns(phrases)
    parts, reached = list[list[_Phrase]](), 0
    for start, edge in edges.items():
        above, end = [each for row in rows[reached:start] for each in row], start + 1
        while (
            end < len(rows) and end not in edges and rows[end][0].base - rows[end - 1][0].base < 3 * rows[end][0].size
        ):
            if any(each.left < edge < each.right for each in rows[end]):
                break
            end += 1
        pair, reached = [each for row in rows[start:end] for each in row], end
        parts += _columns(above) if above else []
        parts += [[each for each in pair if each.left < edge], [each for each in pair if each.left >= edge]]
    rest = [each for row in rows[reached:] for each in row]
    return parts + (_columns(rest) if rest else [])


def _options_in_turn(rows: list[_Row]) -> list[_Row]:
    """Where options stand side by side and wrap, each gets its own lines before the next begins."""
    result: list[_Row] = []
    index = 0
    while index < len(rows):
        row, index = rows[index], index + 1
        edges = [each.left - 3 for each in row if _LABEL.match(each.text)]
        cells: list[list[_Row]] = [[] for _ in edges]
        block = [row]
        while len(edges) > 1 and row[0].left >= edges[0] - 30 and index < len(rows):
            below = rows[index]
            is_close = below[0].base - block[-1][0].base < 1.5 * below[0].size and below[0].left > edges[0]
            if not is_close or any(
                _LABEL.match(each.text) or each.left < x < each.right for each in below for x in edges
            ):
                break
            if len(below) == 1 and below[0].left < edges[0] + 6:
                break
            block, index = [*block, below], index + 1
        for each in block if len(block) > 1 else ():
            for number, cell in enumerate(cells):
                cell.append([phrase for phrase in each if max(sum(phrase.left > x for x in edges) - 1, 0) == number])
        result += [each for cell in cells for each in cell if each] or block
    return result


def _labels_first(rows: list[_Row]) -> list[_Row]:
    """A label that is centred beside an option of several lines goes to the first of them."""
    taken, was_centred = 0, False  # The rows above `taken` belong to an earlier label.
    for index, row in enumerate(rows):
        if not row or len(row) > 2 or not (label := _LABEL.match(row[0].text)):
            continue
        first, is_apart = row[0], label[0] == row[0].text
        edge = first.right if is_apart else first.left + first.first_word

        def is_beside(other: int, nearer: int, edge: float = edge) -> bool:
            is_close = rows[other] and abs(rows[other][0].base - rows[nearer][-1].base) < 1.5 * rows[other][0].size
            return bool(is_close) and edge < rows[other][0].left < edge + 60 and not _LABEL.match(rows[other][0].text)

        top, end = index, index + 1
        while top > taken and is_beside(top - 1, top):
            top -= 1
        while end < len(rows) and is_beside(end, end - 1):
            end += 1
        lowest = 2 * index - top
        is_even = top < index and lowest < end
        is_even = is_even and abs(rows[top][0].base + rows[lowest][0].base - 2 * first.base) < 0.6 * first.size
        above = next((other for other in reversed(rows[max(top - 3, 0) : top]) if other), None)
        starts_anew = not above or rows[top][0].base - above[0].base > 1.5 * first.size or ends_sentence(above[-1].text)
        if was_centred := is_even and (was_centred or starts_anew):
            if not is_apart:
                rest = [Piece(first.text[label.end() :].lstrip(), first.pieces[-1].style)]
                row.insert(1, _Phrase(rest, rows[top][0].left, first.right, first.base, first.size, first.order, 0))
                first.pieces, first.right = [Piece(label[0], first.pieces[0].style)], edge
            first.base = rows[top][0].base
            rows[top].insert(0, row.pop(0))
        taken = (
            lowest + 1
            if was_centred
            else index + 1
            if top == index and not is_apart
            else end
            if not is_apart or len(row) > 1
            else index + 1
        )
    return [row for row in rows if row]


def _add_column(phrases: list[_Phrase], pictures: list[Box], place: str, document: Document) -> None:
    rows = _labels_first(_options_in_turn(_rows(phrases)))
    steps = [below[0].base - above[0].base for above, below in pairwise(rows)]
    size = median(each.size for each in phrases)
    leading = (
        min(sorted(rising)[len(rising) // 4], 2.2 * size)
        if (rising := [step for step in steps if step > size / 2])
        else size
    )
    left = min(each.left for each in phrases)
    ends = sorted(each.right for each in phrases if len(each.text) > 20) or [1e9]
    right = ends[len(ends) * 9 // 10]
    for step, row, below in zip([0, *steps], rows, [*rows[1:], None], strict=True):
        pieces = [Piece(" " * min(round(2 * (row[0].left - left) / size), 12), emphasis.PLAIN), *row[0].pieces]
        gaps = [later.left - each.right for each, later in pairwise(row)]
        is_justified = (
            len(gaps) > 2 and max(gaps) < min(1.1 * min(gaps), 3 * size) and abs(row[-1].right - right) < size
        )
        is_justified = is_justified and not any(_LABEL.match(each.text) for each in row[1:])
        for phrase in row[1:]:
            pieces += [Piece(" " if is_justified else "\t", emphasis.PLAIN), *phrase.pieces]
        above = [
            box
            for box in pictures
            if box.top < row[0].base and box.right > left and box.left < max(right, row[-1].right)
        ]
        pictures[:] = [box for box in pictures if box not in above]
        document.pending |= {"spaced": True} if step > 1.3 * leading else {}
        document.pending |= {"picture": True} if above else {}
        end = next((each.right for each in reversed(row) if not each.text.isdecimal()), row[-1].right)
        document.add(pieces, place, full=end + (below[0].first_word if below else 3 * size) + size > right)


def extract(source: Source) -> Document:
    from whichone.formats.extract import pdf_words

    pages, document = [], Document()
    for page in pdf_words.pages(source):
        pages.append((page, list(_phrases(page))))
        page.words, page.rules = [], []
    text = "".join(each.text for _, phrases in pages for each in phrases)
    unknown = len(re.findall("[\ufffd\x03-\x08\x0e-\x1f]", text))
    if unknown * 10 >= len(text):
        raise InputError(
            "the PDF holds no text that can be read", f"It may be a scan. {NEEDS_TEXT_RECOGNITION}", source.name
        )
    if empty := [str(number) for number, (page, phrases) in enumerate(pages, 1) if not phrases]:
        document.warnings.append(
            (f"page {some(empty)}", "there is no text to read; a scanned page needs text recognition")
        )
    if unknown:
        document.warnings.append(("", "the PDF does not say what some of its characters are, so they cannot be read"))
    repeated = Counter(box for page, _ in pages for box in set(page.pictures))
    for number, ((page, phrases), furniture) in enumerate(zip(pages, _furniture(pages), strict=True), 1):
        place, height, set_apart = f"page {number}", page.bottom - page.top, set(map(id, furniture))
        body = [each for each in phrases if id(each) not in set_apart]
        pictures = [box for box in page.pictures if repeated[box] < 2 and 30 < box.bottom - box.top < 0.8 * height]
        columns = _parts(body) if body else []
        for column in columns:
            _add_column(column, pictures, place, document)
            if len(columns) > 1 and len(column) < 5:  # A title does not run on into a column.
                document.pending["spaced"] = True
        lowest = max([each.base for each in body] + [box.bottom for box in pictures], default=page.top)
        document.pending |= {"new_page": True} if lowest < page.top + 0.7 * height else {}
        for aside in (*(each.text for each in furniture), " ".join(word.text for word in page.sideways)):
            document.lines += [Line(aside, place, furniture=True)] if aside else []
    return document
