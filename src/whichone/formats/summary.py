"""The record of what was read, and of what was not."""

from __future__ import annotations

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from whichone.core.schema import Passage

log = logging.getLogger("whichone.formats")

MANY = 5  # What is said of so many questions is said once.
# Why an item with a list was skipped, where it was not meant as a multiple-choice question.
HAS_PARTS = "has parts to answer, and no options to choose from"
IS_AN_EXAMPLE, IS_MATCHING, IS_A_DIALOGUE = "is a worked example", "is a matching question", "is a dialogue to complete"
OTHER_TASKS = (HAS_PARTS, IS_AN_EXAMPLE, IS_MATCHING, IS_A_DIALOGUE)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def excerpt(text: str, length: int = 50) -> str:
    """The start of a text, quoted on one line for a message."""
    words = " ".join(text[: length * 4].split())
    words = "".join(character if character.isprintable() else "?" for character in words)
    return f'"{words}"' if len(words) <= length else f'"{words[:length].rstrip()}..."'


def some(names: list[str], most: int = 8, separator: str = ", ") -> str:
    """A list for a message, which gives a count in place of a long tail."""
    return separator.join(names[:most]) + (f" and {len(names) - most:,} more" if len(names) > most else "")


@dataclass(frozen=True)
class Notice:
    """Something to say about a place in a file.

    `text` is the file's text that it concerns, in full. `question` counts through all of the bank's questions from 0,
    and is None where the notice is about none of them. `label` is the printed number or name of the question that it
    is about, also if that was skipped. `row` is as in `Question`.
    """

    place: str
    reason: str
    text: str = ""
    question: int | None = None
    label: str | None = None
    row: int | None = None

    def __str__(self) -> str:
        return f"{self.place}: {self.reason}"


@dataclass(frozen=True, kw_only=True)
class SkippedQuestion(Notice):
    """A question that the bank lacks, with what is needed to put it back.

    `passage` is `schema.digest` of its passage's text, and `first` says that the bank has no question of that passage
    before it. `key` is a letter if it can be read as one, and otherwise as it was written.
    """

    stem: str = ""
    options: Sequence[str] = ()
    key: str | None = None
    passage: str = ""
    first: bool = False


def _said_once(warnings: Sequence[Notice]) -> Iterator[str]:
    """A line for each warning, but one line for what is said of many questions."""
    shared = defaultdict[str, list[Notice]](list)
    for each in warnings:
        shared[each.reason] += [each] * (each.question is not None)
    for each in warnings:
        if each.question is None or len(shared[each.reason]) < MANY:
            yield str(each)
        elif each is shared[each.reason][0]:
            others = shared[each.reason][1:]
            labels = [other.label for other in others if other.label]
            whose = f"questions {some(labels)}" if len(labels) == len(others) else f"{len(others):,} more questions"
            yield f"{each} (the same for {whose})"


@dataclass
class Summary:
    """What one call of `read` found.

    `facts` maps a topic (format, encoding, columns, keys, ...) to what was settled for it; a folder can have several
    values for one topic. `skipped` is what the bank lacks, and `warnings` is what it holds but deserves a look.
    `left_out` is the text that belongs to no question: titles, headings and instructions. `changed_keys`
    names each key that a key file replaced by another. `title` is the heading at the top of the first file.
    """

    name: str
    passages: int = 0
    questions: int = 0
    with_keys: int = 0
    facts: dict[str, list[str]] = field(default_factory=dict)
    skipped: list[Notice] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    left_out: list[Notice] = field(default_factory=list)
    changed_keys: list[Notice] = field(default_factory=list)
    title: str = ""

    def note(self, topic: str, value: str) -> None:
        values = self.facts.setdefault(topic, [])
        if value not in values[-50:]:
            values.append(value)

    def absorb(self, other: Summary) -> None:
        for topic, values in other.facts.items():
            for value in values:
                self.note(topic, value)
        self.title = self.title or other.title
        self.skipped += other.skipped
        self.warnings += other.warnings
        self.left_out += other.left_out
        self.changed_keys += other.changed_keys

    def count(self, bank: Sequence[Passage]) -> None:
        """Count what was read, and give each notice the index of the question that stands at its place."""
        questions = [question for passage in bank for question in passage.questions]
        self.passages, self.questions = len(bank), len(questions)
        self.with_keys = sum(question.key is not None for question in questions)
        indices = {question.source: index for index, question in reversed(list(enumerate(questions)))}
        owners: dict[tuple[str, str], list[int]] = {}  # Questions with no numbers may share a place, such as a page.
        for at, question in reversed(list(enumerate(questions))):
            for reason in question.notices:
                owners.setdefault((question.source, reason), []).append(at)
        for notices in (self.warnings, self.changed_keys):
            for position, notice in enumerate(notices):
                own = owners.get((notice.place, notice.reason))
                if (index := own.pop() if own else indices.get(notice.place)) is not None:
                    question = questions[index]
                    notices[position] = replace(notice, question=index, label=question.label, row=question.row)

    def __str__(self) -> str:
        keys = {0: "no keys", self.questions: "all with keys"}.get(self.with_keys, f"{self.with_keys:,} with keys")
        counts = f"{counted(self.passages, 'passage')}, {counted(self.questions, 'question')} ({keys})"
        skipped = f", {len(self.skipped):,} skipped" if self.skipped else ""
        topics = sorted(self.facts, key=lambda topic: (topic != "format", topic != "encoding"))
        facts = "; ".join(f"{topic}: {some(self.facts[topic])}" for topic in topics)
        return f"Read {self.name}: {counts}{skipped}\n  {facts}"

    def notices(self) -> list[str]:
        skipped = [f"{notice.place}: skipped: {notice.reason}" for notice in self.skipped]
        return [*skipped, *_said_once(self.warnings), *map(str, self.changed_keys)]

    def log(self) -> None:
        log.info("%s", self)
        for notice in self.notices():
            log.warning("%s", notice)


class ReadBank(list[Passage]):
    """The passages that `read` returns, with its `summary`."""

    def __init__(self, passages: Iterable[Passage], summary: Summary | None = None) -> None:
        super().__init__(passages)
        self.summary = summary or Summary("the bank")  # `dataclasses.asdict` copies a list by its passages alone.
