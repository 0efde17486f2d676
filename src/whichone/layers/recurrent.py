"""A bidirectional GRU over texts of unequal length, in which neither direction ever reads padding."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence


class BiGRU(nn.Module):
    """Takes the texts' tokens end to end, [tokens, inputs], and gives [tokens, 2 * hidden] in the same order.

    This is `nn.GRU` on a packed sequence. On a CPU, that builds a gradient the size of the whole batch at every time
    step, so there the same weights go through `_Recurrence`.
    """

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.gru = nn.GRU(inputs, hidden, bidirectional=True)

    def forward(self, tokens: Tensor, lengths: Sequence[int]) -> Tensor:
        return self.fast(tokens, lengths) if tokens.device.type == "cpu" else self.plain(tokens, lengths)

    def plain(self, tokens: Tensor, lengths: Sequence[int]) -> Tensor:
        order, running = _packing(lengths)
        packed, _ = self.gru(PackedSequence(tokens[order[0]], running))
        states: Tensor = packed.data[order[0].argsort()]
        return states

    def fast(self, tokens: Tensor, lengths: Sequence[int]) -> Tensor:
        order, running = _packing(lengths)
        w_ih, w_hh, b_ih, b_hh = (torch.stack(pair) for pair in zip(*self.gru.all_weights, strict=True))
        inputs = torch.baddbmm(b_ih[:, None], tokens.index_select(0, order.flatten()).view(2, *tokens.shape), w_ih.mT)
        with torch.autocast("cpu", enabled=False):
            packed = _Recurrence.apply(inputs.to(w_hh.dtype), w_hh, b_hh, running.tolist())
        return torch.cat([way.index_select(0, back) for way, back in zip(packed, order.argsort(), strict=True)], -1)


def _packing(lengths: Sequence[int]) -> tuple[Tensor, Tensor]:
    """The token that each direction reads at each step, [2, tokens], and how many texts still run at each step."""
    sizes = torch.tensor(lengths)
    ends = sizes.cumsum(0)
    sizes, longest_first = sizes.sort(descending=True, stable=True)
    ends, steps = ends[longest_first], torch.arange(max(lengths))[:, None]
    running = steps < sizes
    return torch.stack([(ends - sizes + steps)[running], (ends - 1 - steps)[running]]), running.sum(1)


class _Recurrence(torch.autograd.Function):
    """Both directions' time loop at once, with its gradient written out. Tensors are [2, packed tokens, ...].

    r = sigmoid(x_r + h W_r + b_r)      n  = tanh(x_n + r * (h W_n + b_n))
    z = sigmoid(x_z + h W_z + b_z)      h' = (1 - z) * n + z * h
    """

    @staticmethod
    def forward(ctx: Any, inputs: Tensor, weight: Tensor, bias: Tensor, running: list[int]) -> Tensor:
        hidden, transposed = weight.shape[-1], weight.mT.contiguous()
        h, steps = inputs.new_zeros(2, running[0], hidden), []
        for x in inputs.split(running, 1):
            before = h[:, : x.shape[1]]
            recurrent = torch.baddbmm(bias[:, None], before, transposed)
            r, z = (x[..., : 2 * hidden] + recurrent[..., : 2 * hidden]).sigmoid_().chunk(2, -1)
            n = torch.addcmul(x[..., 2 * hidden :], r, recurrent[..., 2 * hidden :]).tanh_()
            h = torch.lerp(n, before, z)
            steps.append((h, before, r, z, n, recurrent[..., 2 * hidden :]))
        states, *kept = (torch.cat(column, 1) for column in zip(*steps, strict=True))
        ctx.save_for_backward(weight, *kept)
        ctx.running = running
        return states

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, Tensor, None]:
        weight, before, r, z, n, recurrent_n = ctx.saved_tensors
        by_n = (1 - z) * (1 - n * n)  # How h' changes with what goes into each of the three activations.
        by_z = (before - n) * z * (1 - z)
        by_r = by_n * recurrent_n * r * (1 - r)
        d_recurrent = torch.stack([by_r, by_z, by_n * r], 2)
        d_h = gradients[0].clone(memory_format=torch.contiguous_format)

        steps = list(zip(*(tensor.split(ctx.running, 1) for tensor in (d_h, d_recurrent, z)), strict=True))
        for (d_now, d_gates, z_now), (d_before, _, _) in itertools.pairwise(reversed(steps)):
            through_gates = d_gates.mul_(d_now[:, :, None]).flatten(2)
            d_before[:, : d_now.shape[1]] += torch.baddbmm(d_now * z_now, through_gates, weight)
        steps[0][1].mul_(steps[0][0][:, :, None])

        d_inputs = torch.cat([d_recurrent[:, :, :2].flatten(2), by_n * d_h], -1)
        d_recurrent = d_recurrent.flatten(2)
        return d_inputs, d_recurrent.mT @ before, d_recurrent.sum(1), None
