"""Telling the encoder that a model was made with from any other, which would give confident nonsense."""

from __future__ import annotations

import numpy as np

from whichone.backends.encoder import FrozenEncoder
from whichone.core.schema import InputError, Passage, Question
from whichone.readers.prompts import SinglePass

# Saved models hold this question's mean state, so it must never change.
PROBE = Passage("The ferry left at six.", [Question("When did it leave?", ["At six", "At noon"])])


class WrongEncoder(InputError):
    """A folder holds another encoder than the one that a model needs."""


def probe(layout: SinglePass, encoder: FrozenEncoder) -> np.ndarray:
    """The encoder's mean state for a fixed question."""
    return np.asarray(encoder(layout(PROBE)[0].prompts[0]).mean(0))


class Signature:
    """The encoder that a model was made with: its name, and its `probe`."""

    def __init__(self, name: str, probe: np.ndarray) -> None:
        self.name, self.probe, self.checked = name, probe, False

    def check(self, layout: SinglePass, encoder: FrozenEncoder) -> None:
        """Refuse any other encoder. Only the first call runs it."""
        if self.checked:
            return
        self.check_width(encoder.width, encoder.model.name)
        if not np.linalg.norm(probe(layout, encoder) - self.probe) <= 0.15 * np.linalg.norm(self.probe):
            raise self._refusal(encoder.model.name)
        self.checked = True

    def check_width(self, width: int, place: str) -> None:
        if self.probe.shape != (width,):
            raise self._refusal(place)

    def _refusal(self, place: str) -> WrongEncoder:
        cause = f"is not the encoder that this model was trained on, {self.name}"
        return WrongEncoder(cause, "Name a folder that holds an unchanged copy of that one.", place)
