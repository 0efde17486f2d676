"""A BiGRU's time steps as one Triton kernel, and their gradient as another. `recurrent.py` has the equations.

On texts of unequal length, cuDNN starts several kernels for every time step, and the GPU mostly waits. Here one
program takes one direction of a few texts from end to end, with the recurrent weights held on the chip.
"""

# mypy: disable-error-code="untyped-decorator, no-untyped-def"

from typing import Any

import numpy as np
import torch
import triton
import triton.language as tl
from torch import Tensor

TEXTS = 16  # Of one program. A matrix product needs this many rows.


@triton.jit
def _texts(spans, count, texts: tl.constexpr):
    """The first token and the length of each of this program's texts."""
    mine = tl.program_id(0) * texts + tl.arange(0, texts)
    return tl.load(spans + mine, mine < count, 0), tl.load(spans + count + mine, mine < count, 0)


@triton.jit
def _rows(starts, lengths, step):
    """Where this program's direction is at a step, in a tensor that is [tokens, 2, ...]."""
    direction = tl.program_id(1)
    return (2 * (starts + tl.where(direction == 0, step, lengths - 1 - step)) + direction).to(tl.int64)[:, None]


@triton.jit(do_not_specialize=["count"])
def _forward(x, w_hh, b_hh, spans, states, befores, gates, count, size: tl.constexpr, texts: tl.constexpr):
    starts, lengths = _texts(spans, count, texts)
    units = tl.arange(0, size)[None, :]
    w = w_hh + tl.program_id(1) * 3 * size * size + units * size + tl.arange(0, size)[:, None]
    w_r, w_z, w_n = tl.load(w), tl.load(w + size * size), tl.load(w + 2 * size * size)
    b = b_hh + tl.program_id(1) * 3 * size + units
    b_r, b_z, b_n = tl.load(b), tl.load(b + size), tl.load(b + 2 * size)
    h = tl.zeros((texts, size), tl.float32)
    for step in range(tl.max(lengths)):
        rows, running = _rows(starts, lengths, step), (step < lengths)[:, None]
        own, kept, before = x + rows * 3 * size + units, gates + rows * 4 * size + units, h.to(w_r.dtype)
        x_r, x_z, x_n = tl.load(own, running, 0), tl.load(own + size, running, 0), tl.load(own + 2 * size, running, 0)
        r = tl.sigmoid(x_r + tl.dot(before, w_r) + b_r)
        z = tl.sigmoid(x_z + tl.dot(before, w_z) + b_z)
        for_n = tl.dot(before, w_n) + b_n
        n = 2 * tl.sigmoid(2 * (x_n + r * for_n)) - 1  # tanh
        h = n + z * (h - n)
        tl.store(states + rows * size + units, h, running)
        tl.store(befores + rows * size + units, before, running)
        tl.store(kept, r, running)
        tl.store(kept + size, z, running)
        tl.store(kept + 2 * size, n, running)
        tl.store(kept + 3 * size, for_n, running)


@triton.jit(do_not_specialize=["count"])
def _backward(d_states, w_hh, spans, befores, gates, d_x, d_steps, count, size: tl.constexpr, texts: tl.constexpr):
    starts, lengths = _texts(spans, count, texts)
    units = tl.arange(0, size)[None, :]
    w = w_hh + tl.program_id(1) * 3 * size * size + tl.arange(0, size)[:, None] * size + units
    w_r, w_z, w_n = tl.load(w), tl.load(w + size * size), tl.load(w + 2 * size * size)
    carried, longest = tl.zeros((texts, size), tl.float32), tl.max(lengths)
    for done in range(longest):
        step = longest - 1 - done
        rows, running = _rows(starts, lengths, step), (step < lengths)[:, None]
        kept, own = gates + rows * 4 * size + units, rows * 3 * size + units
        r, z = tl.load(kept, running, 0).to(tl.float32), tl.load(kept + size, running, 0).to(tl.float32)
        n, for_n = tl.load(kept + 2 * size, running, 0).to(tl.float32), tl.load(kept + 3 * size, running, 0)
        d_h = carried + tl.load(d_states + rows * size + units, running, 0)
        d_n = d_h * (1 - z) * (1 - n * n)
        d_z = (d_h * (tl.load(befores + rows * size + units, running, 0) - n) * z * (1 - z)).to(w_r.dtype)
        d_r, d_for_n = (d_n * for_n * r * (1 - r)).to(w_r.dtype), (d_n * r).to(w_r.dtype)
        carried = d_h * z + tl.dot(d_r, w_r) + tl.dot(d_z, w_z) + tl.dot(d_for_n, w_n)
        tl.store(d_x + own, d_r, running)
        tl.store(d_x + own + size, d_z, running)
        tl.store(d_x + own + 2 * size, d_n, running)
        tl.store(d_steps + own, d_r, running)
        tl.store(d_steps + own + size, d_z, running)
        tl.store(d_steps + own + 2 * size, d_for_n, running)


class _Steps(torch.autograd.Function):
    """The products take the type of `x`, and the states stay in fp32."""

    @staticmethod
    def forward(ctx: Any, x: Tensor, w_hh: Tensor, b_hh: Tensor, spans: Tensor) -> Tensor:
        size, count, w_hh = w_hh.shape[-1], spans.shape[1], w_hh.to(x.dtype)
        states, befores = b_hh.new_empty(len(x), 2 * size), x.new_empty(len(x), 2, size)
        gates = x.new_empty(len(x), 2, 4 * size, dtype=torch.float16)  # bf16 is too coarse for a gate near 1.
        with torch.cuda.device_of(x):
            _forward[triton.cdiv(count, TEXTS), 2](
                x, w_hh, b_hh, spans, states, befores, gates, count, size, TEXTS, num_warps=8, num_stages=1
            )
        ctx.save_for_backward(w_hh, spans, befores, gates)
        return states

    @staticmethod
    def backward(ctx: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        w_hh, spans, befores, gates = ctx.saved_tensors
        size, count, d_states = w_hh.shape[-1], spans.shape[1], gradients[0].contiguous()
        d_x, d_steps = befores.new_empty(2, len(befores), 2, 3 * size)
        _backward[triton.cdiv(count, TEXTS), 2](
            d_states, w_hh, spans, befores, gates, d_x, d_steps, count, size, TEXTS, num_warps=8, num_stages=1
        )
        d_w_hh = d_steps.permute(1, 2, 0) @ befores.transpose(0, 1)
        return d_x.flatten(1), d_w_hh.float(), d_steps.sum(0, dtype=torch.float32), None


def bigru(tokens: Tensor, lengths: np.ndarray, w_ih: Tensor, w_hh: Tensor, b_ih: Tensor, b_hh: Tensor) -> Tensor:
    """[tokens, inputs] -> [tokens, 2 * hidden]. Each weight holds both directions: [2, 3 * hidden, ...]."""
    spans = np.stack([lengths.cumsum() - lengths, lengths])[:, np.argsort(-lengths, kind="stable")]
    on_device = torch.from_numpy(np.ascontiguousarray(spans, np.int32)).to(tokens.device, non_blocking=True)
    x = torch.nn.functional.linear(tokens, w_ih.flatten(0, 1).to(tokens.dtype), b_ih.flatten().to(tokens.dtype))
    states: Tensor = _Steps.apply(x, w_hh, b_hh, on_device)
    return states
