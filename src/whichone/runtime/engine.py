"""A frozen encoder on the runtime that suits the hardware and the size of the job."""

from __future__ import annotations

import gc
import logging
import math
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

import torch
from torch import Tensor, nn

from whichone.layers.encoder import Encoder, Pass, Run
from whichone.layers.layout import Prompt
from whichone.layers.pretrained import Pretrained
from whichone.runtime.graph_cache import CachedGraph, exportable
from whichone.runtime.hardware import Plan
from whichone.schema import InputError

log = logging.getLogger(__name__)

PASSES_WORTH_AN_EXPORT = 32
MOST_LANES = 4  # Each prompt in flight takes up to 0.2 GB.


class Engine:
    """Loads the encoder when it is first called. `runtime` then says which one is in use.

    Left to choose, it uses a graph that is already exported, and exports one once the passes made and the passes
    announced reach `PASSES_WORTH_AN_EXPORT`. In fp32 the two runtimes agree to about 1e-5.
    """

    def __init__(self, model: Pretrained, layers: Sequence[int], plan: Plan) -> None:
        self.model, self.plan, self.name = model, plan, model.name
        self.layers = tuple(layers) or (model.depth,)
        if max(self.layers) > model.depth:
            cause = f"has {model.depth} layers, so layer {max(self.layers)} cannot be read"
            raise InputError(cause, "Name the encoder that the model was trained on, or set other layers.", model.name)
        if plan.runtime == "onnx" and not exportable(model):
            remedy = "Leave out --runtime onnx and --precision int8."
            raise InputError("only T5 encoders run in ONNX Runtime", remedy, model.name)
        self.runtime: str | None = None
        onnx = plan.runtime != "torch" and exportable(model)
        self._graph = CachedGraph(model, self.layers, plan.precision == "int8") if onnx else None
        self._torch: Run | None = None
        self._sessions: dict[int, Run] = {}  # By their number of threads.
        self._passes = self._expected = self._job = 0
        self._lock = threading.Lock()

    @property
    def width(self) -> int:
        return len(self.layers) * self.model.width

    @property
    def fingerprint(self) -> str:
        return f"{self.model.fingerprint}-{'.'.join(map(str, self.layers))}-{self.plan.precision}"

    def expect(self, passes: int) -> None:
        self._job, self._expected = passes, self._passes + passes

    def __call__(self, ids: Sequence[int]) -> Tensor:
        return self._once(ids, ()).states

    def _once(self, ids: Sequence[int], watched: Sequence[slice]) -> Pass:
        self._passes += 1
        return self._runner()[0](ids, watched)

    def each(self, prompts: Iterable[Prompt], attention: bool = False) -> Iterator[Pass]:
        """Each prompt's pass, in order. With `attention`, its question and then its options are watched.

        In ONNX Runtime several prompts run side by side, each on its own share of the threads. Threads that share one
        prompt wait for the slowest at every step, which costs a third of the speed when anything else wants a core.
        """
        jobs = ((prompt.ids, (prompt.question, *prompt.options) if attention else ()) for prompt in prompts)
        run, lanes = self._runner()
        if lanes == 1:
            yield from (self._once(*job) for job in jobs)
            return
        pool, running = ThreadPoolExecutor(lanes), deque[Future[Pass]]()
        try:
            for job in jobs:
                self._passes += 1
                running.append(pool.submit(run, *job))
                if len(running) > 2 * lanes:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)

    def _runner(self) -> tuple[Run, int]:
        """What to run the present job with, and how many prompts to run at once."""
        with self._lock:
            large_job = max(self._passes, self._expected) >= PASSES_WORTH_AN_EXPORT
            if self._graph and (
                self.runtime == "onnx" or self.plan.runtime == "onnx" or large_job or self._graph.exists()
            ):
                try:
                    return self._onnx(self._graph)
                except InputError as error:
                    if self.plan.runtime == "onnx":
                        raise
                    log.warning("%s: %s. Using PyTorch, which is slower.", error.place, error.cause)
                    self._graph = None
            if self._torch is None:
                self._torch, self.runtime = self._pytorch(), "torch"
            return self._torch, 1

    def _onnx(self, graph: CachedGraph) -> tuple[Run, int]:
        threads = math.ceil(self.plan.threads / MOST_LANES)
        if self._job < self.plan.threads // threads:  # Too few prompts to fill the lanes.
            threads = self.plan.threads
        if threads not in self._sessions:
            self._torch = None
            gc.collect()
            self._sessions[threads], self.runtime = graph.open(threads), "onnx"
        return self._sessions[threads], self.plan.threads // threads

    def _pytorch(self) -> Run:
        device, bf16 = self.plan.device, self.plan.precision == "bf16"
        encoder = Encoder(self.model, self.layers).to(device)
        if bf16:  # Only the matrix products: the residual stream and the norms keep their precision.
            for module in encoder.modules():
                if isinstance(module, nn.Linear):
                    module.to(torch.bfloat16)

        def run(ids: Sequence[int], watched: Sequence[slice]) -> Pass:
            with torch.no_grad(), torch.autocast(device.type, torch.bfloat16, enabled=bf16):
                return encoder.forward(torch.tensor(ids, device=device), watched)

        return run
