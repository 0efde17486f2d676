"""The lines that every kind of document becomes."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import Any, NamedTuple

from whichone.formats.common import emphasis
from whichone.formats.common.emphasis import Piece

_KEYCAPS = re.compile("(?m)^( *)((?:[0-9]+\ufe0f?\u20e3|\U0001f51f)+)[.)]?")
_DIGITS = {0xFE0F: "", 0x20E3: "", 0x1F51F: "10"}
_ODD_SIGNS = re.compile("[\u20e3\U0001f51f\u200b\u200e\u200f\ufeff\f\v\r\xa0\u2002-\u200a\u202f\uec02\uec03]")
_PLAIN_SPACES: dict[int, int | None] = {}
_PLAIN_SPACES |= str.maketrans("\xa0\u202f\v" + "".join(map(chr, range(0x2004, 0x200B))), " " * 10)
_PLAIN_SPACES |= str.maketrans("\u2002\u2003", "\t\t") | dict.fromkeys(map(ord, "\u200b\u200e\u200f\ufeff\f\r"))
_PLAIN_SPACES |= dict.fromkeys((0xEC02, 0xEC03))  # Google Docs puts these around a block of code.
_SENTENCE_END = re.compile(r"[.!?:。！？：][\"'”’)\]]*$")
_WIDEST_WRAP = 135
_NARROW_WRAP = 45


class Run(NamedTuple):
    """The characters `start:end` of a line, in a `style` that is a sum of the constants in `common/emphasis.py`."""

    start: int
    end: int
    style: int


class Cell(NamedTuple):
    """A place in a table. All three count from 0."""

    table: int
    row: int
    column: int


@dataclass(slots=True)
class Line:
    """A line of text, or a paragraph, as the document's reader sees it. It is never blank.

    `place` is for messages, such as "paragraph 7". Text that cannot be seen has a `hidden` line of its own, after the
    line that it was taken out of. In Word, `paragraph` is the place of the line's `w:p` among all of those in the body,
    from 0, and `offset` is where the line starts in that paragraph's visible text. The first `automatic` characters of
    `text` are a list's label, which the file does not spell out.
    """

    text: str
    place: str
    runs: Sequence[Run] = ()
    hidden: bool = False
    cell: Cell | None = None
    paragraph: int | None = None
    offset: int = 0
    automatic: int = 0
    furniture: bool = False  # A running head, a page number, or text set sideways.
    heading: bool = False  # Whether the file styles it as one.
    spaced: bool = False  # Whether a blank line or a gap stands above it.
    new_page: bool = False  # Whether the page above it was ended early.
    full: bool = False  # Whether it stopped for lack of room.
    verse: bool = False  # One of several short lines in a text that has room for longer ones.
    crowded: bool = False  # Whether scraps of text stand just above or below it, as the parts of a formula do.
    picture: bool = False  # Whether a picture stands in it or just above it.
    box: int = 0  # Which block quote or callout it lies in, counted from 1.

    @property
    def is_bold(self) -> bool:
        return sum(run.end - run.start for run in self.runs if run.style & emphasis.BOLD) > 0.7 * len(self.text.strip())

    @property
    def indent(self) -> int:
        return len(self.text[: len(self.text) - len(self.text.lstrip())].expandtabs(4))


@dataclass
class Document:
    """A file's lines. `warnings` has the place and the cause of whatever could not be made into lines."""

    lines: list[Line] = field(default_factory=list)
    warnings: list[tuple[str, str]] = field(default_factory=list)
    pending: dict[str, Any] = field(default_factory=dict)  # What the next line is to be told of what stood above it.

    def add(self, pieces: Sequence[Piece], place: str, *, label: str = "", **details: Any) -> None:
        """Add a paragraph, which line feeds may part into several lines. `label` is its automatic number."""
        offset = 0
        for text, runs in _styled_lines([piece for piece in pieces if not piece.style & emphasis.HIDDEN]):
            prefix = f"{label} " if label else ""
            if text.strip() or (label and not any(piece.text.strip() for piece in pieces)):
                runs = [Run(start + len(prefix), end + len(prefix), style) for start, end, style in runs]
                line = Line((prefix + text).rstrip(), place, runs, offset=offset, **(self.pending | details))
                line.automatic, label, self.pending = min(len(prefix), len(line.text)), "", {}
                self.lines.append(line)
            else:
                self.pending["spaced"] = True
            offset += len(text) + 1
        for is_hidden, group in groupby(pieces, lambda piece: bool(piece.style & emphasis.HIDDEN)):
            if is_hidden and (text := " ".join("".join(piece.text for piece in group).split())):
                self.lines.append(Line(text, place, hidden=True, **details))


