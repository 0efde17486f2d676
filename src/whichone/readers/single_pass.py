"""Readers on a frozen encoder: one pass for each window of a question, and one verdict."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Iterator, Sequence

import numpy as np

from whichone.backends.encoder import FrozenEncoder
from whichone.backends.passes import Pass
from whichone.core.schema import Passage
from whichone.networks.inputs import Prompt
from whichone.readers.evidence import AttentionEvidence
from whichone.readers.prompts import SinglePass
from whichone.readers.scorer import Scorer, Scores
from whichone.readers.signature import Signature
from whichone.readers.windows import combine_windows

Head = Callable[[Prompt, Pass], np.ndarray]  # -> logits [options]


class SinglePassScorer(Scorer):
    """Its `head` turns one pass into logits. Evidence is the encoder's attention, mixed with word overlap."""

    def __init__(
        self, layout: SinglePass, encoder: FrozenEncoder, head: Head, name: str, signature: Signature | None = None
    ) -> None:
        """`name` tells this head from any other."""
        self.layout, self.encoder, self.head = layout, encoder, head
        self.fingerprint, self.backend = f"{name} {encoder.fingerprint}", str(encoder.backend)
        self.signature = signature

    @property
    def pass_key(self) -> Hashable:
        """Scorers with the same key need the same passes of the encoder, so they can `score_together`."""
        return id(self.encoder), self.layout.window, self.layout.wording

    def check(self, bank: Sequence[Passage]) -> None:
        for passage in bank:
            self.layout(passage)

    def score(self, bank: Sequence[Passage], evidence: bool = False) -> Iterator[Scores]:
        return (scores[0] for scores in score_together([self], bank, evidence))


def score_together(
    scorers: Sequence[SinglePassScorer], bank: Sequence[Passage], evidence: bool
) -> Iterator[list[Scores]]:
    """For every question, each scorer's scores, from one run of the encoder."""
    for scorer in scorers:
        if bank and scorer.signature:
            scorer.signature.check(scorer.layout, scorer.encoder)
    return _score(scorers, bank, evidence)


def _score(scorers: Sequence[SinglePassScorer], bank: Sequence[Passage], evidence: bool) -> Iterator[list[Scores]]:
    layout, encoder = scorers[0].layout, scorers[0].encoder
    laid_out, ahead = itertools.tee(map(layout, bank))
    passes = encoder.each((prompt for each in ahead for asked in each for prompt in asked.prompts), evidence)
    for passage, questions in zip(bank, laid_out, strict=True):
        sentences = AttentionEvidence(passage.text, layout.tokenise, max(encoder.layers), evidence)
        for question, asked in zip(passage.questions, questions, strict=True):
            by_window, looked = [], []
            for prompt, done in zip(asked.prompts, passes, strict=False):
                by_window.append([scorer.head(prompt, done) for scorer in scorers])
                looked += sentences.looked_at(prompt, done.attention)
            yield [
                Scores(combine_windows(logits), asked.warnings, sentences.weights(question, logits, looked))
                for logits in np.array(by_window).swapaxes(0, 1)
            ]
