"""A frozen encoder, as a reader sees it on any back end."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from whichone.backends.hardware import Backend
from whichone.core.schema import InputError
from whichone.networks.inputs import Prompt, Shortcuts, Tail
from whichone.networks.pretrained import Pretrained


@dataclass(frozen=True)
class Pass:
    """One pass of an encoder: `states` [tokens, layers * width].

    If it was asked for and the encoder is a T5, `attention` [layers above the shared, heads, 1 + options, tokens] is
    where the question's and each option's tokens look, on average, if all that comes before the question is equally
    far away. As it is, heads that look at nearby words would always favour the passage's last sentence.

    `letter_logits` are those of `FrozenEncoder.letters` at the decoder's first step, or what the prompt's review made
    of them.
    """

    states: np.ndarray
    attention: np.ndarray | None = None
    letter_logits: np.ndarray | None = None


def reviewed(
    prompts: Sequence[Prompt], logits: Sequence[np.ndarray], ask: Callable[[dict[int, Tail]], Iterable[np.ndarray]]
) -> list[np.ndarray]:
    """Each prompt's logits after its review. The reviews go in step: `ask` gets their tails by the prompts' places."""
    verdicts = list(logits)
    reviews = {place: prompt.review(logits[place]) for place, prompt in enumerate(prompts) if prompt.review}
    replies: dict[int, Any] = dict.fromkeys(reviews)
    while True:
        tails = {}
        for place, reply in replies.items():
            try:
                tails[place] = reviews[place].send(reply)
            except StopIteration as end:
                verdicts[place] = end.value
        if not tails:
            return verdicts
        replies = dict(zip(tails, ask(tails), strict=True))


class Runner(Protocol):
    """A `FrozenEncoder` loaded into one runtime."""

    def each(self, prompts: Iterable[Prompt], attention: bool) -> Iterator[Pass]: ...


class FrozenEncoder:
    """Gives the states of `layers`, counted from 1; none means the last. It is loaded when it is first used.

    With `letters`, which are token ids, the model's decoder takes its first step too. It looks only at what follows
    the passage: by the encoder's last layer the verdict lies there. A careful prompt takes the `careful` shortcuts,
    which are no larger than the others.
    """

    def __init__(
        self,
        model: Pretrained,
        backend: Backend,
        layers: Iterable[int] = (),
        shortcuts: Shortcuts = Shortcuts(),  # noqa: B008  (it is frozen)
        letters: Iterable[int] = (),
        careful: Shortcuts = Shortcuts(),  # noqa: B008
    ) -> None:
        self.model, self.backend, self.shortcuts, self.letters = model, backend, shortcuts, tuple(letters)
        self.layers, self.careful = tuple(layers) or (model.depth,), careful
        if (highest := max(*self.layers, shortcuts.shared + 1)) > model.depth:
            cause = f"has {model.depth} layers, so layer {highest} cannot be read"
            raise InputError(cause, "Name the encoder that the model was trained on, or set other layers.", model.name)
        self.width = len(self.layers) * model.width
        # What sets this apart from other uses of the same files.
        self.use = f"{'.'.join(map(str, self.layers))}{shortcuts}-{backend.precision}" + "-letters" * bool(self.letters)
        self.fingerprint = f"{model.fingerprint}-{self.use}{careful}"
        self._runner: Runner | None = None
        self._lock = threading.Lock()

    @property
    def stages(self) -> dict[str, range]:
        """The layers, cut wherever a kind of prompt stops sharing its passage."""
        shared, top = self.shortcuts.shared, max(self.layers)
        lowest = self.careful.shared or shared
        cuts = {"shared": (0, lowest), "middle": (lowest, shared), "upper": (shared, top)}
        return {name: range(below + 1, last + 1) for name, (below, last) in cuts.items() if below < last}

    def __call__(self, prompt: Prompt) -> np.ndarray:
        """-> [tokens, layers * width]"""
        (done,) = self.each([prompt])
        return done.states

    def each(self, prompts: Iterable[Prompt], attention: bool = False) -> Iterator[Pass]:
        """Each prompt's pass, in order."""
        with self._lock:
            self._runner = self._runner or self._load()
        yield from self._runner.each(prompts, attention)

    def _load(self) -> Runner:
        if self.backend.runtime == "onnx":
            from whichone.backends.onnx.runner import OnnxRunner

            return OnnxRunner(self)
        from whichone.backends.torch.runner import TorchRunner

        return TorchRunner(self)
