"""Running some of an encoder's layers on tokens that may follow others, which have been run already."""

from __future__ import annotations

from typing import Any

import numpy as np

Memory = dict[str, np.ndarray]  # Keys and values [1, tokens, width], by the names of the graphs' inputs.


class Stage:
    """One of `t5_encoder`'s graphs."""

    def __init__(self, session: Any, layers: range) -> None:
        self.session, self.layers = session, layers
        self.names = [f"{kind}{number}" for number in layers for kind in ("keys", "values")]
        self.results = [output.name for output in session.get_outputs()[: -len(self.names)]]
        self.nothing = np.empty((1, 0, session.get_inputs()[-1].shape[-1]), np.float32)

    def __call__(
        self, x: np.ndarray, memory: Memory, keep: int | None = None, **more: np.ndarray
    ) -> tuple[list[np.ndarray], Memory]:
        """The results for `x`, which follows the tokens in `memory`, and the memory of the first `keep` tokens."""
        known = {name: memory.get(name, self.nothing) for name in self.names}
        inputs = {"x": x, "known": np.array(known[self.names[0]].shape[1], np.int64), **known, **more}
        outputs, count = self.session.run(self.results if keep is None else None, inputs), len(self.results)
        return outputs[:count], {name: kept[:, :keep] for name, kept in zip(self.names, outputs[count:], strict=False)}
