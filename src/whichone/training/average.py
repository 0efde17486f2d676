"""A running mean of a network's weights. At a constant learning rate it is better than any one step's."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import torch
from torch import Tensor

EVERY = 8  # Steps between updates: each goes over the whole embedding table, which a training step does not.


class Average:
    """The mean reaches back about `share` of the steps so far. With a share of 0 it holds nothing and does nothing."""

    def __init__(self, weights: Mapping[str, Tensor], share: float) -> None:
        self.weights, self.share = weights, share
        self.means = {name: weight.detach().clone() for name, weight in weights.items()} if share else {}

    @torch.no_grad()
    def update(self, steps: int) -> None:
        reach = max(self.share * steps, EVERY)
        if reach == EVERY or steps % EVERY == 0:
            for name, mean in self.means.items():
                mean.lerp_(self.weights[name], EVERY / reach)

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """The network has the mean for its weights inside this block."""
        self._swap()
        try:
            yield
        finally:
            self._swap()

    @torch.no_grad()
    def _swap(self) -> None:
        for name, mean in self.means.items():
            own = self.weights[name].clone()
            self.weights[name].copy_(mean)
            mean.copy_(own)

    def restore(self, means: Mapping[str, Tensor]) -> None:
        for name, mean in self.means.items():
            mean.copy_(means[name])
