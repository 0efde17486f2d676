"""Padding and masked reductions. In every mask, True is a real token."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor, nn


def pad(sequences: Sequence[Tensor]) -> tuple[Tensor, Tensor]:
    """Stack [length, ...] tensors as [batch, longest, ...] with a mask [batch, longest]; `longest` is at least 1.

    It takes one copy, and so does its gradient. That of `pad_sequence` copies the whole batch once a sequence.
    """
    tokens, lengths = torch.cat(list(sequences)), [len(sequence) for sequence in sequences]
    mask = torch.arange(max(*lengths, 1)) < torch.tensor(lengths)[:, None]
    places = mask.flatten().nonzero()[:, 0].to(tokens.device)
    padded = tokens.new_zeros(mask.numel(), *tokens.shape[1:]).index_copy_(0, places, tokens)
    return padded.unflatten(0, mask.shape), mask.to(tokens.device)


def masked_softmax(scores: Tensor, mask: Tensor, dim: int) -> Tensor:
    """Softmax over the real positions, in fp32. Where there are none, every weight is zero."""
    weights = scores.float().masked_fill(~mask, torch.finfo(torch.float32).min).softmax(dim)
    return (weights * mask).to(scores.dtype)


class MaskedSoftmax(nn.Module):
    """`masked_softmax` over the last axis, as a module, so that a forward hook can look at an attention."""

    def forward(self, scores: Tensor, mask: Tensor) -> Tensor:
        return masked_softmax(scores, mask, -1)


def masked_mean(states: Tensor, mask: Tensor) -> Tensor:
    """[..., tokens, width] and [..., tokens] -> [..., width]; zero where there is no real token."""
    return (states * mask[..., None]).sum(-2) / mask.sum(-1, keepdim=True).clamp(min=1)
