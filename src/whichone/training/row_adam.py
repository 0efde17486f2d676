"""Adam for an embedding table, at the cost of the rows that a batch uses."""

from __future__ import annotations

import torch
from torch import Tensor

DECAY, EPSILON = 0.999, 1e-8  # Adam's usual values.


class RowAdam(torch.optim.Optimizer):
    """Moves each row about as far as Adam on the whole table would, which is what TensorFlow ran for the papers.

    There, a row's mean squared gradient also decays in the steps that do not use the row, so a rare word takes steps
    up to 30 times as long as a common one. `SparseAdam` leaves that decay out, and rare words hardly learn. Here it is
    made up when the row is next used, and the move that momentum would spread over later steps is made at once.
    """

    def __init__(self, tables: list[Tensor]) -> None:
        super().__init__(tables, {"lr": 1e-3})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:  # type: ignore[override]
        """The tables' gradients are sparse and coalesced."""
        for group in self.param_groups:
            for table in group["params"]:
                if table.grad is not None:
                    self._move(table, table.grad.indices()[0], table.grad.values(), group["lr"])

    def _move(self, table: Tensor, rows: Tensor, gradients: Tensor, rate: float) -> None:
        state = self.state[table]
        if not state:
            used = torch.zeros(len(table), dtype=torch.int64, device=table.device)
            state.update(step=0, squares=torch.zeros_like(table), last_used=used)
        state["step"] += 1
        idle = state["step"] - state["last_used"][rows]
        squares = state["squares"].index_select(0, rows).mul_(DECAY ** idle[:, None])
        squares.addcmul_(gradients, gradients, value=1 - DECAY)
        state["squares"].index_copy_(0, rows, squares)
        state["last_used"][rows] = state["step"]
        size = squares.div_(1 - DECAY ** state["step"]).sqrt_().add_(EPSILON)
        table.index_add_(0, rows, (gradients / size).mul_(-rate))
