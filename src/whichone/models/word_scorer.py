"""Answering with a network that has its own vocabulary: HAF, Stanford AR or the Gated-Attention Reader."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import torch

from whichone.layers.words import UNKNOWN, Vocabulary, WordConfig, WordNetwork
from whichone.models.gated_attention import GatedAttention
from whichone.models.haf import HAF, HAFConfig
from whichone.models.scorer import Scorer, Scores
from whichone.models.stanford_ar import StanfordAR
from whichone.schema import Passage

WORD_MODELS: dict[str, tuple[type[WordConfig], Callable[[Any, int], WordNetwork]]] = {
    "haf": (HAFConfig, HAF),
    "stanford-ar": (WordConfig, StanfordAR),
    "gated-attention": (WordConfig, GatedAttention),
}
QUESTIONS_AT_ONCE = 8
UNKNOWN_WORTH_A_WARNING = 0.25  # Every passage has a few unknown names; this share means another language or domain.


class WordScorer(Scorer):
    def __init__(self, network: WordNetwork, vocabulary: Vocabulary, fingerprint: str) -> None:
        self.network = network.eval()
        self.vocabulary = vocabulary
        self._fingerprint = fingerprint

    @property
    def fingerprint(self) -> str:
        return self._fingerprint

    @torch.inference_mode()
    def score(self, passage: Passage) -> list[Scores]:
        scores = []
        for start in range(0, len(passage.questions), QUESTIONS_AT_ONCE):
            indexed = self.vocabulary.index(replace(passage, questions=passage.questions[start:][:QUESTIONS_AT_ONCE]))
            unknown = float((indexed.sentences.ids == UNKNOWN).float().mean())
            warning = f"{unknown:.0%} of the passage's words are not in this model's vocabulary"
            for logits, count in zip(self.network([indexed]).tolist(), indexed.offered, strict=True):
                scores.append(Scores(logits[:count], (warning,) if unknown > UNKNOWN_WORTH_A_WARNING else ()))
        return scores
