"""Asking an unsure question again in other ways.

A model is swayed by the options' places, and tells two options apart better with no others in sight. What it has made
of the passage hardly depends on either, so the passage is not read again.
"""

from __future__ import annotations

from collections.abc import Callable, Generator
from dataclasses import dataclass

import numpy as np

from whichone.core.schema import Question
from whichone.networks.inputs import Tail
from whichone.readers.option_order import all_stand_alone, in_order, reversed_order
from whichone.readers.windows import log_softmax


@dataclass(frozen=True)
class Reviewer:
    """Makes a `Review`. `sure` is a confidence before any temperature.

    A run-off decides the share `run_off` of the gap between the two leading options' logits.
    """

    sure: float
    run_off: float = 0.0

    def __call__(
        self, question: Question, tail: Callable[[Question], Tail], letters: np.ndarray
    ) -> Generator[Tail, np.ndarray, np.ndarray]:
        count = len(question.options)
        logits = letters[:count].copy()
        if self._unsure(logits) and (order := reversed_order(question)) != sorted(order):
            logits[order] += (yield tail(in_order(question, order)))[:count]
            logits /= 2
        if self.run_off and count > 2 and self._unsure(logits) and all_stand_alone(question):
            one, other = sorted(np.argsort(-logits, kind="stable")[:2])
            pair = yield tail(in_order(question, [one, other]))
            shift = self.run_off * (pair[0] - pair[1] - (logits[one] - logits[other])) / 2
            logits[[one, other]] += [shift, -shift]
        return logits

    def _unsure(self, logits: np.ndarray) -> bool:
        return bool(np.exp(log_softmax(logits).max()) < self.sure)
