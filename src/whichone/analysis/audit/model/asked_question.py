"""One question with the model's answer to it and to its probes, as the checks see it."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar, cast

from whichone.analysis.audit.exam import Entry
from whichone.analysis.audit.model.understanding import understands_probes
from whichone.core.schema import Evidence, Explanation, Question
from whichone.readers.reader import Reader
from whichone.readers.table import DEFAULT_MODEL

LEAST = 1e-4  # A reader may say 0 or 1. No probability counts as nearer to them than this.
LONGEST_PASSAGE, EXCERPT = 600, 450  # Words.

_Result = TypeVar("_Result")


class Probe(NamedTuple):
    """What to ask, of whom, about a passage that may be empty."""

    reader: Reader
    passage: str
    question: Question


class NotYetAsked(Exception):
    """Stops a check until the model has answered this probe. The check is then run again from its start."""

    def __init__(self, probe: Probe) -> None:
        super().__init__(probe)
        self.probe = probe


@dataclass(frozen=True)
class AskedQuestion:
    """`answer` is the reader's, to the question as it stands. Where there is none, `why_unanswered` may say why."""

    entry: Entry
    reader: Reader
    threshold: float | None
    checks: Collection[str]  # The names of those that are being run.
    answer: Explanation | None = None
    why_unanswered: str = ""
    speaker: str = "The model"
    replies: dict[Probe, list[float] | None] = field(default_factory=dict)
    _results: dict[object, Any] = field(default_factory=dict, init=False)

    def once(self, work_out: Callable[[AskedQuestion, Explanation], _Result], answer: Explanation) -> _Result:
        """What several checks need to know of the answer. It is kept as soon as all of its probes have replies."""
        if work_out not in self._results:
            self._results[work_out] = work_out(self, answer)
        return cast(_Result, self._results[work_out])

    def ask(self, question: Question, *, passage: bool = True) -> list[float]:
        """The probability of each option of a probe, read in a hurry. A probe with no reply favours no option."""
        reply = self._reply(Probe(self.reader.hurried, self._excerpt if passage else "", question))
        return reply or [1 / len(question.options)] * len(question.options)

    def ask_in_full(self, question: Question) -> list[float] | None:
        """With all the care that `answer` had, so that the two can be compared."""
        return self._reply(Probe(self.reader, self.entry.passage, question))

    def _reply(self, probe: Probe) -> list[float] | None:
        if probe not in self.replies:
            raise NotYetAsked(probe)
        return self.replies[probe]

    @property
    def is_calibrated(self) -> bool:
        """Whether the chance in `dispute` holds for this reader."""
        return self.reader.name == DEFAULT_MODEL

    @property
    def understands_probes(self) -> bool:
        return understands_probes(self.reader)

    def evidence_for(self, place: int) -> Evidence | None:
        """The sentence that counts most for an option."""
        if self.answer is None or not self.answer.sentences:
            return None
        weights = self.answer.weights[place]
        start, end = self.answer.sentences[weights.index(max(weights))]
        return Evidence(start, end, self.answer.passage[start:end], max(weights))

    @functools.cached_property
    def _excerpt(self) -> str:
        """Of a long passage, the sentences that bear most on any option. Reading it all for each probe is too slow."""
        text = self.entry.passage
        if self.answer is None or len(text.split()) <= LONGEST_PASSAGE:
            return text
        weights = map(max, zip(*self.answer.weights, strict=True))
        kept, words = [], 0
        for _, (start, end) in sorted(zip(weights, self.answer.sentences, strict=True), reverse=True):
            kept.append((start, end))
            if (words := words + len(text[start:end].split())) >= EXCERPT:
                break
        return " ".join(text[start:end] for start, end in sorted(kept))


def log_odds(probability: float) -> float:
    probability = min(max(probability, LEAST), 1 - LEAST)
    return math.log(probability / (1 - probability))


def percent(probability: float) -> str:
    """Never 0% or 100%, which a teacher would take for proof."""
    return "under 1%" if probability < 0.01 else "over 99%" if probability > 0.99 else f"{probability:.0%}"


def as_score(margin: float) -> float:
    """From 0 to 1, and a half where a check's measure is just at its threshold."""
    return 1 / (1 + math.exp(-margin))


def lead(probabilities: Sequence[float], place: int, among: Sequence[int]) -> float:
    """How far an option's log-probability is above the mean of the others'."""
    logs = {each: math.log(max(probabilities[each], LEAST**2)) for each in among}
    return logs.pop(place) - sum(logs.values()) / len(logs)
