"""The record of an exam paper: its lines, and the role of every stretch of them."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from whichone.formats.extract.lines import Line

Role = Literal[
    "title",
    "heading",
    "direction",
    "passage",
    "number",
    "stem",
    "label",
    "option",
    "key",
    "explanation",
    "other question",
    "furniture",
    "hidden",
]
IN_A_QUESTION: frozenset[Role] = frozenset({"number", "stem", "label", "option"})
FOR_TEACHERS: frozenset[Role] = frozenset({"key", "explanation", "hidden"})


@dataclass(frozen=True, slots=True)
class Part:
    """The characters `start:end` of the line `Paper.lines[line]`, and their one role.

    `question` counts through the bank's questions from 0, `option` through that question's options, and `passage`
    through the bank's passages. A "number" is a question's printed number and a "label" is an option's, each with its
    punctuation. A "key" is the whole mark, such as "(Answer: B)", "*" or a list's entry "3. B". The heading of a list
    of keys is a "key" of no question. "furniture" is page numbers, running heads, rules and line numbers.
    """

    role: Role
    line: int
    start: int
    end: int
    question: int | None = None
    option: int | None = None
    passage: int | None = None


@dataclass
class Paper:
    """Every character of `lines` but white space lies in exactly one of `parts`, which are in reading order."""

    lines: list[Line] = field(default_factory=list)
    parts: list[Part] = field(default_factory=list)

    def text_of(self, part: Part) -> str:
        return self.lines[part.line].text[part.start : part.end]
