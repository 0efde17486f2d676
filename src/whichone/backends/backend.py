"""What a model runs on."""

from __future__ import annotations

from dataclasses import dataclass

NAMES = {"onnx": "ONNX Runtime", "torch": "PyTorch", "numpy": "NumPy"}


@dataclass(frozen=True)
class Backend:
    """What a model runs on. Nothing in it is "auto"."""

    runtime: str
    device: str
    precision: str
    threads: int

    def __str__(self) -> str:
        where = f"{self.threads} thread{'s' * (self.threads > 1)}" if self.device == "cpu" else self.device
        return f"{NAMES[self.runtime]}, {self.precision}, {where}"
