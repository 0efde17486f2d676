"""A frozen encoder on the runtime that suits the hardware and the size of the job."""

from __future__ import annotations

import gc
import logging
import threading
from collections.abc import Callable, Sequence

import torch
from torch import Tensor, nn

from whichone.layers.encoder import Encoder
from whichone.layers.pretrained import Pretrained
from whichone.runtime.graph_cache import CachedGraph, exportable
from whichone.runtime.hardware import Plan
from whichone.schema import InputError

log = logging.getLogger(__name__)

PASSES_WORTH_AN_EXPORT = 32


class Engine:
    """Loads the encoder when it is first called. `runtime` then says which one is in use.

    Left to choose, it uses a graph that is already exported, and exports one once the passes made and the passes
    announced reach `PASSES_WORTH_AN_EXPORT`. The two runtimes agree to about 1e-5.
    """

    def __init__(self, model: Pretrained, layers: Sequence[int], plan: Plan) -> None:
        self.model, self.plan, self.name = model, plan, model.name
        self.layers = tuple(layers) or (model.depth,)
        if max(self.layers) > model.depth:
            cause = f"has {model.depth} layers, so layer {max(self.layers)} cannot be read"
            raise InputError(cause, "Name the encoder that the model was trained on, or set other layers.", model.name)
        if plan.runtime == "onnx" and not exportable(model):
            raise InputError("only T5 encoders run in ONNX Runtime", "Use --runtime torch.", model.name)
        self.runtime: str | None = None
        self._graph = CachedGraph(model, self.layers) if plan.runtime != "torch" and exportable(model) else None
        self._run: Callable[[Sequence[int]], Tensor] | None = None
        self._passes = self._expected = 0
        self._lock = threading.Lock()

    @property
    def width(self) -> int:
        return len(self.layers) * self.model.width

    @property
    def fingerprint(self) -> str:
        return f"{self.model.fingerprint}-{'.'.join(map(str, self.layers))}-{self.plan.precision}"

    def expect(self, passes: int) -> None:
        self._expected = self._passes + passes

    def __call__(self, ids: Sequence[int]) -> Tensor:
        with self._lock:
            self._passes += 1
            run = self._runner()
        return run(ids)

    def _runner(self) -> Callable[[Sequence[int]], Tensor]:
        if self._graph is not None and self.runtime != "onnx":
            large_job = max(self._passes, self._expected) >= PASSES_WORTH_AN_EXPORT
            if self.plan.runtime == "onnx" or large_job or self._graph.exists():
                self._run = None
                gc.collect()  # Never hold the encoder twice.
                try:
                    self._run, self.runtime = self._graph.open(self.plan.threads), "onnx"
                except InputError as error:
                    if self.plan.runtime == "onnx":
                        raise
                    log.warning("%s: %s. Using PyTorch, which is slower.", error.place, error.cause)
                    self._graph = None
        if self._run is None:
            self._run, self.runtime = self._pytorch(), "torch"
        return self._run

    def _pytorch(self) -> Callable[[Sequence[int]], Tensor]:
        device, bf16 = self.plan.device, self.plan.precision == "bf16"
        encoder = Encoder(self.model, self.layers).to(device)
        if bf16:  # Only the matrix products: the residual stream and the norms keep their precision.
            for module in encoder.modules():
                if isinstance(module, nn.Linear):
                    module.to(torch.bfloat16)

        def run(ids: Sequence[int]) -> Tensor:
            with torch.no_grad(), torch.autocast(device.type, torch.bfloat16, enabled=bf16):
                states: Tensor = encoder(torch.tensor(ids, device=device))
            return states

        return run
