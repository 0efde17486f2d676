"""Settling a close question between its two leading options. A model tells two apart better with no others in sight."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from whichone.core import banks
from whichone.core.schema import Passage, Question
from whichone.readers.cascade import in_parts
from whichone.readers.option_order import all_stand_alone, in_order
from whichone.readers.scorer import Scorer, Scores

SHARE = 0.6  # Of the final gap between the two options' logits.


class RunOff(Scorer):
    """Where the `first` scorer's confidence is below `sure`, the `judge` is shown only its two likeliest options.

    Their logits move by equal and opposite amounts. The other options' logits, the warnings and the evidence stay.
    """

    def __init__(self, first: Scorer, judge: Scorer, sure: float) -> None:
        self.first, self.judge, self.sure = first, judge, sure
        self.fingerprint = f"{first.fingerprint} below {sure} gives {SHARE} to a run-off {judge.fingerprint}"
        self.backend, self.quick = first.backend, first.quick

    def check(self, bank: Sequence[Passage]) -> None:
        self.first.check(bank)

    def score(self, bank: Sequence[Passage], evidence: bool = False) -> Iterator[Scores]:
        for part in in_parts(bank, self.first.score(bank, evidence)):
            pairs = [self._finalists(question, scores) for _, question, scores in part]
            asked = zip(part, pairs, strict=True)
            close = banks.grouped((text, in_order(question, pair)) for (text, question, _), pair in asked if pair)
            verdicts = self.judge.score(close)
            for (*_, scores), pair in zip(part, pairs, strict=True):
                yield _settled(scores, pair, next(verdicts)) if pair else scores

    def _finalists(self, question: Question, scores: Scores) -> list[int]:
        """In the question's own order. There are none where an option, such as "Both A and B", needs the others."""
        if len(scores.logits) < 3 or max(scores.probabilities()) >= self.sure or not all_stand_alone(question):
            return []
        return sorted(sorted(range(len(scores.logits)), key=lambda place: -scores.logits[place])[:2])


def _settled(scores: Scores, pair: Sequence[int], verdict: Scores) -> Scores:
    (one, other), logits = pair, list(scores.logits)
    shift = SHARE * (verdict.logits[0] - verdict.logits[1] - (logits[one] - logits[other])) / 2
    logits[one] += shift
    logits[other] -= shift
    return replace(scores, logits=logits)
