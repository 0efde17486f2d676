"""The records that every part of whichone shares."""

from __future__ import annotations

import hashlib
import math
import string
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from whichone.core.layout import NO_LAYOUT, Layout

LETTERS = tuple(string.ascii_uppercase)
MOST_OPTIONS = 8  # What a reader answers. A bank may hold more.
_NO_LISTS = (str, bytes, Mapping, set)


def digest(text: str, options: Sequence[str]) -> str:
    """An id for a question that depends on nothing but its words."""
    words = " ".join("\0".join([text, *sorted(options)]).split())
    return "q" + hashlib.sha256(words.encode(errors="replace")).hexdigest()[:10]


class InputError(ValueError):
    """Something that the user supplied cannot be used. The command line prints it and exits with 2."""

    def __init__(self, cause: str, remedy: str = "", place: str = "") -> None:
        super().__init__(cause, remedy, place)
        self.cause = cause
        self.remedy = remedy
        self.place = place

    def __str__(self) -> str:
        text = f"{self.place}: {self.cause}" if self.place else self.cause
        return f"{text.rstrip('.')}. {self.remedy}" if self.remedy else text


class ServerError(InputError):
    """A model's server failed. The same work may succeed later."""


@dataclass(frozen=True)
class Original:
    """What the file knew about a question or passage, so that it can go back to that format unchanged.

    `data` is plain JSON whose shape belongs to the format called `format`. `features` names what it holds that the
    bank does not, such as "feedback": those are listed as left out when the bank is written in another format.
    """

    format: str
    data: Mapping[str, Any] = field(hash=False)
    features: tuple[str, ...] = ()


@dataclass(frozen=True)
class Question:
    """One question with its options.

    `key` is the right option's letter, or None. A key that cannot be used (several keys, or one that is no option)
    is None too, and stays in `key_as_written`. `source` says where the question came from, such as
    "bank.csv, row 7". `extra` holds a file's further JSON fields, so that converting it loses none. `label` is
    what its author calls it: the number printed on the paper, or its name in a learning platform. `emphasised` has the
    parts of its text that the file set in bold, italics or underlined.

    `id` is the file's own id, if it gives one. `stable_id` is never empty: it is `id`, or else a digest of the text and
    the options, whatever their order. It outlasts `dataclasses.replace`, and is unique in a bank that was read.

    `gap` is the number of the passage's gap that a cloze question fills. Its `text` is then the gap's own sentence,
    which the paper does not print again. `notices` says what reading the paper was unsure of, and `layout` how the
    question was printed. `row` is the place, from 0, of its row or item in the table, DataFrame or list that was read.
    An explanation is the further field "explanation".
    """

    text: str
    options: Sequence[str]
    key: str | None = None
    source: str = field(default="", compare=False, kw_only=True)
    id: str | None = field(default=None, kw_only=True)
    label: str | None = field(default=None, compare=False, kw_only=True)
    emphasised: tuple[str, ...] = field(default=(), compare=False, repr=False, kw_only=True)
    stable_id: str = field(default="", compare=False, repr=False, kw_only=True)
    key_as_written: str | None = field(default=None, kw_only=True)
    extra: Mapping[str, Any] = field(default_factory=dict, kw_only=True, hash=False)
    original: Original | None = field(default=None, compare=False, repr=False, kw_only=True)
    gap: str | None = field(default=None, compare=False, repr=False, kw_only=True)
    notices: tuple[str, ...] = field(default=(), compare=False, repr=False, kw_only=True)
    layout: Layout = field(default=NO_LAYOUT, compare=False, repr=False, kw_only=True)
    row: int | None = field(default=None, compare=False, repr=False, kw_only=True)

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise InputError("the question is not text", 'Give a string; "" means no question.', self.source)
        is_list = isinstance(self.options, (list, tuple))
        if not is_list and (isinstance(self.options, _NO_LISTS) or not hasattr(self.options, "__iter__")):
            raise InputError("the options are not a list", "Give one string for each option.", self.source)
        object.__setattr__(self, "options", tuple(self.options))
        if not all(isinstance(option, str) for option in self.options):
            raise InputError("an option is not text", "Give one string for each option.", self.source)
        if not 2 <= len(self.options) <= len(LETTERS):
            count = len(self.options)
            cause = f"the question has {count} option{'' if count == 1 else 's'}"
            raise InputError(cause, f"Give at least 2 and at most {len(LETTERS)}.", self.source)
        if self.key is not None and self.key not in LETTERS[: len(self.options)]:
            remedy = f"Give a letter from A to {LETTERS[len(self.options) - 1]}, or no key."
            raise InputError(f"the key {self.key!r} is not one of the options", remedy, self.source)
        if self.key is not None:  # A key that was put right leaves no trace of the one that could not be used.
            object.__setattr__(self, "key_as_written", None)
        object.__setattr__(self, "_id_is_derived", not self.stable_id)
        if not self.stable_id:
            object.__setattr__(self, "stable_id", self.id or digest(self.text, self.options))

    @property
    def key_index(self) -> int | None:
        """The key's 0-based place among the options."""
        return None if self.key is None else LETTERS.index(self.key)


