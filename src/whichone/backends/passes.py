"""What every runtime of a frozen encoder is given, and what it gives back."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from whichone.backends.backend import Backend
from whichone.core.schema import InputError
from whichone.networks.inputs import Prompt, Shortcuts, Tail
from whichone.networks.pretrained import Pretrained


class EncoderSpec:
    """What a runtime is to compute: the states of `layers`, counted from 1. No layers means the last.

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

    @property
    def stages(self) -> dict[str, range]:
        """The layers, cut wherever a kind of prompt stops sharing its passage."""
        shared, top = self.shortcuts.shared, max(self.layers)
        lowest = self.careful.shared or shared
        cuts = {"shared": (0, lowest), "middle": (lowest, shared), "upper": (shared, top)}
        return {name: range(below + 1, last + 1) for name, (below, last) in cuts.items() if below < last}


@dataclass(frozen=True)
class Pass:
    """One pass of an encoder: `states` [tokens, layers * width].

    If it was asked for and the encoder is a T5, `attention` [layers above the shared, heads, 1 + options, tokens] is
    where the question's and each option's tokens look, on average, if all that comes before the question is equally
    far away. As it is, heads that look at nearby words would always favour the passage's last sentence.

    `letter_logits` are those of `EncoderSpec.letters` at the decoder's first step, or what the prompt's review made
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
