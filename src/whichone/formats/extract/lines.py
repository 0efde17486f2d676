"""The lines that every kind of document becomes."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple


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
    """A line of text, or a paragraph, as the document's reader sees it.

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
