"""The bank as the checks see it, and what they say of it."""

from __future__ import annotations

import functools
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from whichone.core import banks, cloze
from whichone.core.schema import LETTERS, Evidence, Passage, Question
from whichone.formats.summary import Summary
from whichone.printing.numbering import blocks_around


@dataclass(frozen=True)
class Entry:
    """A question in its place. `name` is what its author would call it, such as "Question 22"."""

    index: int
    passage: str
    question: Question
    name: str

    @property
    def lacks_its_gap(self) -> bool:
        """Whether it is a cloze question whose gap is not in its passage, so that there is nothing to ask."""
        return bool(self.question.gap) and not self.question.text.strip()

    @property
    def options(self) -> dict[str, str]:
        """Each option by its letter."""
        return dict(zip(LETTERS, self.question.options, strict=False))

    @property
    def distractors(self) -> dict[str, str]:
        """The options other than the key."""
        return {letter: option for letter, option in self.options.items() if letter != self.question.key}


@dataclass(frozen=True)
class Exam:
    """A bank, with the record of how it was read if there is one."""

    bank: Sequence[Passage]
    summary: Summary | None = None

    @functools.cached_property
    def entries(self) -> list[Entry]:
        return entries(self.bank)

    @functools.cached_property
    def other_questions(self) -> dict[str, list[str]]:
        return other_questions(self.bank)


def other_questions(bank: Sequence[Passage]) -> dict[str, list[str]]:
    """The texts of a paper's questions of other types, by their printed numbers."""
    texts: dict[str, list[str]] = {}
    for block in blocks_around(bank):
        if block.kind == "other question":
            texts.setdefault(block.label, []).append(block.text)
    return texts


@dataclass(frozen=True, kw_only=True)
class Fault:
    """What a check found. The table of checks makes a `Finding` of it, whose docstring explains the fields."""

    message: str
    entry: Entry | None = None
    source: str = ""  # This and the next two are for a fault with no entry.
    label: str | None = None
    row: int | None = None
    chance: float | None = None
    score: float = 1.0
    flagged: bool = True
    is_advice: bool = False  # Whatever its check's severity.
    is_a_doubt: bool = False  # Whether it is only to look at, though its check finds what must be fixed.
    remedy: str = ""  # In place of its check's.
    options: Iterable[str] = ()
    evidence: Evidence | None = None
    answer: str | None = None
    confidence: float | None = None
    suggested_key: str | None = None


def entries(bank: Sequence[Passage]) -> list[Entry]:
    """Where a paper's numbers start again with each passage, the names say which passage."""
    uses = Counter(question.label for passage in bank for question in passage.questions)
    found: list[Entry] = []
    for number, passage in enumerate(bank, 1):
        for question in _with_gap_sentences(passage):
            name = name_of(question.label or str(len(found) + 1))
            if question.label and uses[question.label] > 1 and len(bank) > 1:
                name += f" of passage {number}"
            found.append(Entry(len(found), passage.text, question, name))
    return found


def _with_gap_sentences(passage: Passage) -> Sequence[Question]:
    """A cloze question that has no text yet gets the sentence of its gap."""
    if not (bare := {each.gap for each in passage.questions if each.gap and not each.text.strip()}):
        return passage.questions
    gaps = cloze.find_gaps(passage.text, {each.gap for each in passage.questions if each.gap})
    sentences = cloze.gap_sentences(passage.text, gaps)
    return [
        replace(each, text=sentences.get(each.gap, "")) if each.gap and each.gap in bare else each
        for each in passage.questions
    ]


def name_of(label: str) -> str:
    """A printed number such as "22" or "3b" needs a noun before it. A name from a learning platform does not."""
    return f"Question {label}" if re.fullmatch(r"\d[\w.()-]{0,7}|[IVXivx]+", label) else label


def passages(asked: Sequence[Entry]) -> list[Passage]:
    """Entries as a bank again, for a model to read."""
    return banks.grouped((entry.passage, entry.question) for entry in asked)
