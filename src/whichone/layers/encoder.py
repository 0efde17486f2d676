"""A frozen encoder, and the decoder that may go with it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import torch
from torch import Tensor, nn

from whichone.layers.layout import Prompt
from whichone.layers.pretrained import Pretrained
from whichone.layers.stock import T5_FAMILY, load_network


@dataclass(frozen=True)
class Pass:
    """One pass of an encoder: `states` [tokens, layers * width].

    If spans were watched and the encoder is a T5, `attention` [all layers, heads, spans, tokens] is where the tokens
    of each span look, on average, if all that comes before the spans is equally far away. As it is, heads that look at
    nearby words would always favour the passage's last sentence.
    """

    states: Tensor
    attention: Tensor | None = None


@dataclass(frozen=True)
class Shortcuts:
    """Work that a T5 encoder leaves out. Both numbers count layers.

    In the lowest `shared` layers, the passage is read once for all its questions, beside a stand-in question. In the
    top `skipped` layers, the question and options look at the passage, but the passage's own states are not updated.
    """

    shared: int = 0
    skipped: int = 0

    @staticmethod
    def of(model: Pretrained, layers: Sequence[int], shared_depth: float, skipped_depth: float) -> Shortcuts:
        """From shares of the layers that are run. A layer that the head reads is never shared."""
        if model.config["model_type"] not in T5_FAMILY:
            return Shortcuts()
        layers = layers or [model.depth]
        return Shortcuts(min(round(shared_depth * max(layers)), min(layers) - 1), round(skipped_depth * max(layers)))

    def __str__(self) -> str:
        """An ending for the names under which results are cached."""
        return f"-{self.shared}.{self.skipped}" if self.shared or self.skipped else ""

    def all_layers(self, attention: Tensor) -> Tensor:
        """Attention is not watched in the shared layers. This puts zeros in their place."""
        return torch.cat([attention.new_zeros(self.shared, *attention.shape[1:]), attention])


@dataclass(frozen=True)
class Shared:
    """A passage after the shared layers, and its keys and values in each, as the runtime that made them holds them."""

    states: Any
    memory: list[tuple[Any, Any]]


class Runner(Protocol):
    """An encoder on one runtime."""

    def read_passage(self, prompt: Prompt) -> Shared: ...

    def read_question(self, prompt: Prompt, watched: Sequence[slice], shared: Shared | None) -> Pass:
        """`shared` is what `read_passage` gave, if any layers are shared."""


def averaging(spans: Sequence[slice]) -> tuple[Tensor, Tensor]:
    """The spans' positions [rows], and the matrix [spans, rows] that takes each span's mean over them."""
    rows = [torch.arange(span.start, span.stop) for span in spans]
    return torch.cat(rows), torch.block_diag(*(torch.ones(len(each)) / len(each) for each in rows))


class Encoder(nn.Module):
    """Any frozen encoder but T5, as transformers runs it. It gives the chosen `layers` (from 1) side by side."""

    def __init__(self, model: Pretrained, layers: Sequence[int]) -> None:
        super().__init__()
        self.layers = tuple(layers)
        network = load_network("AutoModel", model)
        self.stack = network.get_encoder() if network.config.is_encoder_decoder else network

    def read_passage(self, prompt: Prompt) -> Shared:
        raise NotImplementedError("only T5 shares layers")

    def read_question(self, prompt: Prompt, watched: Sequence[slice], shared: Shared | None) -> Pass:
        ids = torch.tensor([prompt.ids], device=self.stack.device)
        states = self.stack(input_ids=ids, output_hidden_states=True).hidden_states
        return Pass(torch.cat([states[layer] for layer in self.layers], -1)[0].float())


class Decoder(nn.Module):
    """The decoder of an encoder-decoder model, run on states that were encoded elsewhere."""

    def __init__(self, model: Pretrained) -> None:
        super().__init__()
        self.network = load_network("AutoModelForSeq2SeqLM", model)
        self.start: int = self.network.generation_config.decoder_start_token_id or 0

    def forward(self, states: Tensor, written: Sequence[int]) -> Tensor:
        """The next token's log-probabilities before and after each of `written`: [len(written) + 1, vocabulary]."""
        from transformers.modeling_outputs import BaseModelOutput

        device = self.network.device
        encoded = BaseModelOutput(last_hidden_state=states[None].to(device, torch.float32))
        ids = torch.tensor([[self.start, *written]], device=device)
        logits: Tensor = self.network(encoder_outputs=encoded, decoder_input_ids=ids, use_cache=False).logits
        return logits[0].float().log_softmax(-1)
