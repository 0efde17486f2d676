"""Pretrained networks from transformers. No other module imports that library, which takes seconds to load."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import torch
from tokenizers import Tokenizer
from torch import Tensor, nn

from whichone.layers.pretrained import Pretrained

T5_FAMILY = ("t5", "mt5")


@dataclass(frozen=True)
class Pass:
    """One pass of an encoder: `states` [tokens, layers * width].

    If spans were watched and the encoder is a T5, `attention` [all layers, heads, spans, tokens] is where the tokens
    of each span looked, on average.
    """

    states: Tensor
    attention: Tensor | None = None


Run = Callable[[Sequence[int], Sequence[slice]], Pass]  # Token ids, and the spans to watch.


def averaging(spans: Sequence[slice]) -> tuple[Tensor, Tensor]:
    """The spans' positions [rows], and the matrix [spans, rows] that takes each span's mean over them."""
    rows = [torch.arange(span.start, span.stop) for span in spans]
    return torch.cat(rows), torch.block_diag(*(torch.ones(len(each)) / len(each) for each in rows))


@contextmanager
def _loading(model: Pretrained) -> Iterator[Any]:
    """Yield transformers with its load reports silenced, and turn its many errors into one."""
    import transformers
    from transformers.utils import logging

    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield transformers
    except Exception as error:
        raise model.damaged(error) from error
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


def _load(auto_class: str, model: Pretrained) -> Any:
    with _loading(model) as transformers:
        network, report = getattr(transformers, auto_class).from_pretrained(
            model.folder, dtype=torch.float32, output_loading_info=True
        )
        # transformers fills missing weights with noise. Only the pooler, which we never run, may be absent.
        if missing := sorted(name for name in report["missing_keys"] if "pooler" not in name):
            raise ValueError(f"its weights lack {missing[0]}")
    return network.eval().requires_grad_(False)


def load_tokenizer(model: Pretrained) -> Tokenizer:
    """The model's tokenizer, set never to cut or pad."""
    try:
        tokenizer = Tokenizer.from_file(str(model.folder / "tokenizer.json"))
    except Exception:  # No such file, in older models: transformers can build it from their vocabulary.
        with _loading(model) as transformers:
            tokenizer = transformers.AutoTokenizer.from_pretrained(model.folder).backend_tokenizer
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def input_embeddings(model: Pretrained) -> Tensor:
    """-> [the tokenizer's vocabulary, width]"""
    weight: Tensor = _load("AutoModel", model).get_input_embeddings().weight
    return weight


class Encoder(nn.Module):
    """A frozen encoder that gives the states of the chosen `layers` (counted from 1), side by side.

    T5 normalises only after its last layer, so that norm is applied to each chosen layer, and layers above the
    highest are not run.
    """

    def __init__(self, model: Pretrained, layers: Sequence[int]) -> None:
        super().__init__()
        self.layers = tuple(layers)
        self.t5 = model.config["model_type"] in T5_FAMILY
        if self.t5:
            self.stack = _load("AutoModelForTextEncoding", model).encoder
            self.stack.block = self.stack.block[: max(layers)]
        else:
            network = _load("AutoModel", model)
            self.stack = network.get_encoder() if network.config.is_encoder_decoder else network

    def forward(self, ids: Tensor, watched: Sequence[slice] = ()) -> Pass:
        output = self.stack(input_ids=ids[None], output_hidden_states=True)
        states = [output.hidden_states[layer] for layer in self.layers]
        if self.t5:
            top = max(self.layers)
            states = [
                output.last_hidden_state if layer == top else self.stack.final_layer_norm(state)
                for layer, state in zip(self.layers, states, strict=True)
            ]
        attention = self._t5_attention(output.hidden_states, watched) if watched and self.t5 else None
        return Pass(torch.cat(states, -1)[0].float(), attention)

    def _t5_attention(self, inputs: Sequence[Tensor], watched: Sequence[slice]) -> Tensor:
        """Worked out again from each layer's input, since the fused kernels that answer fastest do not keep it."""
        rows, groups = (tensor.to(inputs[0].device) for tensor in averaging(watched))
        first, tokens = self.stack.block[0].layer[0].SelfAttention, inputs[0].shape[1]
        bias, layers = first.compute_bias(tokens, tokens)[0, :, rows], []
        for block, states in zip(self.stack.block, inputs, strict=False):
            x, attention = block.layer[0].layer_norm(states[0]), block.layer[0].SelfAttention
            q, k = (each.unflatten(1, (first.n_heads, -1)) for each in (attention.q(x[rows]), attention.k(x)))
            layers.append(groups @ (torch.einsum("rhd,thd->hrt", q, k) + bias).softmax(-1))
        return torch.stack(layers).float()

    def t5_weights(self) -> dict[str, Tensor]:
        """T5's weights under short names that do not depend on transformers: "3.q", "3.wi_0", "3.norm1" and so on."""
        weights = {
            "embedding": self.stack.embed_tokens.weight,
            "positions": self.stack.block[0].layer[0].SelfAttention.relative_attention_bias.weight,
            "norm": self.stack.final_layer_norm.weight,
        }
        for number, block in enumerate(self.stack.block, 1):
            attention, feed_forward = block.layer
            weights[f"{number}.norm1"] = attention.layer_norm.weight
            weights[f"{number}.norm2"] = feed_forward.layer_norm.weight
            for part in (attention.SelfAttention, feed_forward.DenseReluDense):
                for name, child in part.named_children():
                    if isinstance(child, nn.Linear):
                        weights[f"{number}.{name}"] = child.weight
        return weights


class Decoder(nn.Module):
    """The decoder of an encoder-decoder model, run on states that were encoded elsewhere."""

    def __init__(self, model: Pretrained) -> None:
        super().__init__()
        self.network = _load("AutoModelForSeq2SeqLM", model)
        self.start: int = self.network.generation_config.decoder_start_token_id or 0

    def forward(self, states: Tensor, written: Sequence[int]) -> Tensor:
        """The next token's log-probabilities before and after each of `written`: [len(written) + 1, vocabulary]."""
        from transformers.modeling_outputs import BaseModelOutput

        device = self.network.device
        encoded = BaseModelOutput(last_hidden_state=states[None].to(device, torch.float32))
        ids = torch.tensor([[self.start, *written]], device=device)
        logits: Tensor = self.network(encoder_outputs=encoded, decoder_input_ids=ids, use_cache=False).logits
        return logits[0].float().log_softmax(-1)
