"""Sequences of unequal length that lie end to end, and are padded only where a product needs it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

# Padded rows in one piece of work. A CPU pays for every row of padding, and a GPU for every piece.
ROWS_ON_A_CPU, ROWS_ON_A_GPU = 4_096, 524_288


@dataclass(frozen=True)
class Ragged:
    """`rows` is [the sum of `lengths`, ...]. The lengths stay on the CPU, so that a GPU is never waited for."""

    rows: Tensor
    lengths: np.ndarray

    @property
    def starts(self) -> np.ndarray:
        return np.asarray(self.lengths.cumsum() - self.lengths)

    def padded(self, which: np.ndarray | slice = slice(None)) -> tuple[Tensor, Tensor]:
        """Some of the sequences as [sequences, longest, width], and their mask."""
        return take(self.rows, self.starts[which], self.lengths[which], self.lengths[which].max())


def take(rows: Tensor, starts: np.ndarray, lengths: np.ndarray, longest: int) -> tuple[Tensor, Tensor]:
    """Runs of `rows` as [..., longest, width], and their mask [..., longest]. The padding holds other rows."""
    first, count = beside(np.stack([starts, lengths]), rows)[..., None]
    steps = torch.arange(longest, device=rows.device)
    places = (first + steps) % len(rows)
    return rows.index_select(0, places.flatten()).unflatten(0, places.shape), steps < count


def beside(array: np.ndarray, tensor: Tensor) -> Tensor:
    """An array as a tensor on the device of another."""
    return torch.from_numpy(array).to(tensor.device, non_blocking=tensor.is_cuda)


def in_pieces(work: Callable[[np.ndarray], Tensor], lengths: np.ndarray, device: torch.device) -> Tensor:
    """`work(np.arange(len(lengths)))`, done in pieces of like length so that little is padded."""
    most = ROWS_ON_A_CPU if device.type == "cpu" else ROWS_ON_A_GPU
    order, pieces, done = np.argsort(-lengths, kind="stable"), [], 0
    while done < len(order):
        which = order[done : done + max(most // lengths[order[done]], 1)]
        pieces.append(work(which))
        done += len(which)
    return torch.cat(pieces).index_select(0, beside(order.argsort(), pieces[0]))
