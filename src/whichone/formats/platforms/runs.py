"""Cutting a file's items into runs: some descriptions, and the questions that follow them."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from whichone.formats import prose
from whichone.formats.drafts import Collector
from whichone.formats.platforms import notes
from whichone.formats.platforms.items import ItemKind, QuizItem
from whichone.formats.summary import Notice, excerpt

ASIDE_WORDS = 15  # After a passage, a shorter description is no new passage.


@dataclass(eq=False)
class Run:
    """`opener` is the item at which it begins. `details` is None unless our own comment began it."""

    opener: QuizItem
    descriptions: list[QuizItem] = field(default_factory=list)
    questions: list[QuizItem] = field(default_factory=list)
    asked: list[QuizItem] = field(default_factory=list)  # With the questions of other types, which a range counts too.
    details: notes.Details | None = None
    stimulus: QuizItem | None = None  # A description that only links lead to.
    in_stems: bool = False
    closed: bool = False  # Whether it has had a question of any type.


def is_titled_passage(description: QuizItem) -> bool:
    return prose.after_passage_heading(description.content.name.strip()) is not None


def is_aside(description: QuizItem, passage: list[QuizItem], most_words: int) -> bool:
    """Whether a description is too short to be a passage, beside the one before it."""
    short = min(most_words, sum(prose.word_count(each.text) for each in passage))
    return prose.word_count(description.text) < short and not is_titled_passage(description)


def report_aside(description: QuizItem, collector: Collector) -> None:
    reason = f"{excerpt(description.text)} is read as an instruction, and the passage above stays"
    collector.warn(description.place, reason, text=description.text)


class Runs:
    """`all` has the runs in order, and `question_details` what our own comments say about questions."""

    def __init__(self, items: Iterable[QuizItem], collector: Collector) -> None:
        self.collector = collector
        self.all = [Run(QuizItem(ItemKind.BOUNDARY, collector.name))]
        self.question_details: dict[QuizItem, notes.Details] = {}
        self.said_above: dict[QuizItem, list[Notice]] = {}  # The instructions just above a description or a question.
        noted: dict[str, notes.Details] = {}
        for item in items:
            for kind, details in notes.read(item, collector):
                if kind in (notes.EMPTY_PASSAGE, notes.PASSAGE_IN_STEMS):
                    self.all.append(Run(item, details=details, in_stems=kind == notes.PASSAGE_IN_STEMS))
                else:
                    noted[kind] = details
            if item.kind is not ItemKind.FILLER:
                waiting = len(collector.headings)
                self._take(item, noted)
                if len(collector.headings) == waiting > 0 and item.kind in (
                    ItemKind.DESCRIPTION,
                    ItemKind.CHOICE,
                    ItemKind.OTHER,
                ):
                    self.said_above[item], collector.headings = collector.headings, []
                noted = {}

    def _take(self, item: QuizItem, noted: dict[str, notes.Details]) -> None:
        run = self.all[-1]
        if item.kind is ItemKind.CHOICE:
            run.questions.append(item)
            if notes.QUESTION in noted:
                self.question_details[item] = noted[notes.QUESTION]
        if item.kind in (ItemKind.CHOICE, ItemKind.OTHER):
            run.closed = True
            run.asked.append(item)
        elif notes.ASIDE in noted:
            self._leave_out(item)
        elif item.kind is not ItemKind.DESCRIPTION:
            self.all.append(Run(item))
        elif notes.PASSAGE in noted:
            self.all.append(Run(item, [item], details=noted[notes.PASSAGE]))
        elif notes.MORE_PASSAGE in noted:
            run.descriptions.append(item)
        elif item.is_stimulus:
            self.all.append(Run(QuizItem(ItemKind.BOUNDARY, item.place), stimulus=item))
        else:
            self._description(item, run)

    def _description(self, item: QuizItem, run: Run) -> None:
        if prose.is_section(item.text):
            self._leave_out(item)
            if run.closed and not prose.stays_with_passage(item.text):
                self.all.append(Run(item))
        elif not item.text or ("\n" not in item.text and prose.is_instruction(item.text)):
            self._leave_out(item)
        elif not run.closed and run.details is None:
            run.descriptions.append(item)
        elif is_aside(item, run.descriptions, ASIDE_WORDS):
            report_aside(item, self.collector)
        else:
            self.all.append(Run(item, [item]))

    def _leave_out(self, item: QuizItem) -> None:
        if item.text:
            self.collector.leave_out(item.place, item.text)
