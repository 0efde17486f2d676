"""Answering with a network that has its own vocabulary: HAF, Stanford AR or the Gated-Attention Reader."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from whichone.backends.backend import Backend
from whichone.backends.numpy_haf import NumpyHAF
from whichone.core.schema import Passage
from whichone.networks.configs import HAFConfig, WordConfig
from whichone.networks.vocabulary import RESERVED, UNKNOWN, Indexed, Vocabulary
from whichone.readers.load_context import LoadContext
from whichone.readers.model_folder import VOCABULARY, Saved, damaged
from whichone.readers.scorer import Scorer, Scores
from whichone.readers.table import ARCHITECTURES

QUESTIONS_AT_ONCE = 8
UNKNOWN_WORTH_A_WARNING = 0.25  # Every passage has a few unknown names; this share means another language or domain.

Rows = Sequence[np.ndarray] | np.ndarray  # One for each question.
Network = Callable[[Iterable[Indexed]], Iterator[tuple[Indexed, Rows, Rows | None]]]  # Logits, and attention.


class WordScorer(Scorer):
    """Always in fp32: these networks' products are too small to gain from fewer bits."""

    def __init__(self, saved: Saved, config: WordConfig, context: LoadContext) -> None:
        hardware = context.hardware
        choose = hardware.for_small_network if isinstance(config, HAFConfig) else hardware.for_network
        runs_on = replace(choose(f"this way of running {saved.header.model}"), precision="fp32")
        self.fingerprint, self.backend = saved.fingerprint, str(runs_on)
        if not isinstance(saved.vocabulary, list):
            raise damaged(saved.folder / VOCABULARY, ValueError("it should be a list of words"))
        self.vocabulary = Vocabulary(saved.vocabulary, config.lowercase)
        with saved.using_weights():
            self.network = _network(saved, config, len(saved.vocabulary), runs_on)

    def score(self, bank: Sequence[Passage], evidence: bool = False) -> Iterator[Scores]:
        parts = [
            replace(passage, questions=passage.questions[start : start + QUESTIONS_AT_ONCE])
            for passage in bank
            for start in range(0, len(passage.questions), QUESTIONS_AT_ONCE)
        ]
        scored = self.network(map(self.vocabulary.index, parts))
        for part, (indexed, logits, attention) in zip(parts, scored, strict=True):
            unknown = float((indexed.sentences.ids == UNKNOWN).mean())
            warning = f"{unknown:.0%} of the passage's words are not in this model's vocabulary"
            warnings = (warning,) if unknown > UNKNOWN_WORTH_A_WARNING else ()
            for row, count in enumerate(indexed.offered):
                weights = None
                if evidence and attention is not None and part.text.strip():
                    weights = attention[row][:count, : len(indexed.sentences.lengths)].tolist()
                yield Scores(logits[row][:count].tolist(), warnings, weights)


def _network(saved: Saved, config: WordConfig, words: int, runs_on: Backend) -> Network:
    if runs_on.runtime == "numpy" and isinstance(config, HAFConfig):
        haf = NumpyHAF(config, saved.weights, words)
        return lambda passages: ((passage, *haf.attend(passage)) for passage in passages)
    from whichone.backends.torch.networks import score_passages
    from whichone.backends.torch.weights import fill

    network = ARCHITECTURES[saved.header.model].load("network")(RESERVED + words, **config.model_dump())
    fill(network, saved.weights)
    network.eval().to(runs_on.device)
    return lambda passages: score_passages(network, passages, runs_on)
