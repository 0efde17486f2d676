"""The default model, from top to bottom: the scores that Flan-T5 itself gives the option letters.

1. The prompt. The passage, the question and all its options are one sequence.
2. The shared passage. The encoder's lowest layers read a passage once for all its questions.
3. The decoder's first step. It gives a logit for each letter, and nothing is generated.
4. Asking again. An unsure question is asked with its options reversed, and then with only its two leading options.
5. Calibration. The logits are divided by a temperature, so that a probability of 0.8 is right four times in five.

The arithmetic of steps 2 and 3 is in backends/onnx/t5_encoder.py and t5_decoder.py, and for PyTorch in networks/t5.py.
"""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from whichone.backends.encoder import FrozenEncoder
from whichone.core.schema import LETTERS, MOST_OPTIONS, Passage, Question
from whichone.networks.configs import WINDOW
from whichone.networks.inputs import Prompt, Shortcuts, Tail
from whichone.readers.evidence import AttentionEvidence
from whichone.readers.load_context import LoadContext
from whichone.readers.model_folder import Saved
from whichone.readers.option_order import all_stand_alone, in_order, reversed_order
from whichone.readers.prompts import SinglePass, Wording
from whichone.readers.scorer import Calibrated, Scorer, Scores
from whichone.readers.signature import Signature
from whichone.readers.windows import combine_windows, log_softmax

# "Article: ... Question: ... Options: A: ... B: ... Answer:". To this Flan-T5 replies "B", which is a single token.
WORDING = Wording(opening="Article:", letter="{}:")
RUN_OFF_SHARE = 0.6


class FlanConfig(BaseModel):
    """The settings in the model's folder. `Shortcuts` says what shared and skipped layers are.

    With `reread_below`, a question is read with the smaller, careful shortcuts, and the others serve only a hurried
    reader. If its confidence, before any temperature, is below that level, it is asked again with its options
    reversed. With `run_off`, one that is still below it is asked once more, with only its two leading options.
    """

    model_config = ConfigDict(extra="forbid", frozen=True)

    encoder: str
    window: int = Field(WINDOW, ge=16, le=2048)
    shared_layers: int = Field(0, ge=0)
    skipped_layers: int = Field(0, ge=0)
    reread_below: float = Field(0.0, ge=0, le=1)
    run_off: bool = False
    careful_shared_layers: int = Field(0, ge=0)
    careful_skipped_layers: int = Field(0, ge=0)

    @model_validator(mode="after")
    def _careful_does_more(self) -> FlanConfig:
        if self.careful_shared_layers > self.shared_layers or self.careful_skipped_layers > self.skipped_layers:
            raise ValueError("a careful reading cannot share or skip more layers than a hurried one")
        return self


def load(saved: Saved, config: FlanConfig, context: LoadContext) -> Calibrated:
    """Put the five steps together."""
    with saved.using_weights():
        signature = Signature(config.encoder, saved.weights["probe"])
    model = context.pretrained(config.encoder)
    signature.check_width(model.width, model.name)

    # 1. The prompt.
    layout = SinglePass(model, config.window, wording=WORDING)

    # 2 and 3. The shared passage, and the tokens that the decoder's first step scores.
    hurried_shortcuts = Shortcuts(config.shared_layers, config.skipped_layers)
    careful_shortcuts = Shortcuts(config.careful_shared_layers, config.careful_skipped_layers)
    letters = [layout.tokenise(letter).ids[-1] for letter in LETTERS[:MOST_OPTIONS]]
    encoder = context.frozen_encoder(
        model, shortcuts=hurried_shortcuts, careful=careful_shortcuts, letters=letters, made_for_int8=True
    )
    scorer = hurried = FlanScorer(saved.fingerprint, layout, encoder, signature)

    # 4. Asking again. The audit's many probes go to the hurried form, whose thresholds assume no temperature.
    if config.reread_below:
        ask_again = AskAgain(config.reread_below, RUN_OFF_SHARE * config.run_off)
        scorer = FlanScorer(f"{saved.fingerprint} {ask_again}", layout, encoder, signature, ask_again)
        scorer.quick = Calibrated(hurried)

    # 5. Calibration. An answer's probabilities are softmax(logits / temperature).
    return Calibrated(scorer, saved.header.temperature)


class FlanScorer(Scorer):
    """Passages in, each question's logits out. Without `ask_again` it is the hurried form."""

    def __init__(
        self,
        name: str,
        layout: SinglePass,
        encoder: FrozenEncoder,
        signature: Signature,
        ask_again: AskAgain | None = None,
    ) -> None:
        self.layout, self.encoder, self.signature, self.ask_again = layout, encoder, signature, ask_again
        self.fingerprint, self.backend = f"{name} {encoder.fingerprint}", str(encoder.backend)

    def check(self, bank: Sequence[Passage]) -> None:
        for passage in bank:
            self.layout(passage)

    def score(self, bank: Sequence[Passage], evidence: bool = False) -> Iterator[Scores]:
        if bank:
            self.signature.check(self.layout, self.encoder)
        return self._score(bank, evidence)

    def _score(self, bank: Sequence[Passage], evidence: bool) -> Iterator[Scores]:
        # A question has one prompt for each window of its passage. The encoder works a few prompts ahead of us.
        laid_out, ahead = itertools.tee(map(self.layout, bank))
        prompts = (
            self._asked_with_care(prompt, question)
            for passage, questions in zip(bank, ahead, strict=True)
            for question, asked in zip(passage.questions, questions, strict=True)
            for prompt in asked.prompts
        )
        passes = self.encoder.each(prompts, attention=evidence)

        for passage, questions in zip(bank, laid_out, strict=True):
            sentences = AttentionEvidence(passage.text, self.layout.tokenise, max(self.encoder.layers), evidence)
            for question, asked in zip(passage.questions, questions, strict=True):
                by_window, looked = [], []
                for prompt, done in zip(asked.prompts, passes, strict=False):
                    by_window.append(np.asarray(done.letter_logits)[: len(question.options)])
                    looked += sentences.looked_at(prompt, done.attention)
                logits = np.array(by_window)
                yield Scores(combine_windows(logits), asked.warnings, sentences.weights(question, logits, looked))

    def _asked_with_care(self, prompt: Prompt, question: Question) -> Prompt:
        if self.ask_again is None:
            return prompt
        return replace(prompt, careful=True, review=functools.partial(self.ask_again, question, self.layout.tail))


@dataclass(frozen=True)
class AskAgain:
    """Asks a question in other ways if the model's confidence, before any temperature, is below `sure`.

    A model is swayed by the options' places, and tells two options apart better with no others in sight. What it has
    made of the passage hardly depends on either, so only the prompt's tail (the question and options) is run again.
    The run-off decides the share `run_off` of the gap between the two leading options' logits.
    """

    sure: float
    run_off: float = 0.0

    def __call__(
        self, question: Question, tail: Callable[[Question], Tail], letters: np.ndarray
    ) -> Generator[Tail, np.ndarray, np.ndarray]:
        """Each `yield` hands the back end a new tail and gets its letters' logits, so that a GPU can batch them."""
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
