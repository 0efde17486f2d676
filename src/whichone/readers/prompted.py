"""An instruction-tuned model's own scores for the option letters. It has no weights of ours."""

from __future__ import annotations

import numpy as np

from whichone.backends.hub import locate
from whichone.backends.passes import Pass
from whichone.backends.tokenizer import common_start
from whichone.backends.torch.runner import Decoder
from whichone.core.schema import LETTERS, MOST_OPTIONS, InputError
from whichone.networks.inputs import Prompt
from whichone.readers.load_context import LoadContext
from whichone.readers.prompted_chat import PromptedChat
from whichone.readers.prompts import SinglePass
from whichone.readers.scorer import Calibrated
from whichone.readers.single_pass import SinglePassScorer

SPELLINGS = ("({})", "{}")  # A model may answer "(B)" or "B". An option gets the probability of both.


def prompted(name: str, context: LoadContext) -> Calibrated:
    model, backend = locate(name, "-m prompted:FOLDER"), context.hardware.for_network(name)
    if not model.config.get("is_encoder_decoder"):
        return Calibrated(PromptedChat(model, backend))
    layout = SinglePass(model)
    head = Spellings(Decoder(model, backend), layout, name)
    return Calibrated(SinglePassScorer(layout, context.frozen_encoder(model), head, "prompted"))


class Spellings:
    """The decoder's log-probability of writing each letter."""

    def __init__(self, decoder: Decoder, layout: SinglePass, name: str) -> None:
        self.decoder = decoder
        self.spellings: list[tuple[list[int], list[int]]] = []  # The tokens before the letter, and each letter's.
        for spelling in SPELLINGS:
            written = [layout.tokenizer.encode(spelling.format(letter)).ids for letter in LETTERS[:MOST_OPTIONS]]
            before = common_start(written)
            letters = [ids[len(before)] for ids in written if len(ids) > len(before)]
            if len(set(letters)) == MOST_OPTIONS:
                self.spellings.append((before, letters))
        if not self.spellings:
            raise InputError("its vocabulary cannot tell the option letters apart", "Choose another model.", name)

    def __call__(self, prompt: Prompt, done: Pass) -> np.ndarray:
        decoded: list[int] | None = None
        scores = []
        for before, letters in self.spellings:
            if decoded is None or decoded[: len(before)] != before:  # Usually the first pass serves both spellings.
                decoded, steps = before, self.decoder(done.states, before)
            opening = sum(steps[step, token] for step, token in enumerate(before))
            scores.append(opening + steps[len(before), letters[: len(prompt.options)]])
        return np.asarray(np.logaddexp.reduce(scores))
