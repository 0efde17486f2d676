"""A Moodle XML or GIFT file, cut so that its pieces make up its text again."""

from __future__ import annotations

import codecs
from bisect import bisect_right
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from whichone.formats.platforms.content import Content
from whichone.formats.platforms.items import ItemKind, QuizItem
from whichone.formats.platforms.revising import Revision
from whichone.formats.source import Source

BYTE_ORDER_MARK = "\ufeff"
Span = tuple[int, int]


@dataclass(frozen=True)
class Document:
    head: str
    items: list[QuizItem]
    tail: str

    def item_at(self, offset: int) -> QuizItem:
        return self.items[bisect_right(self.items, offset, key=lambda item: item.offset) - 1]


@dataclass(frozen=True)
class Dialect:
    """How one of the two formats spells things. New text ends its lines with a line feed."""

    name: str
    holds: Collection[str]
    empty: Document
    parse: Callable[[str, str], Document]  # From the file's text and name.
    category: Callable[[str], str]
    description: Callable[[Content], str]
    question: Callable[[Content], str]
    comment: Callable[[str], str]
    revise: Callable[[str, Revision], str]  # From an item's source.
    without_notes: Callable[[str], str]
    separator: Callable[[str], str]  # What must follow an item's source, if a new neighbour comes next.


def exact_text(source: Source) -> str:
    """A file's text with its own line ends, and its byte-order mark if it is in UTF-8."""
    return (BYTE_ORDER_MARK if source.data.startswith(codecs.BOM_UTF8) else "") + source.stream(newline="").read()


def assemble(head: str, items: list[QuizItem], tail: str) -> Document:
    """Tell each item where it stands, and in which category."""
    category, offset = "", len(head)
    for item in items:
        item.offset, offset = offset, offset + len(item.source)
        if item.kind is ItemKind.CATEGORY:
            category = item.content.category
        elif category:
            item.content = replace(item.content, category=category)
    return Document(head, items, tail)


def spliced(text: str, changes: Iterable[tuple[Span, str]]) -> str:
    """The text with each span replaced."""
    parts, done = [], 0
    for (start, end), new in sorted(changes, key=lambda change: change[0]):
        parts += [text[done:start], new]
        done = end
    return "".join([*parts, text[done:]])


def refill(text: str, slots: Sequence[Span], fillings: Sequence[str]) -> list[tuple[Span, str]]:
    """The changes that put options where the old ones stood. Further ones are laid out as the last one is."""
    changes = list(zip(slots, fillings, strict=False))
    for (_, before), (start, end) in zip(slots[len(fillings) - 1 :], slots[len(fillings) :], strict=False):
        changes.append(((before if text[before:start].isspace() else start, end), ""))
    start, end = slots[-1]
    gap = text[len(text[:start].rstrip()) : start]
    if "\n" in gap:
        gap = ("\r\n" if "\r\n" in gap else "\n") + gap.rpartition("\n")[2]
    return [*changes, ((end, end), "".join(gap + filling for filling in fillings[len(slots) :]))]
