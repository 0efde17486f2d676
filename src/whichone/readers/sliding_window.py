"""The sliding-window baseline of Richardson, Burges and Renshaw 2013. It needs no training."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from whichone.core import text
from whichone.core.schema import Passage
from whichone.readers.scorer import Calibrated, Scorer, Scores

# Both were chosen on RACE dev, by benchmarks/sliding_window.py.
WINDOW = 20
TEMPERATURE = 2.15


def _words(words: str) -> list[str]:
    return [word for word in text.words(words.lower()) if any(map(str.isalnum, word))]


class SlidingWindow(Scorer):
    """An option's score is the weight of its own and the question's words in the best stretch of the passage."""

    def __init__(self, window: int = WINDOW) -> None:
        self.window = window
        self.fingerprint = f"sliding-window {window}"

    def score(self, bank: Sequence[Passage], evidence: bool = False) -> Iterator[Scores]:
        return (scores for passage in bank for scores in self._score(passage))

    def _score(self, passage: Passage) -> list[Scores]:
        vocabulary: dict[str, int] = {}
        tokens = np.array([vocabulary.setdefault(word, len(vocabulary)) for word in _words(passage.text)] or [0])
        weights = np.log1p(1 / np.bincount(tokens))[tokens]  # Rare words weigh most.
        window = np.ones(min(self.window, len(tokens)))

        def best(target: str) -> float:
            wanted = np.isin(tokens, [vocabulary[word] for word in _words(target) if word in vocabulary])
            return round(float(np.convolve(weights * wanted, window, "valid").max()), 9)  # So that ties are ties.

        return [Scores([best(f"{q.text} {option}") for option in q.options]) for q in passage.questions]


def sliding_window(*_: object) -> Calibrated:
    return Calibrated(SlidingWindow(), TEMPERATURE)
