"""A printed document, whichever kind of file will hold it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from whichone.core.layout import Span

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}  # In millimetres.
STAND_IN = "□"  # For a character that cannot be shown.
TAGS = {"bold": "b", "italic": "i", "underline": "u"}

# A "line" goes on with the passage above it. A "table" has a line for each row, and a tab between its cells.
Role = Literal[
    "title", "subtitle", "text", "direction", "heading", "passage", "line", "table", "question", "option", "note"
]

_DEFAULT_TITLE = "Reading Comprehension"
_LINE_END = re.compile(r"\r\n|[\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_NO_TEXT = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Piece(NamedTuple):
    """A stretch of one line, and those of "bold", "italic" and "underline" that it is set in."""

    text: str
    styles: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph. Options and notes belong to the question above them, and stay on its page.

    `label` is a question's number or an option's letter, without its full stop, or the number of a passage's line.
    """

    role: Role
    text: str
    label: str = ""
    spans: tuple[Span, ...] = ()
    is_apart: bool = False  # Whether a table belongs to no question.

    @property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def _pieces(self, start: int, end: int) -> list[Piece]:
        spans = [span for span in self.spans if span.start < end and span.end > start]
        cuts = {start, end, *(cut for span in spans for cut in (span.start, span.end) if start < cut < end)}
        return [
            Piece(self.text[left:right], tuple(sorted({span.kind for span in spans if span.start <= left < span.end})))
            for left, right in pairwise(sorted(cuts))
        ]

    def pieces(self) -> list[list[Piece]]:
        """Each line's pieces."""
        starts = accumulate((len(line) + 1 for line in self.lines), initial=0)
        return [self._pieces(start, end - 1) for start, end in pairwise(starts)]

    def cells(self) -> list[list[list[Piece]]]:
        """A table's pieces by row and column. Every row is as long as the longest."""
        rows = [line.split("\t") for line in self.lines]
        starts = pairwise(accumulate((len(cell) + 1 for row in rows for cell in row), initial=0))
        made = [[self._pieces(start, end - 1) for _, (start, end) in zip(row, starts, strict=False)] for row in rows]
        return [row + [[]] * (max(map(len, rows)) - len(row)) for row in made]


def stretch(role: Role, text: str, spans: Sequence[Span], start: int, end: int) -> Block:
    """A part of a text, tidied, with its spans."""
    part = text[start:end]
    shown = part.strip("\n") if role == "table" else tidied(part)
    if not (own := [span for span in spans if span.start < end and span.end > start]):
        return Block(role, shown)
    # Tidying changes only white space, so the n-th other character is the same one before and after.
    counts = list(accumulate((not character.isspace() for character in part), initial=0))
    places = [place for place, character in enumerate(shown) if not character.isspace()]
    ranks = ((span, counts[max(span.start - start, 0)], counts[min(span.end, end) - start]) for span in own)
    moved = (
        replace(span, start=places[first], end=places[last - 1] + 1) for span, first, last in ranks if first < last
    )
    return Block(role, shown, spans=tuple(moved))


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    body: Sequence[Block]
    paper: str = "a4"
    layout: int = 1

    @property
    def mark(self) -> str:
        """Files carry this, so that whichone can tell how to read them back."""
        return f"whichone layout {self.layout}"

    @property
    def blocks(self) -> list[Block]:
        head = [Block("title", self.title), Block("subtitle", self.subtitle)]
        return [*(block for block in head if block.text), *self.body]

    @property
    def running_title(self) -> str:
        """What stands at the foot of every page, so that loose sheets of two versions can be told apart."""
        title = self.title if len(self.title) <= 60 else f"{self.title[:59]}…"
        return " · ".join(filter(None, [title, self.subtitle]))

    def units(self) -> Iterator[tuple[Block, list[Block]]]:
        """Each block that stands by itself, with the options, notes or tables under it."""
        unit: list[Block] = []
        for block in self.blocks:
            if unit and (unit[0].role != "question" or block.is_apart or block.role not in ("option", "note", "table")):
                yield unit[0], unit[1:]
                unit = []
            unit.append(block)
        yield unit[0], unit[1:]


@dataclass(frozen=True)
class Cover:
    """What a document has besides its body."""

    title: str | None = None
    subtitle: str = ""
    paper: str = "a4"
    instructions: str = ""

    def above(self, body: Iterable[Block], layout: int = 1) -> Document:
        return Document(one_line(self.title or "") or _DEFAULT_TITLE, self.subtitle, list(body), self.paper, layout)


def tidied(text: str) -> str:
    """A text without the white space that paper cannot show: at its ends, at a line's end, or as more blank lines."""
    lines = _LINE_END.sub("\n", text).strip().split("\n")
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in lines))


def one_line(text: str) -> str:
    return " ".join(text.split())


def control_characters(text: str) -> set[str]:
    """The characters that no document can hold."""
    return set(_NO_TEXT.findall(text))
