"""What a `Reader` needs from a model."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from whichone.core.schema import Passage


@dataclass(frozen=True)
class Scores:
    """One question's logits, in the options' order, and anything that the model left unread.

    `evidence` [options, sentences], where asked for, weighs the passage's `text.sentence_spans`; each row sums to 1.
    """

    logits: list[float]
    warnings: tuple[str, ...] = ()
    evidence: list[list[float]] | None = None
    answered: bool = True  # False if the model gave no answer, as when a chat server refuses.

    def probabilities(self, temperature: float = 1.0) -> list[float]:
        weights = [math.exp((logit - max(self.logits)) / temperature) for logit in self.logits]
        return [weight / sum(weights) for weight in weights]


class Scorer(Protocol):
    """A model that is ready to answer."""

    fingerprint: str  # Changes with anything that changes the scores.
    backend: str = "Python"
    quick: Calibrated | None = None  # A quicker and less careful form of it, if it has one.

    def check(self, bank: Sequence[Passage]) -> None:
        """Refuse what is past this model's own limits."""
        return

    def score(self, bank: Sequence[Passage], evidence: bool = False) -> Iterator[Scores]:
        """Score every question, in order. A model with no weights of its own for the sentences gives no evidence."""


class Calibrated(NamedTuple):
    """A scorer, and the divisor of its logits that makes its probabilities trustworthy."""

    scorer: Scorer
    temperature: float = 1.0

    @property
    def fingerprint(self) -> str:
        return f"{self.scorer.fingerprint} {self.temperature}"

    def scaled(self, scores: Scores) -> Scores:
        return replace(scores, logits=[logit / self.temperature for logit in scores.logits])


def backends_of(members: Sequence[Calibrated]) -> str:
    return "; ".join(dict.fromkeys(member.scorer.backend for member in members))
