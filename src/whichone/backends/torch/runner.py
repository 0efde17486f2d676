"""A frozen encoder in PyTorch, and the decoder that may go with it."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, cast

import numpy as np
import torch
from torch import Tensor, nn

from whichone.backends.backend import Backend
from whichone.backends.passes import EncoderSpec, Pass, reviewed
from whichone.backends.torch.batches import in_batches
from whichone.backends.torch.device import answering
from whichone.networks.inputs import Prompt, Tail
from whichone.networks.layers.masking import pad
from whichone.networks.pretrained import Pretrained
from whichone.networks.stock import StockEncoder, decode, load_network
from whichone.networks.t5 import Memory, T5Encoder


class TorchRunner:
    def __init__(self, spec: EncoderSpec) -> None:
        model, self.backend, self.letters = spec.model, spec.backend, list(spec.letters)
        self.encoder: nn.Module
        if model.is_t5:
            self.whole = load_network("AutoModelForSeq2SeqLM" if self.letters else "AutoModelForTextEncoding", model)
            self.encoder = T5Encoder(self.whole.encoder, spec.layers, spec.shortcuts, spec.careful)
        else:
            self.whole = self.encoder = StockEncoder(model, spec.layers)
        if self.backend.precision == "bf16":  # Only the products: the residual stream and the norms keep their bits.
            for module in self.encoder.modules():
                if isinstance(module, nn.Linear):
                    module.to(torch.bfloat16)
        self.whole.to(self.backend.device)

    def each(self, prompts: Iterable[Prompt], attention: bool) -> Iterator[Pass]:
        for _, alike in itertools.groupby(prompts, lambda prompt: prompt.careful):
            yield from in_batches(
                alike, lambda prompt: len(prompt.ids), lambda some: self._run(some, attention), self.backend
            )

    def _run(self, prompts: Sequence[Prompt], attention: bool) -> list[Pass]:
        if self.letters:
            return self._with_letters(prompts, attention)
        with answering(self.backend):
            return [Pass(*map(_array, parts)) for parts in self.encoder(prompts, attention)]

    def _with_letters(self, prompts: Sequence[Prompt], attention: bool) -> list[Pass]:
        encoder, memory = cast(T5Encoder, self.encoder), Memory(prompts)

        def ask(tails: dict[int, Tail]) -> list[np.ndarray]:
            with answering(self.backend):
                followed = encoder.follow(memory, tails)
            return self._letters(followed)

        with answering(self.backend):
            read = encoder(prompts, attention, memory if any(prompt.review for prompt in prompts) else None)
        first = self._letters([own[prompt.passage.stop :] for (own, _), prompt in zip(read, prompts, strict=True)])
        verdicts = zip(read, reviewed(prompts, first, ask), strict=True)
        return [Pass(_array(states), _array(looked), logits) for (states, looked), logits in verdicts]

    def _letters(self, asked: Sequence[Tensor]) -> list[np.ndarray]:
        return list(_array(decode(self.whole, *pad(asked), written=())[:, 0, self.letters]))


def _array(tensor: Tensor | None) -> Any:
    return None if tensor is None else tensor.cpu().numpy()


class Decoder:
    """The decoder of any encoder-decoder model, run on states that were encoded elsewhere."""

    def __init__(self, model: Pretrained, backend: Backend) -> None:
        self.network = load_network("AutoModelForSeq2SeqLM", model).to(backend.device)

    def __call__(self, states: np.ndarray, written: Sequence[int]) -> np.ndarray:
        """The next token's log-probabilities before and after each of `written`: [len(written) + 1, vocabulary]."""
        batch = pad([torch.from_numpy(states).to(self.network.device)])
        return decode(self.network, *batch, written)[0].log_softmax(-1).cpu().numpy()
