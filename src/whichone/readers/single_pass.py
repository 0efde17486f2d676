"""Readers on a frozen encoder: one pass for each window of a question, and one verdict."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from whichone.backends.encoder import FrozenEncoder, Pass
from whichone.core import text
from whichone.core.schema import InputError, Passage, Question
from whichone.networks.inputs import Prompt
from whichone.readers import evidence as weighing
from whichone.readers.prompts import LaidOut, SinglePass
from whichone.readers.scorer import Scorer, Scores
from whichone.readers.windows import combine_windows, window_weights

Head = Callable[[Prompt, Pass], np.ndarray]  # -> logits [options]

# Saved models hold this question's mean state, so it must never change.
PROBE = Passage("The ferry left at six.", [Question("When did it leave?", ["At six", "At noon"])])


def probe(layout: SinglePass, encoder: FrozenEncoder) -> np.ndarray:
    return np.asarray(encoder(replace(layout(PROBE)[0].prompts[0], careful=False, review=None)).mean(0))


@dataclass(frozen=True)
class Signature:
    """The encoder that a model was made with: its name, and its `probe`."""

    name: str
    probe: np.ndarray

    def check(self, layout: SinglePass, encoder: FrozenEncoder) -> None:
        """Refuse any other encoder: it would give confident nonsense."""
        self.check_width(encoder.width, encoder.model.name)
        if not np.linalg.norm(probe(layout, encoder) - self.probe) <= 0.15 * np.linalg.norm(self.probe):
            raise self._refusal(encoder.model.name)

    def check_width(self, width: int, place: str) -> None:
        if self.probe.shape != (width,):
            raise self._refusal(place)

    def _refusal(self, place: str) -> InputError:
        cause = f"is not the encoder that this model was trained on, {self.name}"
        return InputError(cause, "Name a folder that holds an unchanged copy of that one.", place)


class SinglePassScorer(Scorer):
    """Its `head` turns one pass into logits. Evidence is the encoder's attention, mixed with word overlap."""

    def __init__(
        self, layout: SinglePass, encoder: FrozenEncoder, head: Head, name: str, signature: Signature | None = None
    ) -> None:
        """`name` tells this head from any other."""
        self.layout, self.encoder, self.head = layout, encoder, head
        self.fingerprint, self.backend = f"{name} {encoder.fingerprint}", str(encoder.backend)
        self.unchecked = signature

    @property
    def team(self) -> Hashable:
        """Scorers of one team can `score_together`."""
        return id(self.encoder), self.layout.window, self.layout.wording, self.layout.reviewer

    def check(self, bank: Sequence[Passage]) -> None:
        for passage in bank:
            self.layout(passage)

    def score(self, bank: Sequence[Passage], evidence: bool = False) -> Iterator[Scores]:
        return (scores[0] for scores in score_together([self], bank, evidence))


def score_together(team: Sequence[SinglePassScorer], bank: Sequence[Passage], evidence: bool) -> Iterator[list[Scores]]:
    """For every question, each member's scores, from one run of the encoder."""
    for member in team:
        if bank and (signature := member.unchecked):
            signature.check(member.layout, member.encoder)
            member.unchecked = None
    return _score(team, bank, evidence)


def _score(team: Sequence[SinglePassScorer], bank: Sequence[Passage], evidence: bool) -> Iterator[list[Scores]]:
    layout, encoder = team[0].layout, team[0].encoder
    laid_out, ahead = itertools.tee(map(layout, bank))
    passes = encoder.each((prompt for each in ahead for asked in each for prompt in asked.prompts), evidence)
    for passage, questions in zip(bank, laid_out, strict=True):
        spans = text.sentence_spans(passage.text) if evidence else []
        owners = np.array(layout.tokenise.sentence_of_each_token(passage.text, spans) if spans else [], int)
        for question, asked in zip(passage.questions, questions, strict=True):
            rows, looked = [], []
            for prompt, done in zip(asked.prompts, passes, strict=False):
                rows.append([member.head(prompt, done) for member in team])
                if spans and done.attention is not None:
                    # Heads that have nothing to look for rest on punctuation.
                    on_words = done.attention[..., prompt.passage] * layout.tokenise.are_words(
                        prompt.ids[prompt.passage]
                    )
                    in_window = owners[prompt.skipped :][: on_words.shape[-1]]
                    looked.append(weighing.from_attention(on_words, max(encoder.layers), in_window, len(spans)))
            by_words = weighing.overlap(passage.text, spans, question) if looked else None
            yield [_verdict(logits, asked, looked, by_words) for logits in np.array(rows).swapaxes(0, 1)]


def _verdict(logits: np.ndarray, asked: LaidOut, looked: list[np.ndarray], by_words: np.ndarray | None) -> Scores:
    """From each window's `logits` and, for evidence, where it `looked` and the sentences' weights `by_words`."""
    weights = None
    if by_words is not None:
        weights = weighing.mixed(np.tensordot(window_weights(logits), looked, 1), by_words).tolist()
    return Scores(combine_windows(logits), asked.warnings, weights)
