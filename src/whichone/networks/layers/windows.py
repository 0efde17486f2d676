"""One verdict from the windows of a long passage, with a gradient. `readers/windows.py` answers in the same way."""

from __future__ import annotations

import torch
from torch import Tensor

from whichone.networks.inputs import HIGHEST_POWER
from whichone.networks.layers.masking import masked_softmax


def combine_windows(logits: Tensor) -> Tensor:
    """[..., windows, options] -> [..., options]: the mean of the windows' log-probabilities, weighted by confidence.

    Minus infinity marks an option that is not offered, and fills a window that is only padding.
    """
    if logits.shape[-2] == 1:
        return logits[..., 0, :]
    real = logits != -torch.inf
    logs = logits.masked_fill(~real, torch.finfo(logits.dtype).min).log_softmax(-1)
    count = real.any(-1).sum(-1, keepdim=True)
    weights = masked_softmax(count.clamp(max=HIGHEST_POWER) * logs.detach().amax(-1), real.any(-1), -1)
    mean = (weights[..., None] * logs.masked_fill(~real, 0)).sum(-2).masked_fill(~real[..., 0, :], -torch.inf)
    return torch.where(count == 1, logits[..., 0, :], mean)
