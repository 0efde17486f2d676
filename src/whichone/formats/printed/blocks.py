"""The fixed words of our printed layout, and the paragraphs that are read from it."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

LAYOUT = "whichone layout 1"  # Files carry this, so that a later layout can be told from this one.
NAME_LINE = f"Name: {'_' * 30}   Class: {'_' * 10}   Date: {'_' * 12}"
KEY_SUBTITLE = "Answer key"
NO_PASSAGE = "General questions"
KEY_DASH = " –"  # Between a key's letter and its option.
NO_KEY = "No key"
UNUSABLE_KEY = "No usable key: it is written as "

Role = Literal["title", "subtitle", "text", "heading", "passage", "question", "option", "note"]


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph at a `place` in the file. `label` is a question's number or an option's letter."""

    role: Role
    text: str
    label: str = ""
    bold: tuple[str, ...] = ()
    place: str = ""

    @property
    def lines(self) -> list[str]:
        return self.text.split("\n")


class Gatherer:
    """Collects the blocks of a file that is being read, line by line."""

    def __init__(self) -> None:
        self._begun: list[tuple[Block, list[str]]] = []

    @property
    def role(self) -> Role | None:
        """The last block's role."""
        return self._begun[-1][0].role if self._begun else None

    def begin(self, role: Role, line: str, place: str, label: str = "") -> None:
        self._begun.append((Block(role, "", label, place=place), [line]))

    def extend(self, *lines: str) -> None:
        self._begun[-1][1].extend(lines)

    def add_bold(self, parts: Iterable[str]) -> None:
        block, lines = self._begun[-1]
        if bold := tuple(parts):
            self._begun[-1] = replace(block, bold=block.bold + bold), lines

    def blocks(self) -> list[Block]:
        return [replace(block, text="\n".join(map(str.rstrip, lines))) for block, lines in self._begun]
