"""A frozen encoder, as a reader sees it on any back end."""

from __future__ import annotations

import threading
from collections.abc import Iterable, Iterator
from typing import Protocol

import numpy as np

from whichone.backends.passes import EncoderSpec, Pass
from whichone.networks.inputs import Prompt


class Runner(Protocol):
    """An `EncoderSpec` loaded into one runtime."""

    def each(self, prompts: Iterable[Prompt], attention: bool) -> Iterator[Pass]: ...


class FrozenEncoder(EncoderSpec):
    """Runs the passes that its spec describes. The weights are loaded when it is first used."""

    _runner: Runner | None = None
    _loading = threading.Lock()  # One for all encoders, since loading is the peak of memory.

    def __call__(self, prompt: Prompt) -> np.ndarray:
        """-> [tokens, layers * width]"""
        (done,) = self.each([prompt])
        return done.states

    def each(self, prompts: Iterable[Prompt], attention: bool = False) -> Iterator[Pass]:
        """Each prompt's pass, in order."""
        if self._runner is None:
            with self._loading:
                self._runner = self._runner or self._load()
        yield from self._runner.each(prompts, attention)

    def _load(self) -> Runner:
        if self.backend.runtime == "onnx":
            from whichone.backends.onnx.runner import OnnxRunner

            return OnnxRunner(self)
        from whichone.backends.torch.runner import TorchRunner

        return TorchRunner(self)
