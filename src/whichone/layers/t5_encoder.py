"""T5's encoder in PyTorch: a loop of our own over the stock blocks, so that it can take `Shortcuts`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from whichone.layers.encoder import Pass, Shared, Shortcuts, averaging
from whichone.layers.layout import Prompt
from whichone.layers.pretrained import Pretrained
from whichone.layers.stock import load_network


class T5Encoder(nn.Module):
    """Gives the states of the chosen `layers` (counted from 1), side by side.

    T5 normalises only after its last layer, so that norm is applied to each chosen layer, and layers above the
    highest are not run.
    """

    def __init__(self, model: Pretrained, layers: Sequence[int], shortcuts: Shortcuts) -> None:
        super().__init__()
        self.layers, self.shortcuts = tuple(layers), shortcuts
        self.stack = load_network("AutoModelForTextEncoding", model).encoder
        self.stack.block = self.stack.block[: max(layers)]

    def read_passage(self, prompt: Prompt) -> Shared:
        x, end = self._embed(prompt.without_question), prompt.passage.stop
        bias, memory = self._bias(len(x)), []
        for block in self.stack.block[: self.shortcuts.shared]:
            q, k, v = _project(block, x, 0)
            memory.append((k[:, :end], v[:, :end]))
            x = _update(block, x, q, k, v, bias)
        return Shared(x[:end], memory)

    def read_question(self, prompt: Prompt, watched: Sequence[slice], shared: Shared | None) -> Pass:
        x, end = self._embed(prompt.ids), prompt.passage.stop
        bias = self._bias(len(x))
        if shared is not None:
            x = x[end:]
            for block, (keys, values) in zip(self.stack.block, shared.memory, strict=False):
                q, k, v = _project(block, x, 0)
                x = _update(block, x, q, torch.cat([keys, k], 1), torch.cat([values, v], 1), bias[:, end:])
            x = torch.cat([shared.states, x])

        states, attention, top = {}, [], max(self.layers)
        watch = self._watcher(bias, watched) if watched else None
        for number in range(self.shortcuts.shared + 1, top + 1):
            block, start = self.stack.block[number - 1], end if number > top - self.shortcuts.skipped else 0
            q, k, v = _project(block, x, start)
            if watch:
                attention.append(watch(q, k, start))
            x = states[number] = torch.cat([x[:start], _update(block, x[start:], q, k, v, bias[:, start:])])
        chosen = torch.cat([self.stack.final_layer_norm(states[number]) for number in self.layers], -1)
        return Pass(chosen.float(), self.shortcuts.all_layers(torch.stack(attention)) if watched else None)

    @property
    def _first(self) -> Any:
        """The attention that holds every layer's position bias."""
        return self.stack.block[0].layer[0].SelfAttention

    def _embed(self, ids: Sequence[int]) -> Tensor:
        table: Tensor = self.stack.embed_tokens.weight
        return table[torch.tensor(ids, device=table.device)]

    def _bias(self, tokens: int) -> Tensor:
        bias: Tensor = self._first.compute_bias(tokens, tokens)[0].contiguous()
        return bias

    def _watcher(self, bias: Tensor, watched: Sequence[slice]) -> Callable[[Tensor, Tensor, int], Tensor]:
        """Works out one layer of `Pass.attention`, which the fused kernel that updates the states does not keep.

        It takes the queries of the tokens from `start` on, the keys of all, and that `start`.
        """
        rows, groups = (tensor.to(bias.device) for tensor in averaging(watched))
        far_behind = self._first.relative_attention_bias.weight[self._first.relative_attention_num_buckets // 2 - 1]
        bias = bias[:, rows]
        bias[..., : rows[0]] = far_behind[:, None, None]
        return lambda q, k, start: (groups @ (q[:, rows - start] @ k.mT + bias).softmax(-1)).float()

    def weights(self) -> dict[str, Tensor]:
        """Under short names that do not depend on transformers: "3.q", "3.wi_0", "3.norm1" and so on."""
        weights = {
            "embedding": self.stack.embed_tokens.weight,
            "positions": self._first.relative_attention_bias.weight,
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


def _project(block: Any, x: Tensor, start: int) -> list[Tensor]:
    """Queries for the tokens from `start` on, and keys and values for all: each [heads, tokens, head width]."""
    y, attention = block.layer[0].layer_norm(x), block.layer[0].SelfAttention
    projected = attention.q(y[start:]), attention.k(y), attention.v(y)
    return [each.unflatten(1, (attention.n_heads, -1)).transpose(0, 1) for each in projected]


def _update(block: Any, x: Tensor, q: Tensor, k: Tensor, v: Tensor, bias: Tensor) -> Tensor:
    """The rest of a block, for the tokens that have queries."""
    mixed = scaled_dot_product_attention(q[None], k[None], v[None], bias[None], scale=1.0)[0]
    updated: Tensor = block.layer[1](x + block.layer[0].SelfAttention.o(mixed.transpose(0, 1).flatten(1)))
    return updated
