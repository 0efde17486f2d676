"""A printed document, whichever kind of file will hold it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise

from whichone.formats.printed.blocks import Role

PAPERS = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}  # In millimetres.
STAND_IN = "□"  # For a character that cannot be shown.

_DEFAULT_TITLE = "Reading Comprehension"
_FIRST_TO_LAST_WORD = re.compile(r"[^\W_](?:.*[^\W_])?")  # Markdown's bold cannot begin or end at punctuation.
_LINE_END = re.compile(r"\r\n|[\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_NO_TEXT = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph. Options and notes belong to the question above them, and stay on its page.

    `label` is a question's number or an option's letter, without its full stop. `bold` has the parts of a question's
    text that are set in bold.
    """

    role: Role
    text: str
    label: str = ""
    bold: tuple[str, ...] = ()

    @property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    def pieces(self) -> list[list[str]]:
        """Each line in pieces that are plain and bold by turns. A bold part is where it first stands as whole words."""
        lines = self.lines
        spans: list[list[tuple[int, int]]] = [[] for _ in lines]
        for part in (match[0] for text in self.bold for match in _FIRST_TO_LAST_WORD.finditer(text)):
            pattern = re.compile(rf"(?<!\w){re.escape(part)}(?!\w)")
            places = ((row, match.span()) for row, line in enumerate(lines) for match in pattern.finditer(line))
            for row, (start, end) in places:
                if all(end < other_start or other_end < start for other_start, other_end in spans[row]):
                    spans[row].append((start, end))
                    break
        return [
            [line[start:end] for start, end in pairwise([0, *chain(*sorted(found)), len(line)])]
            for line, found in zip(lines, spans, strict=True)
        ]


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    body: Sequence[Block]
    paper: str = "a4"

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
        """Each block that stands by itself, with the options or notes under it."""
        unit: list[Block] = []
        for block in self.blocks:
            if unit and block.role not in ("option", "note"):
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

    def above(self, body: Iterable[Block]) -> Document:
        return Document(one_line(self.title or "") or _DEFAULT_TITLE, self.subtitle, list(body), self.paper)


def tidied(text: str) -> str:
    """A text without the white space that paper cannot show: at its ends, at a line's end, or as more blank lines."""
    lines = _LINE_END.sub("\n", text).strip().split("\n")
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in lines))


def one_line(text: str) -> str:
    return " ".join(text.split())


def control_characters(text: str) -> set[str]:
    """The characters that no document can hold."""
    return set(_NO_TEXT.findall(text))
