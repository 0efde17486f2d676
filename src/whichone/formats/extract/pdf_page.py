"""What stands on a page of a PDF, and its words joined into phrases and rows."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from operator import itemgetter
from typing import NamedTuple

from whichone.formats.common.alphabets import OTHER_LETTERS
from whichone.formats.common.emphasis import Piece

LABEL = re.compile(rf"[(（\[［]?(?:[A-Ka-k1-6]|[{OTHER_LETTERS}])[.)．）、\]］]|[①-⑧Ⓐ-Ⓗ]|[A-K]$")
IN_A_QUESTION = re.compile(r"(?!www\.)\(?\w{1,3}[.)](?!\d)|(?:passage|text|question|answer|câu)\b.{0,8}$|answer:", re.I)


@dataclass(slots=True)
class Phrase:
    """A word, or words on one line with no wide gap among them.

    `base` is the height of its baseline, which grows down the page. `order` is its place in the file.
    """

    pieces: list[Piece]
    left: float
    right: float
    base: float
    size: float
    order: int
    first_word: float = 0  # Its width, once words are joined.
    is_artifact: bool = False  # Whether the file marks it as no part of its content.

    @property
    def text(self) -> str:
        return self.pieces[0].text if len(self.pieces) == 1 else "".join(piece.text for piece in self.pieces)


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    def meets(self, other: Box) -> bool:
        return (
            self.top < other.bottom and other.top < self.bottom and self.left < other.right and other.left < self.right
        )


@dataclass
class Page:
    top: float
    bottom: float
    words: list[Phrase] = field(default_factory=list)
    sideways: list[Phrase] = field(default_factory=list)
    rules: list[Box] = field(default_factory=list)  # Level lines that underline no word.
    walls: list[Box] = field(default_factory=list)  # All level and upright lines.
    divider: Box | None = None  # The line between its columns.
    is_garbled: bool = False  # Whether it has text in a font from before Unicode.
    is_unreadable: bool = False  # Whether the file does not say what most of its characters are.
    pictures: list[Box] = field(default_factory=list)
    has_shapes: bool = False  # Whether it paints so many that they may be the outlines of letters.


Row = list[Phrase]


def rows_of(parts: Sequence[Phrase]) -> list[Row]:
    rows: list[Row] = []
    for part in sorted(parts, key=lambda part: part.base):
        if rows and part.base - rows[-1][0].base < 0.45 * min(max(part.size, rows[-1][0].size), 14):
            rows[-1].append(part)
        else:
            rows.append([part])
    return [sorted(row, key=lambda part: part.left) for row in rows]


def without(phrases: list[Phrase], others: list[Phrase]) -> list[Phrase]:
    taken = set(map(id, others))
    return [each for each in phrases if id(each) not in taken]


def _with_blanks(row: Row, rules: Sequence[Box]) -> Row:
    """A line that is drawn among the words, and underlines none of them, is a blank to fill in."""
    for rule in (rule for rule in rules if abs(rule.top - row[0].base) < row[0].size):
        gap, near = min(
            ((max(rule.left - word.right, word.left - rule.right), word) for word in row), key=itemgetter(0)
        )
        is_low = rule.bottom > near.base - 0.1 * near.size and rule.top < near.base + 0.3 * near.size
        if -2 < gap < near.size and is_low and rule.width > 1.2 * near.size:
            row = [*row, Phrase([Piece("_____", 0)], rule.left, rule.right, near.base, near.size, near.order)]
    return sorted(row, key=lambda word: word.left)


def bullets(words: list[Phrase], dots: list[tuple[Box, bool]]) -> list[Phrase]:
    """The bullets and the boxes to tick that a browser draws, in place of writing them, before lines with no label."""
    found = {}
    filled = Counter((round(dot.left), is_filled) for dot, is_filled in dots)
    for dot, is_filled in sorted(dots, key=lambda pair: pair[0].width):
        middle = (dot.top + dot.bottom) / 2
        near = [each for each in words if abs(each.base - 0.3 * each.size - middle) < 0.75 * each.size]
        word = next((row[0] for row in rows_of([each for each in near if each.right > dot.left - 12])), None)
        if word and 0 < word.left - dot.right < 2 * word.size and not (LABEL.fullmatch(word.text) and word.text[1:]):
            is_ticked = is_filled and filled[round(dot.left), True] < filled[round(dot.left), False]
            sign = Piece("•" if dot.width < 0.55 * word.size else "☒" if is_ticked else "☐", 0)
            found[id(word)] = Phrase([sign], dot.left, word.left - word.size / 3, word.base, word.size, word.order - 1)
    edges = Counter(round(each.left) for each in found.values())
    return [each for each in found.values() if edges[round(each.left)] > 1]


def phrases_of(words: Sequence[Phrase], rules: Sequence[Box]) -> Iterator[Phrase]:
    for row in rows_of(words):
        phrase, last = None, row[0]
        for word in _with_blanks(row, rules):
            gap = word.left - phrase.right if phrase else 0
            # What the file draws far from its neighbour stands in another column, or if it is a label, in another cell.
            between, last = abs(word.order - last.order) - len(last.text), word
            is_apart = gap > 0.45 * word.size and between > (9 if LABEL.fullmatch(word.text) else 150)
            if phrase and gap < 0.9 * min(word.size, phrase.size) and not is_apart:
                if gap < -0.5 * word.size and phrase.text.endswith(word.text):
                    continue  # It was drawn twice, to look bold.
                style = phrase.pieces[-1].style & word.pieces[0].style
                phrase.pieces += [Piece(" " * (gap > 0.08 * word.size or gap < -word.size), style), *word.pieces]
                phrase.right, phrase.size = max(word.right, phrase.right), max(word.size, phrase.size)
                continue
            if phrase:
                phrase.pieces = _merged(phrase.pieces)
                yield phrase
            phrase, word.first_word = word, word.right - word.left
        if phrase:
            phrase.pieces = _merged(phrase.pieces)
            yield phrase


def _merged(pieces: list[Piece]) -> list[Piece]:
    same = all(piece.style == pieces[0].style for piece in pieces)
    return [Piece("".join([piece.text for piece in pieces]), pieces[0].style)] if same else pieces
