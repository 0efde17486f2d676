"""T5's encoder (Raffel et al. 2020): a loop of our own over transformers' blocks, so that it can take `Shortcuts`.

In a batch, passages are padded on the left and questions on the right. T5's positions are relative, so that changes
nothing, and every question starts in the same column.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.functional import scaled_dot_product_attention

from whichone.networks.inputs import Prompt, Shortcuts, Tail

PADDING = -1


@dataclass(frozen=True)
class Memory:
    """What a batch's passages leave behind: each layer's keys and values, [batch, heads, tokens, head width]."""

    prompts: Sequence[Prompt]
    layers: list[tuple[Tensor, Tensor]] = field(default_factory=list)


class T5Encoder(nn.Module):
    """Gives the states of the chosen `layers` (counted from 1) of transformers' `stack`, side by side.

    T5 normalises only after its last layer, so that norm is applied to each chosen layer, and layers above the
    highest are not run.
    """

    def __init__(self, stack: Any, layers: Sequence[int], shortcuts: Shortcuts, careful: Shortcuts) -> None:
        super().__init__()
        self.layers, self.shortcuts, self.careful, self.stack = tuple(layers), shortcuts, careful, stack
        self.stack.block = self.stack.block[: max(layers)]

    def forward(
        self, prompts: Sequence[Prompt], watch: bool, memory: Memory | None = None
    ) -> list[tuple[Tensor, Tensor | None]]:
        """Each prompt's states [tokens, layers * width] and, with `watch`, its attention as `Pass` describes it.

        An empty `memory` is filled for `follow`.
        """
        end, top = max(prompt.passage.stop for prompt in prompts), max(self.layers)
        x, bias = self._embed([(prompt.ids, prompt.passage.stop) for prompt in prompts], end)
        shortcuts = self.careful if prompts[0].careful else self.shortcuts  # A batch is all of one kind.
        if shortcuts.shared:
            x = self._shared_layers(prompts, x[:, end:], bias[:, :, end:], shortcuts.shared, memory)

        states, looked = {}, []
        far_bias = self._far_bias(prompts, bias[:, :, end:], end) if watch else None
        for number in range(shortcuts.shared + 1, top + 1):
            block, start = self.stack.block[number - 1], end if number > top - shortcuts.skipped else 0
            q, k, v = _project(block, x, start)
            if memory:
                memory.layers.append((k[:, :, :end], v[:, :, :end]))
            if far_bias is not None and number > self.shortcuts.shared:
                looked.append(_means(prompts, (q[:, :, end - start :] @ k.mT + far_bias).float().softmax(-1)))
            x = torch.cat([x[:, :start], _update(block, x[:, start:], q, k, v, bias[:, :, start:])], 1)
            if number in self.layers:
                states[number] = self.stack.final_layer_norm(x).float()

        chosen, passes = torch.cat([states[number] for number in self.layers], -1), []
        for row, prompt in enumerate(prompts):
            real = slice(end - prompt.passage.stop, end - prompt.passage.stop + len(prompt.ids))
            attention = torch.stack([layer[row][..., real] for layer in looked]).float() if watch else None
            passes.append((chosen[row, real], attention))
        return passes

    def follow(self, memory: Memory, tails: Mapping[int, Tail]) -> list[Tensor]:
        """The last states [tokens, width] of each tail, in place of the own tail of the prompt at that row."""
        rows, end = list(tails), memory.layers[0][0].shape[2]
        heads = [memory.prompts[row].ids[: memory.prompts[row].passage.stop] for row in rows]
        x, bias = self._embed([(head + tails[row], len(head)) for head, row in zip(heads, rows, strict=True)], end)
        x, bias = x[:, end:], bias[:, :, end:]
        for block, (keys, values) in zip(self.stack.block, memory.layers, strict=True):
            x = _after(block, x, keys[rows], values[rows], bias)
        states = self.stack.final_layer_norm(x).float()
        return [own[: len(tails[row])] for own, row in zip(states, rows, strict=True)]

    def _shared_layers(
        self, prompts: Sequence[Prompt], asked: Tensor, bias: Tensor, depth: int, memory: Memory | None
    ) -> Tensor:
        """Each distinct passage goes through them once, and every question looks at its own."""
        wanted = [(prompt.without_question, prompt.passage.stop) for prompt in prompts]
        distinct, end = list(dict.fromkeys(wanted)), max(stop for _, stop in wanted)
        own = [distinct.index(each) for each in wanted]
        passages, their_bias = self._embed(distinct, end)
        for block in self.stack.block[:depth]:
            q, k, v = _project(block, passages, 0)
            passages, known = _update(block, passages, q, k, v, their_bias), (k[own, :, :end], v[own, :, :end])
            asked = _after(block, asked, *known, bias)
            if memory:
                memory.layers.append(known)
        return torch.cat([passages[own, :end], asked], 1)

    @property
    def _first(self) -> Any:
        """The attention that holds every layer's position bias."""
        return self.stack.block[0].layer[0].SelfAttention

    def _embed(self, sequences: Sequence[tuple[Sequence[int], int]], end: int) -> tuple[Tensor, Tensor]:
        """Ids with the place where their passage stops -> [batch, tokens, width], [batch, heads, tokens, tokens]"""
        rows = [[PADDING] * (end - stop) + list(ids) for ids, stop in sequences]
        tokens, table = max(map(len, rows)), self.stack.embed_tokens.weight
        ids = torch.tensor([row + [PADDING] * (tokens - len(row)) for row in rows], device=table.device)
        bias = self._first.compute_bias(tokens, tokens).to(self._first.q.weight.dtype).contiguous()
        return table[ids.clamp(min=0)], bias.masked_fill((ids == PADDING)[:, None, None], -torch.inf)

    def _far_bias(self, prompts: Sequence[Prompt], bias: Tensor, end: int) -> Tensor:
        """The questions' rows of the bias, with all that comes before a question equally far away."""
        far = self._first.relative_attention_bias.weight[self._first.relative_attention_num_buckets // 2 - 1]
        bias = bias.clone()
        for row, prompt in enumerate(prompts):
            padding = end - prompt.passage.stop
            bias[row, ..., padding : padding + int(prompt.watched()[0][0])] = far[:, None, None]
        return bias


def _means(prompts: Sequence[Prompt], attention: Tensor) -> list[Tensor]:
    """[batch, heads, tokens after the passage, tokens] -> for each prompt, [heads, 1 + options, tokens]"""
    means = []
    for prompt, own in zip(prompts, attention, strict=True):
        rows, groups = (torch.from_numpy(each).to(own.device) for each in prompt.watched())
        means.append(groups @ own[:, rows - prompt.passage.stop])
    return means


def _project(block: Any, x: Tensor, start: int) -> list[Tensor]:
    """Queries for the tokens from `start` on, and keys and values for all: each [batch, heads, tokens, head width]."""
    y, attention = block.layer[0].layer_norm(x), block.layer[0].SelfAttention
    projected = attention.q(y[:, start:]), attention.k(y), attention.v(y)
    return [each.unflatten(2, (attention.n_heads, -1)).transpose(1, 2) for each in projected]


def _after(block: Any, x: Tensor, keys: Tensor, values: Tensor, bias: Tensor) -> Tensor:
    """A whole block, for tokens that follow those whose `keys` and `values` are known."""
    q, k, v = _project(block, x, 0)
    return _update(block, x, q, torch.cat([keys, k], 2), torch.cat([values, v], 2), bias)


def _update(block: Any, x: Tensor, q: Tensor, k: Tensor, v: Tensor, bias: Tensor) -> Tensor:
    """The rest of a block, for the tokens that have queries."""
    mixed = scaled_dot_product_attention(q, k, v, bias, scale=1.0)
    updated: Tensor = block.layer[1](x + block.layer[0].SelfAttention.o(mixed.transpose(1, 2).flatten(2)))
    return updated
