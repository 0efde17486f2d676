"""Weighing a passage's sentences for each option: by an encoder's attention, and by the words that they share."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from whichone.core import text
from whichone.core.schema import Question
from whichone.readers.windows import window_weights

if TYPE_CHECKING:  # Readers with no encoder use this module too, and need no tokenizer.
    from whichone.networks.inputs import Prompt
    from whichone.readers.tokens import Tokenise

STEM = 5  # Words that agree this far count as one: "repaired" and "repairs".
SHARPNESS = 2

# benchmarks/evidence.py compares these with other choices.
TOP_LAYERS = 1 / 6  # Of the encoder's depth: those whose attention counts.
QUESTION_SHARE = 0.25  # The rest is the option's attention.
OVERLAP_SHARE = 0.15
CONTRAST = 0.5  # So much of the options' mean attention is taken from each one's.


def _stems(words: str) -> set[str]:
    return {word[:STEM] for word in text.words(words.lower()) if word.isalnum()}


def shares(weights: np.ndarray) -> np.ndarray:
    """Rows scaled to sum to 1. A row of zeros becomes even."""
    padded = weights.astype(np.float64) + 1e-12
    return padded / padded.sum(-1, keepdims=True)  # type: ignore[no-any-return]


def overlap(passage: str, spans: Sequence[tuple[int, int]], question: Question) -> np.ndarray:
    """-> [options, sentences]. A word counts for more the fewer sentences hold it."""
    sentences = [_stems(passage[start:end]) for start, end in spans]
    spread = Counter(word for sentence in sentences for word in sentence)
    rarity = {word: math.log((len(sentences) + 1) / count) for word, count in spread.items()}
    wanted = [_stems(f"{question.text} {option}") for option in question.options]
    weights = [[math.fsum(rarity[word] for word in sentence & words) for sentence in sentences] for words in wanted]
    return shares(np.array(weights) ** SHARPNESS)


def from_attention(attention: np.ndarray, depth: int, owners: np.ndarray, sentences: int) -> np.ndarray:
    """[the top layers of `depth`, heads, the question and each option, tokens] -> [options, sentences]

    `owners` [tokens] is each one's sentence. An option's weights favour what it looks at more than the others do.
    """
    by_token = attention[-max(round(TOP_LAYERS * depth), 1) :].sum((0, 1))
    looked = shares(np.array([np.bincount(owners, row, sentences) for row in by_token]))
    own = shares((looked[1:] - CONTRAST * looked[1:].mean(0)).clip(min=0))
    return np.asarray(QUESTION_SHARE * looked[0] + (1 - QUESTION_SHARE) * own)


def mixed(own: np.ndarray, by_words: np.ndarray) -> np.ndarray:
    """A model's own weights, with a share of them given over to word overlap."""
    return shares((1 - OVERLAP_SHARE) * shares(own) + OVERLAP_SHARE * by_words)


class AttentionEvidence:
    """Weighs one passage's sentences by the attention of an encoder with `depth` layers, if evidence is `wanted`."""

    def __init__(self, passage: str, tokenise: Tokenise, depth: int, wanted: bool) -> None:
        self.passage, self.tokenise, self.depth = passage, tokenise, depth
        self.spans = text.sentence_spans(passage) if wanted else []
        self.owners = np.array(tokenise.sentence_of_each_token(passage, self.spans) if self.spans else [], int)

    def looked_at(self, prompt: Prompt, attention: np.ndarray | None) -> list[np.ndarray]:
        """One window's weights [options, sentences], in a list that is empty if there is no attention to go by."""
        if not self.spans or attention is None:
            return []
        # Heads that have nothing to look for rest on punctuation.
        on_words = attention[..., prompt.passage] * self.tokenise.are_words(prompt.ids[prompt.passage])
        in_window = self.owners[prompt.skipped :][: on_words.shape[-1]]
        return [from_attention(on_words, self.depth, in_window, len(self.spans))]

    def weights(self, question: Question, logits: np.ndarray, looked: list[np.ndarray]) -> list[list[float]] | None:
        """-> [options, sentences], from each window's `logits` and what it `looked` at."""
        if not looked:
            return None
        own = np.tensordot(window_weights(logits), looked, 1)
        weights: list[list[float]] = mixed(own, overlap(self.passage, self.spans, question)).tolist()
        return weights
