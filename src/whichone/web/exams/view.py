"""Choosing the part of an exam that the page shows. A large bank is shown a page at a time."""

from __future__ import annotations

import bisect
import heapq
import itertools
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from operator import itemgetter
from typing import Literal

from pydantic import BaseModel

from whichone.analysis.audit.checks import priority
from whichone.formats.summary import counted
from whichone.printing.numbering import own_number, printed_numbers
from whichone.report.findings import tally
from whichone.web.exams.open_exam import Snapshot
from whichone.web.exams.records import ExamState, PassageRecord
from whichone.web.exams.review import Card, Review, ShownFinding

QUESTIONS_A_PAGE = 40
MOST_RANKED = 40

Show = Literal["all", "flagged", "must-fix", "changed"]
FILTERS: dict[Show, tuple[str, Callable[[Card], bool]]] = {
    "all": ("All", lambda card: True),
    "flagged": ("To look at", lambda card: card.severity is not None),
    "must-fix": ("Must fix", lambda card: card.severity == "must-fix"),
    "changed": ("Changed", lambda card: card.changed),
}


class ViewQuery(BaseModel):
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
class Group:
    """A passage, and those of its questions that are on this page."""

    id: str
    number: int
    record: PassageRecord
    cards: list[Card]


@dataclass(frozen=True)
class Page:
    """`start`, `previous` and `next` are rows to begin a page at. `first` and `last` count among the `matching`."""

    groups: list[Group]
    general: list[ShownFinding]
    start: int
    previous: int | None
    next: int | None
    first: int
    last: int
    matching: int

    @property
    def cards(self) -> list[Card]:
        return [card for group in self.groups for card in group.cards]


def page_of(exam: Snapshot, query: ViewQuery) -> Page:
    """A row is a question, or a passage that has none."""
    records, cards = exam.records, {card.id: card for card in exam.review.cards}
    numbers = {id: number for number, id in enumerate(records.outline.passages, 1)}
    rows = [(id, cards.get(asked)) for id in numbers for asked in records.passage_record(id).questions or [""]]
    fits = _filter(exam, query)
    places = [place for place, row in enumerate(rows) if fits(*row)]

    first = bisect.bisect_left(places, query.start)
    if first == len(places):
        first = max(len(places) - QUESTIONS_A_PAGE, 0)
    target = next((n for n, place in enumerate(places) if query.at in _ids(*rows[place])), first) if query.at else first
    if not first <= target < first + QUESTIONS_A_PAGE:
        first = target - target % QUESTIONS_A_PAGE
    last = min(first + QUESTIONS_A_PAGE, len(places))

    groups = [
        Group(id, numbers[id], records.passage_record(id), [card for _, card in run if card])
        for id, run in itertools.groupby((rows[place] for place in places[first:last]), itemgetter(0))
    ]
    earlier = first - QUESTIONS_A_PAGE
    return Page(
        groups,
        [] if first or query.find else _general(exam.review, query.show),
        start=places[first] if first else 0,
        previous=None if not first else places[earlier] if earlier > 0 else 0,
        next=places[last] if last < len(places) else None,
        first=first + 1,
        last=last,
        matching=len(places),
    )


def _ids(passage_id: str, card: Card | None) -> tuple[str, ...]:
    return (passage_id, card.id) if card else (passage_id,)


def _filter(exam: Snapshot, query: ViewQuery) -> Callable[[str, Card | None], bool]:
    """A number finds the question that has it. Other words are looked for in passages, questions and options."""
    words, kept, passes = query.find.strip().casefold(), {*query.keep, query.at}, FILTERS[query.show][1]
    passages = exam.records.outline.passages
    in_passage = {
        id for id in passages if not words or words in exam.records.passage_record(id).passage.text.casefold()
    }

    def holds_the_words(passage_id: str, card: Card) -> bool:
        if words.isdecimal() and len(words) <= len(str(len(exam.review.cards))):
            return re.search(rf"\b{words}\b", card.name.partition(" of passage")[0]) is not None
        texts = (card.name, card.record.question.text, *card.record.question.options)
        return passage_id in in_passage or any(words in text.casefold() for text in texts)

    def fits(passage_id: str, card: Card | None) -> bool:
        if card is None:
            return passage_id in kept or (query.show == "all" and passage_id in in_passage)
        return card.id in kept or (passes(card) and (not words or holds_the_words(passage_id, card)))

    return fits


def renumbered(exam: Snapshot, as_read: ExamState, cards: Sequence[Card]) -> dict[str, int]:
    """The number that each of these questions will be printed under, where the teacher may expect another."""
    if not any(card.record.question.label for card in cards):
        return {}
    numbers = dict(zip(exam.records.passage_ids, printed_numbers(exam.records.bank, as_read.bank), strict=True))
    return {
        card.id: numbers[card.id]
        for card in cards
        for asked in [card.record.question]
        if own_number(asked) != numbers[card.id] and (own_number(asked) or (asked.label and card.as_read is None))
    }


@dataclass(frozen=True)
class Reason:
    """A finding, and all the questions that have the very same one, such as those of a section without a passage."""

    shown: ShownFinding
    cards: list[Card]


@dataclass(frozen=True)
class Overview:
    """The whole exam in figures. `ranked` holds what is most worth a look, the likeliest fault first."""

    tally: str
    filters: list[tuple[Show, str, int]]
    ranked: list[Reason]
    keyless: int
    proposed: int
    may_be_proposed: int
    must_fix: int
    unanswered: int
    old_explanations: list[str]


def overview(review: Review) -> Overview:
    cards = review.cards
    flagged = [(index, card) for index, card in enumerate(cards) if card.severity]
    kept = sum(bool(each.kept_as) for each in review.general if each.severity)
    serious = [each.finding for each in review.general if each.severity and not each.kept_as]
    serious += [replace(each.finding, index=index) for index, card in flagged for each in card.counted]
    reasons: dict[object, Reason] = {}
    for _, card in flagged:
        if shown := card.reason:
            is_its_own = shown.finding.options or shown.finding.answer
            reasons.setdefault(card.id if is_its_own else shown.finding.message, Reason(shown, [])).cards.append(card)
    keyless = [card for card in cards if card.record.lacks_key]
    return Overview(
        tally(serious, len(cards)) + f" The exam also has {counted(kept, 'item')} kept as text." * bool(kept),
        [
            (show, name, sum(map(fits, cards)) + (len(_general(review, show)) if show != "all" else 0))
            for show, (name, fits) in FILTERS.items()
        ],
        heapq.nsmallest(MOST_RANKED, reasons.values(), key=lambda reason: priority(reason.shown.finding)),
        keyless=sum(not card.proposed for card in keyless),
        proposed=sum(bool(card.proposed) for card in keyless),
        may_be_proposed=sum(card.may_be_proposed for card in keyless),
        must_fix=sum(card.severity == "must-fix" for _, card in flagged),
        unanswered=sum(bool(card.verdict and card.verdict.is_unanswered) for card in cards),
        old_explanations=[card.name for card in cards if card.earlier_key and not card.explanation_still_holds],
    )


def _general(review: Review, show: Show) -> list[ShownFinding]:
    """The findings about the whole exam that belong under a filter."""
    wanted = {"flagged": ("must-fix", "look-at"), "must-fix": ("must-fix",)}.get(show, ())
    return [each for each in review.general if show == "all" or each.severity in wanted]
