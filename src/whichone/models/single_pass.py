"""What `dcmn-frozen` and `prompted` share: one encoder pass for each window of a question, and one verdict."""

from __future__ import annotations

import itertools
from abc import abstractmethod
from collections.abc import Iterator, Sequence

import torch
from torch import Tensor

from whichone.layers.layout import Prompt, SinglePass
from whichone.models.scorer import Encode, Scorer, Scores
from whichone.schema import Passage

SHARPNESS = 8.0


def combine_windows(logits: Tensor) -> Tensor:
    """[windows, options] -> [options]: the windows' log-probabilities, weighted by how sure each window is.

    A window that holds the evidence is sure and the others are not, so a plain mean would drown it.
    """
    if len(logits) == 1:
        return logits[0]
    log_probabilities = logits.log_softmax(-1)
    weights = (SHARPNESS * log_probabilities.detach().amax(-1)).softmax(0)
    return (weights[:, None] * log_probabilities).sum(0)


class SinglePassScorer(Scorer):
    """Subclasses turn one prompt's states into logits."""

    def __init__(self, layout: SinglePass, encode: Encode) -> None:
        self.layout = layout
        self.encode = encode

    @abstractmethod
    def logits(self, prompt: Prompt, states: Tensor) -> Tensor:
        """[tokens, width] -> [options]"""

    def prepare(self, bank: Sequence[Passage]) -> None:
        self.encode.expect(sum(len(question.prompts) for passage in bank for question in self.layout(passage)))

    def score(self, passage: Passage) -> list[Scores]:
        return list(self.score_all([passage]))

    @torch.inference_mode()
    def score_all(self, bank: Sequence[Passage]) -> Iterator[Scores]:
        questions, ahead = itertools.tee(question for passage in bank for question in self.layout(passage))
        states = self.encode.each(prompt.ids for question in ahead for prompt in question.prompts)
        for question in questions:
            logits = torch.stack([self.logits(prompt, next(states)) for prompt in question.prompts])
            yield Scores(combine_windows(logits).tolist(), question.warnings)
