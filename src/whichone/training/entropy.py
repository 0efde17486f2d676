"""How flat a network's attentions are."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

import torch
from torch import Tensor, nn

from whichone.networks.layers.masking import MaskedSoftmax


@contextmanager
def watching(network: nn.Module) -> Iterator[dict[str, Tensor]]:
    """For each attention, the entropy of all its rows in this block, and what uniform rows would have had: [2].

    Their ratio is 1 for an attention that is flat, and 0 for one that picks a single place.
    """
    sums: dict[str, Tensor] = {}

    def add(name: str, _: nn.Module, arguments: tuple[Tensor, Tensor], weights: Tensor) -> None:
        places = arguments[1].expand_as(weights).sum(-1).clamp(min=1)
        sums[name] += torch.stack([torch.special.entr(weights.float()).sum(), places.log().sum()])

    with ExitStack() as hooks:
        for path, module in network.named_modules():
            if isinstance(module, MaskedSoftmax):
                name = "_".join(["entropy", *path.split(".")[:-1]])
                sums[name] = torch.zeros(2, device=next(network.parameters()).device)
                hooks.enter_context(module.register_forward_hook(partial(add, name)))
        yield sums
