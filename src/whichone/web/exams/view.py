"""Choosing the part of an exam that the page shows. A large bank is shown a page at a time."""

from __future__ import annotations

import bisect
import itertools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel

from whichone.formats.drafts import QuestionDraft
from whichone.printing.numbering import own_number, printed_numbers
from whichone.web.exams.open_exam import Snapshot
from whichone.web.exams.records import Section
from whichone.web.exams.review import Card, Remark

QUESTIONS_A_PAGE = 40

Show = Literal["all", "flagged", "must-fix", "changed"]
FILTERS: dict[Show, tuple[str, Callable[[Card], bool]]] = {
    "all": ("All", lambda card: True),
    "flagged": ("To look at", lambda card: card.severity is not None),
    "must-fix": ("Must fix", lambda card: card.severity == "must-fix"),
    "changed": ("Changed", lambda card: card.changed),
}


class Wanted(BaseModel):
    """`start` is the row at which the page begins, unless that would leave out the record `at`.

    `keep` holds the questions on show, so that one does not vanish from "To look at" as it is mended. `whole` asks for
    long lists of notices in full. `stamp` is that of the view that the page has.
    """

    show: Show = "all"
    find: str = ""
    start: int = 0
    at: str = ""
    keep: list[str] = []
    whole: bool = False
    stamp: str = ""


@dataclass(frozen=True)
class Row:
    """A question, or a passage that has none."""

    section: str
    card: Card | None


@dataclass(frozen=True)
class Block:
    """A passage, and those of its questions that are on this page."""

    id: str
    number: int
    section: Section
    cards: list[Card]


@dataclass(frozen=True)
class Page:
    """`start`, `previous` and `next` are rows to begin a page at. `first` and `last` count among the `matching`."""

    blocks: list[Block]
    start: int
    previous: int | None
    next: int | None
    first: int
    last: int
    matching: int

    @property
    def cards(self) -> list[Card]:
        return [card for block in self.blocks for card in block.cards]


def page_of(exam: Snapshot, wanted: Wanted) -> Page:
    records, cards = exam.records, {card.id: card for card in exam.review.cards}
    numbers = {id: number for number, id in enumerate(records.outline.sections, 1)}
    rows = [Row(id, cards.get(item)) for id in numbers for item in records.section(id).items or [""]]
    fits = _filter(exam, wanted)
    places = [place for place, row in enumerate(rows) if fits(row)]

    first = bisect.bisect_left(places, wanted.start)
    if first == len(places):
        first = max(len(places) - QUESTIONS_A_PAGE, 0)
    target = next((n for n, place in enumerate(places) if wanted.at in _ids(rows[place])), first)
    if not first <= target < first + QUESTIONS_A_PAGE:
        first = target - target % QUESTIONS_A_PAGE
    last = min(first + QUESTIONS_A_PAGE, len(places))

    blocks = [
        Block(id, numbers[id], records.section(id), [row.card for row in run if row.card])
        for id, run in itertools.groupby((rows[place] for place in places[first:last]), lambda row: row.section)
    ]
    earlier = first - QUESTIONS_A_PAGE
    return Page(
        blocks,
        start=places[first] if first else 0,
        previous=None if not first else places[earlier] if earlier > 0 else 0,
        next=places[last] if last < len(places) else None,
        first=first + 1,
        last=last,
        matching=len(places),
    )


def _ids(row: Row) -> tuple[str, ...]:
    return (row.section, row.card.id) if row.card else (row.section,)


def _filter(exam: Snapshot, wanted: Wanted) -> Callable[[Row], bool]:
    """A number finds the question that has it. Other words are looked for in passages, questions and options."""
    words, kept, passes = wanted.find.strip().casefold(), {*wanted.keep, wanted.at}, FILTERS[wanted.show][1]
    sections = exam.records.outline.sections
    in_passage = {id for id in sections if words in exam.records.section(id).passage.text.casefold()}

    def holds_the_words(row: Row, card: Card) -> bool:
        if words.isdecimal() and len(words) <= len(str(len(exam.review.cards))):
            return re.search(rf"\b{words}\b", card.name.partition(" of passage")[0]) is not None
        texts = (card.name, card.item.question.text, *card.item.question.options)
        return row.section in in_passage or any(words in text.casefold() for text in texts)

    def fits(row: Row) -> bool:
        if row.card is None:
            return row.section in kept or (wanted.show == "all" and row.section in in_passage)
        return row.card.id in kept or (passes(row.card) and holds_the_words(row, row.card))

    return fits


def renumbered(exam: Snapshot, cards: Sequence[Card]) -> dict[str, int]:
    """The number that each of these questions will be printed under, where the teacher may expect another."""
    numbers = printed_numbers(exam.records.bank)
    return {
        card.id: numbers[card.index]
        for card in cards
        for asked in [card.item.question]
        if own_number(asked) != numbers[card.index] and (own_number(asked) or (asked.label and card.as_read is None))
    }


def as_a_question(remark: Remark, cards: Sequence[Card]) -> dict[str, object]:
    """A start for the editor from a skipped item: its lines, and the question that stood before it in the file."""
    stem, *lines = [line.strip() for line in remark.text.splitlines() if line.strip()] or [""]
    draft = QuestionDraft(stem, lines, "").tidy()
    place = _position(remark.finding.source)
    earlier = [card for card in cards if card.item.question.source and _position(card.item.question.source) < place]
    after = earlier[-1] if earlier else cards[0]
    options = draft.options + [""] * (2 - len(draft.options))
    start = {"id": after.id, "after": after.name, "text": draft.text, "options": options}
    return {**start, "label": remark.finding.label, "settles": remark.marks}


def _position(place: str) -> list[str]:
    """A key that puts "row 9" before "row 10"."""
    return [part.zfill(12) if part.isdecimal() else part for part in re.split(r"(\d+)", place)]