def plain(text: str) -> str:
    """The text with ordinary spaces, and with a number that starts a line in digits where it was an emoji."""
    if not _ODD_SIGNS.search(text):
        return text
    return _KEYCAPS.sub(lambda match: f"{match[1]}{match[2].translate(_DIGITS)}.", text.translate(_PLAIN_SPACES))


def _styled_lines(pieces: Sequence[Piece]) -> Iterator[tuple[str, list[Run]]]:
    text, runs = "", list[Run]()
    for style, group in groupby(pieces, lambda piece: piece.style):
        for number, part in enumerate(plain("".join([piece.text for piece in group])).split("\n")):
            if number:
                yield text, runs
                text, runs = "", []
            if style & emphasis.UNDERLINED and (blank := _as_blank(part)):
                part = blank
            elif style and part:
                runs.append(Run(len(text), len(text) + len(part), style))
            text += part
    yield text, runs


def _as_blank(underlined: str) -> str:
    """Underlined spaces are a blank, which may hold its number or a key that was filled in."""
    if underlined.isspace() and (len(underlined) > 1 or underlined in "\t\u3000"):
        return "_____"
    is_gap = re.fullmatch(r"\s+[(（]?\d{1,3}[.)）]?\s+| {2,}[A-H] {2,}", underlined[:80])
    return f" __{underlined.strip()}__ " if is_gap else ""


def ends_sentence(text: str) -> bool:
    return bool(_SENTENCE_END.search(text[-10:]))


def is_unspaced(sign: str) -> bool:
    """Whether it is a letter of a script such as Chinese, whose lines may break in the middle of a word."""
    return sign > "\u2e80" and sign.isalpha()


def same_row(lines: Sequence[Line], one: int, other: int) -> bool:
    """Whether two lines lie in one row of a table."""
    cell, beside = lines[one].cell, lines[other].cell if other < len(lines) else None
    return bool(cell and beside and cell[:2] == beside[:2])


def mark_full_lines(lines: Sequence[Line]) -> None:
    """Find the width at which typed lines were wrapped, if they were, and mark those that reach it."""
    pairs = [(line, below) for line, below in pairwise(lines) if not below.spaced and len(line.text) < _WIDEST_WRAP]
    broken = [
        (line, below)
        for line, below in pairs
        if len(line.text) > 15 and (start := below.text.lstrip())[0].islower() and start[1:2] not in ".)"
        if not ends_sentence(line.text)
    ]
    if not broken:
        return
    width = sorted(len(line.text) for line, _ in broken)[len(broken) // 2]
    is_narrow = width < _NARROW_WRAP and any(len(line.text) > 1.25 * width for line in lines)
    # A few short lines, such as a title above "by R. Hill", do not show that far longer ones were wrapped.
    is_by_chance = is_narrow and sum(len(line.text) > 2 * width for line in lines) >= len(broken)
    for line, below in broken if is_by_chance else pairs:
        line.full = len(line.text) + len(below.text.split(maxsplit=1)[0]) + 1 > 0.92 * width
    if is_narrow:
        for (line, below), (following, _) in pairwise(broken):
            if below is following and len(line.text) < _NARROW_WRAP:
                line.verse = below.verse = True


def of_rows(rows: Iterable[tuple[str, str]]) -> Document:
    """Plain texts, each with its place."""
    document = Document()
    for place, text in rows:
        document.add([Piece(text, emphasis.PLAIN)], place)
    return document
