"""A frozen encoder, and the decoder that may go with it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn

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


Run = Callable[[Sequence[int], Sequence[slice]], Pass]  # Token ids, and the spans to watch.


def averaging(spans: Sequence[slice]) -> tuple[Tensor, Tensor]:
    """The spans' positions [rows], and the matrix [spans, rows] that takes each span's mean over them."""
    rows = [torch.arange(span.start, span.stop) for span in spans]
    return torch.cat(rows), torch.block_diag(*(torch.ones(len(each)) / len(each) for each in rows))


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
            self.stack = load_network("AutoModelForTextEncoding", model).encoder
            self.stack.block = self.stack.block[: max(layers)]
        else:
            network = load_network("AutoModel", model)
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
        far = torch.tensor(first.relative_attention_num_buckets // 2 - 1, device=rows.device)
        bias[..., : rows[0]] = first.relative_attention_bias(far)[:, None, None]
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
