"""Padding and masked reductions. In every mask, True is a real token."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Sequence

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence


def pad(sequences: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
    """Stack [length, ...] tensors as [batch, longest, ...] with a mask [batch, longest]; `longest` is at least 1."""
    padded = pad_sequence(list(sequences), batch_first=True)
    if padded.shape[1] == 0:
        padded = padded.new_zeros(len(sequences), 1, *padded.shape[2:])
    lengths = torch.tensor([len(sequence) for sequence in sequences], device=padded.device)
    return padded, torch.arange(padded.shape[1], device=padded.device) < lengths[:, None]


def masked_softmax(scores: Tensor, mask: Tensor, dim: int) -> Tensor:
    """Softmax over the real positions, in fp32. Where there are none, every weight is zero."""
    weights = scores.float().masked_fill(~mask, torch.finfo(torch.float32).min).softmax(dim)
    return (weights * mask).to(scores.dtype)


def masked_mean(states: Tensor, mask: Tensor) -> Tensor:
    """[..., tokens, width] and [..., tokens] -> [..., width]; zero where there is no real token."""
    return (states * mask[..., None]).sum(-2) / mask.sum(-1, keepdim=True).clamp(min=1)


def groups(items: Sequence[Tensor], sizes: Iterable[int]) -> list[list[Tensor]]:
    """Consecutive runs of `items`, such as each passage's sentences."""
    remaining = iter(items)
    return [list(itertools.islice(remaining, size)) for size in sizes]
