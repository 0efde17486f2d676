"""The record of what a written file lacks."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain
from operator import attrgetter

from whichone.core.schema import Passage, Question
from whichone.formats.summary import counted, excerpt, log, some

KEYS = "keys"
UNUSABLE_KEYS = "keys that name no single option"
IDS = "ids"
LEVELS = "levels"
NAMES = "question names"
EMPHASIS = "bold, italics and underlining"
FURTHER_FIELDS = "further fields"
TASKS = "the paper's headings, directions and questions of other types"
TABLES = "the grids of tables"
LINE_NUMBERS = "line numbers"
OF_A_PAPER = (TASKS, TABLES, LINE_NUMBERS)  # Only banks and printed exams hold these.
_SPANS = {"bold": EMPHASIS, "italic": EMPHASIS, "underline": EMPHASIS, "table": TABLES, "line number": LINE_NUMBERS}


@dataclass
class Omissions:
    """What one call of `write` left out of the file `name`.

    `left_out` maps a kind of thing, such as "feedback", to the places of the passages and questions that had it.
    `warnings` is what else the user should know about the file. `title` is the exam's, for a format that holds one.
    """

    name: str
    title: str = ""
    left_out: dict[str, list[str]] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)

    def add(self, what: str, place: str) -> None:
        self.left_out.setdefault(what, []).append(place)

    def warn(self, text: str) -> None:
        self.warnings.append(text)

    def add_for_bank(self, bank: Sequence[Passage], restores: Collection[str], lacks: Collection[str]) -> None:
        """Add what the bank holds, and a format with these `restores` and `lacks` does not."""
        for passage in bank:
            owners: list[Passage | Question] = [passage, *passage.questions]
            for owner in owners if lacks else filter(attrgetter("original"), owners):
                for what in _lost(owner, restores, lacks):
                    self.add(what, place_of(owner))

    def notices(self) -> list[str]:
        lost = [
            f"left out: {what} ({counted(len(places), 'place')}: {some(places, 2, '; ')})"
            for what, places in self.left_out.items()
        ]
        return [f"{self.name}: {text}" for text in lost + self.warnings]

    def log(self) -> None:
        for notice in self.notices():
            log.warning("%s", notice)


def place_of(owner: Passage | Question) -> str:
    if isinstance(owner, Passage):
        is_named_by_question = owner.questions and not owner.text
        return place_of(owner.questions[0]) if is_named_by_question else f"the passage {excerpt(owner.text, 30)}"
    return owner.source or f"the question {excerpt(owner.text, 30)}"


def _lost(owner: Passage | Question, restores: Collection[str], lacks: Collection[str]) -> Iterator[str]:
    if owner.original and owner.original.format not in restores:
        yield from owner.original.features
    if isinstance(owner, Passage):
        parts = {IDS: owner.id, LEVELS: owner.level}
    else:
        parts = {IDS: owner.id, KEYS: owner.key, UNUSABLE_KEYS: owner.key_as_written}
        parts[NAMES] = owner.label if owner.label and not owner.label[0].isdecimal() else None
        parts[EMPHASIS] = next(iter(owner.emphasised), None)
    for span in chain(owner.layout.spans, *owner.layout.option_spans.values()):
        parts[_SPANS.get(span.kind, "")] = span.kind
    parts[TASKS] = next((block.text for block in (*owner.layout.before, *owner.layout.after)), None)
    yield from (part for part, value in parts.items() if value is not None and part in lacks)
    if FURTHER_FIELDS in lacks:
        yield from (f"the field {excerpt(name)}" for name in owner.extra)