def has_default_id(question: Question) -> bool:
    """Whether the question would get the same `stable_id` if it were made anew."""
    is_derived = getattr(question, "_id_is_derived", False)  # This saves a second digest.
    return is_derived or question.stable_id == (question.id or digest(question.text, question.options))


@dataclass(frozen=True)
class Passage:
    """A passage with its questions: the unit of work. `level` names its slice in an evaluation, such as "high"."""

    text: str
    questions: Sequence[Question]
    id: str | None = field(default=None, kw_only=True)
    level: str | None = field(default=None, kw_only=True)
    extra: Mapping[str, Any] = field(default_factory=dict, kw_only=True, hash=False)
    original: Original | None = field(default=None, compare=False, repr=False, kw_only=True)
    layout: Layout = field(default=NO_LAYOUT, compare=False, repr=False, kw_only=True)

    def __post_init__(self) -> None:
        if not isinstance(self.text, str):
            raise InputError("the passage is not text", 'Give a string; "" means no passage.')
        object.__setattr__(self, "questions", tuple(self.questions))
        if not all(isinstance(question, Question) for question in self.questions):
            raise InputError("a passage's question is not a Question", "Use whichone.Question(text, options).")


@dataclass(frozen=True)
class Answer:
    """A reader's answer. `probabilities` follows the options' order; `warnings` names anything left unread.

    A chat model may refuse a question, or reply with no option. Then `answered` is False, the options are as likely as
    each other, `index`, `label` and `text` are None, and a warning says why.
    """

    question: Question
    probabilities: list[float]
    warnings: tuple[str, ...] = ()
    answered: bool = field(default=True, kw_only=True)

    def __post_init__(self) -> None:
        if len(self.probabilities) != len(self.question.options) or not all(map(math.isfinite, self.probabilities)):
            raise ValueError(f"expected one finite probability an option, got {self.probabilities}")

    @property
    def index(self) -> int | None:
        """The chosen option's 0-based place. The first of equals wins."""
        return self.probabilities.index(self.confidence) if self.answered else None

    @property
    def label(self) -> str | None:
        """The chosen option's letter."""
        return None if self.index is None else LETTERS[self.index]

    @property
    def text(self) -> str | None:
        """The chosen option."""
        return None if self.index is None else self.question.options[self.index]

    @property
    def confidence(self) -> float:
        """The chosen option's probability."""
        return max(self.probabilities)

    @property
    def correct(self) -> bool | None:
        """Whether the answer is the key; None where there is no key."""
        return None if self.question.key is None else self.label == self.question.key

    def to_dict(self) -> dict[str, Any]:
        """The record that `whichone answer --json` prints."""
        return {
            "source": self.question.source,
            "id": self.question.stable_id,
            "label": self.question.label,
            "question": self.question.text,
            "options": list(self.question.options),
            "key": self.question.key,
            "answer": self.label,
            "probabilities": self.probabilities,
            "warnings": list(self.warnings),
            "row": self.question.row,
        }


@dataclass(frozen=True)
class Evidence:
    """A sentence: `text` is `passage[start:end]`. An option's scores sum to 1 over the passage's sentences."""

    start: int
    end: int
    text: str
    score: float


@dataclass(frozen=True, kw_only=True)
class Explanation(Answer):
    """An answer with `weights` [options, sentences] over `sentences`, which are (start, end) in `passage`."""

    passage: str = field(repr=False)
    sentences: list[tuple[int, int]] = field(repr=False)
    weights: list[list[float]] = field(repr=False)

    @property
    def evidence(self) -> list[Evidence]:
        """Every sentence as evidence for the chosen answer, best first."""
        if self.index is None:
            return []
        weighed = zip(self.sentences, self.weights[self.index], strict=True)
        found = [Evidence(start, end, self.passage[start:end], weight) for (start, end), weight in weighed]
        return sorted(found, key=lambda evidence: -evidence.score)

    def to_dict(self) -> dict[str, Any]:
        """The record that `whichone explain --json` prints."""
        evidence = [asdict(each) for each in self.evidence]
        return {**super().to_dict(), "evidence": evidence, "sentences": self.sentences, "weights": self.weights}
