"""A bidirectional GRU over texts of unequal length, in which neither direction ever reads padding."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from importlib.util import find_spec
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence

# A gradient times the slope of the function, given its output.
_SIGMOID, _TANH = torch.ops.aten.sigmoid_backward.grad_input, torch.ops.aten.tanh_backward.default
_PRODUCTS: ContextVar[torch.dtype | None] = ContextVar("products", default=None)


@contextmanager
def autocast_only_grus(device: str) -> Iterator[None]:
    """Narrow mixed precision, if it is on, to the GRUs' large products.

    A word model's other products are small and of ever new shapes, and so slower in bf16. And under CUDA's autocast,
    `nn.GRU` would run in fp16, whatever type was asked for, where small gradients vanish.
    """
    mixed = torch.is_autocast_enabled(device)
    if mixed and device == "cpu":
        # PyTorch and oneDNN each keep a kernel for every shape, 1,024 by default. Shapes hardly recur here, so those
        # only take up memory. The limits are read at the process's first product in bf16.
        for limit in ("LRU_CACHE_CAPACITY", "ONEDNN_PRIMITIVE_CACHE_CAPACITY"):
            os.environ.setdefault(limit, "64")
    before = _PRODUCTS.set(torch.get_autocast_dtype(device) if mixed else None)
    try:
        with torch.autocast(device, enabled=False):
            yield
    finally:
        _PRODUCTS.reset(before)


@cache
def _runs_triton(device: torch.device) -> bool:
    """Triton comes with PyTorch's CUDA builds for Linux, and needs a C compiler. Our kernels need 110 kB of shared
    memory, which only the data-centre cards have: the A100, H100 and B200 and their kin."""
    if device.type != "cuda" or torch.version.hip or not find_spec("triton"):
        return False
    large = torch.cuda.get_device_capability(device) in ((8, 0), (9, 0), (10, 0))
    return large and any(map(shutil.which, ("gcc", "clang")))


class BiGRU(nn.Module):
    """Takes the texts' tokens end to end, [tokens, inputs], and gives [tokens, 2 * hidden] in the same order.

    This is `nn.GRU` on a packed sequence. On a CPU, that builds a gradient the size of the whole batch at every time
    step, so there the same weights go through `_Recurrence`. With `nn.GRU`, a step of training takes 1.8 times the CPU
    time for HAF, and 5.8 times for Stanford AR, which reads a passage as one text (benchmarks/training_speed.py).
    On a large CUDA card in bf16 they go through `recurrent_cuda.py`. Any other GPU runs `nn.GRU` in fp32.
    """

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.gru = nn.GRU(inputs, hidden, bidirectional=True)

    def forward(self, tokens: Tensor, lengths: np.ndarray) -> Tensor:
        if tokens.device.type == "cpu":
            return self.fast(tokens, lengths)
        if _PRODUCTS.get() == torch.bfloat16 and self.gru.hidden_size in (32, 64, 128) and _runs_triton(tokens.device):
            from whichone.networks.layers.recurrent_cuda import bigru

            return bigru(tokens.bfloat16(), lengths, *self._both_directions())
        return self.plain(tokens, lengths)

    @torch.no_grad()
    def start_transparent(self) -> None:
        """For inputs as wide as the output: set the weights so that each state starts out close to its own input."""
        hidden = self.gru.hidden_size
        update, new = slice(hidden, 2 * hidden), slice(2 * hidden, None)
        for weights, own_half in zip(self.gru.all_weights, torch.eye(2 * hidden).chunk(2), strict=True):
            w_ih, w_hh, b_ih, b_hh = weights
            w_ih[new] = own_half
            w_hh[new] *= 0.3
            b_ih[update] = -2  # Keeps about an eighth of the state before.
            b_ih[new] = b_hh[new] = 0

    def plain(self, tokens: Tensor, lengths: np.ndarray) -> Tensor:
        order, running = _packing(lengths)
        packed, _ = self.gru(PackedSequence(tokens[order[0]], running))
        states: Tensor = packed.data[order[0].argsort()]
        return states

    def fast(self, tokens: Tensor, lengths: np.ndarray) -> Tensor:
        order, running = _packing(lengths)
        weights = self._both_directions()
        dtype = _PRODUCTS.get() or weights[0].dtype
        with torch.autocast("cpu", enabled=False):
            states: Tensor = _Recurrence.apply(tokens.to(dtype), order, running.tolist(), *weights)
        return states

    def _both_directions(self) -> list[Tensor]:
        return [torch.stack(pair) for pair in zip(*self.gru.all_weights, strict=True)]


def _packing(lengths: np.ndarray) -> tuple[Tensor, Tensor]:
    """The token that each direction reads at each step, [2, tokens], and how many texts still run at each step."""
    sizes = torch.as_tensor(lengths)
    ends = sizes.cumsum(0)
    sizes, longest_first = sizes.sort(descending=True, stable=True)
    ends, steps = ends[longest_first], torch.arange(int(sizes[0]))[:, None]
    running = steps < sizes
    return torch.stack([(ends - sizes + steps)[running], (ends - 1 - steps)[running]]), running.sum(1)


class _Recurrence(torch.autograd.Function):
    """Both directions at once, with the gradient written out. Inside, tensors are [2, packed tokens, ...].

    r = sigmoid(x_r + h W_r + b_r)      n  = tanh(x_n + r * (h W_n + b_n))
    z = sigmoid(x_z + h W_z + b_z)      h' = (1 - z) * n + z * h

    Each step writes into its rows of a few large tensors, so that nothing of their size is copied. The products
    over all tokens at once take the tokens' type, which may be bf16. The steps always take the weights' type.
    """

    @staticmethod
    def forward(ctx: Any, tokens: Tensor, order: Tensor, running: list[int], *weights: Tensor) -> Tensor:
        w_ih, w_hh, b_ih, b_hh = weights
        hidden, transposed = w_hh.shape[-1], w_hh.mT.contiguous()
        bias = torch.cat([(b_ih + b_hh)[:, : 2 * hidden], b_hh[:, 2 * hidden :]], 1)[:, None]
        bias_x_n = b_ih[:, None, 2 * hidden :]
        packed = tokens.index_select(0, order.flatten()).view(2, *tokens.shape)
        gates = (packed @ w_ih.to(packed.dtype).mT).to(w_ih.dtype)  # x without its bias; after each step, r, z and n.
        recurrent_n, states = gates.new_empty(2, 2, len(tokens), hidden)

        before = gates.new_zeros(2, running[0], hidden)
        columns = (gates[..., : 2 * hidden], *gates.chunk(3, -1), recurrent_n, states)
        for r_and_z, r, z, n, kept, h in _steps(columns, running):
            before = before[:, : h.shape[1]]
            for_r_and_z, for_n = torch.baddbmm(bias, before, transposed).split_with_sizes((2 * hidden, hidden), -1)
            r_and_z.add_(for_r_and_z).sigmoid_()
            n.copy_(torch.addcmul(n, r, kept.copy_(for_n)).add_(bias_x_n).tanh_())
            before = torch.lerp(n, before, z, out=h)

        ctx.save_for_backward(packed, gates, recurrent_n, states, order, w_ih, w_hh)
        ctx.running = running
        return torch.index_select(states.flatten(0, 1), 0, _unpacking(order).T.flatten()).view(len(tokens), -1)

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        packed, gates, recurrent_n, states, order, w_ih, w_hh = ctx.saved_tensors
        running, hidden = ctx.running, w_hh.shape[-1]
        rows = 2 * order + torch.arange(2)[:, None]
        d_states = gradients[0].reshape(-1, hidden).index_select(0, rows.flatten()).view_as(states)
        earlier = [h[:, :count] for h, count in zip(states.split(running, 1), running[1:], strict=False)]
        befores = torch.cat([states.new_zeros(2, running[0], hidden), *earlier], 1)

        d_all = gates.new_empty(*gates.shape[:2], 4 * hidden)  # For x_n; for r and z, on both sides; for h W_n + b_n.
        columns = (d_states, *gates.chunk(3, -1), recurrent_n, befores, *d_all.chunk(4, -1), d_all[..., hidden:])
        carried = states.new_zeros(2, 0, hidden)
        for d_h, r, z, n, for_n, before, d_n, d_r, d_z, d_for_n, d_step in reversed(_steps(columns, running)):
            d_h[:, : carried.shape[1]].add_(carried)
            carried = d_h * z
            d_n.copy_(_TANH(d_h - carried, n))
            _SIGMOID((before - n).mul_(d_h), z, grad_input=d_z)
            _SIGMOID(d_n * for_n, r, grad_input=d_r)
            torch.mul(d_n, r, out=d_for_n)
            carried.baddbmm_(d_step, w_hh)

        sums, d_all = d_all.sum(1), d_all.to(packed.dtype)
        d_inputs, d_recurrent = d_all[..., : 3 * hidden], d_all[..., hidden:]
        d_tokens = None
        if ctx.needs_input_grad[0]:  # Not with frozen word vectors.
            rolled = w_ih.roll(hidden, 1).to(packed.dtype)  # `roll` turns r, z, n into n, r, z.
            d_packed = (d_inputs @ rolled).flatten(0, 1)
            forwards, backwards = (d_packed.index_select(0, places) for places in _unpacking(order))
            d_tokens = forwards.add_(backwards)
        d_w_ih, d_b_ih = (d_inputs.mT @ packed).roll(-hidden, 1), sums[:, : 3 * hidden].roll(-hidden, 1)
        return d_tokens, None, None, d_w_ih, d_recurrent.mT @ befores.to(packed.dtype), d_b_ih, sums[:, hidden:]


def _unpacking(order: Tensor) -> Tensor:
    """Where each token lies among both directions' packed tokens, [2, tokens]."""
    return torch.empty_like(order).scatter_(1, order, torch.arange(order.numel()).view_as(order))


def _steps(tensors: Sequence[Tensor], running: list[int]) -> list[tuple[Tensor, ...]]:
    return list(zip(*(tensor.split(running, 1) for tensor in tensors), strict=True))
