"""Choosing runtime, device and precision, once, from the hardware and the user's flags."""

from __future__ import annotations

import ctypes
import os
import re
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

import psutil

from whichone.backends.backend import Backend
from whichone.core.extras import has_torch, require_torch
from whichone.core.schema import InputError
from whichone.networks.pretrained import Pretrained

RUNTIMES = ("auto", "onnx", "torch")
PRECISIONS = ("auto", "fp32", "bf16", "int8")  # No fp16: T5 overflows in it.


@dataclass(frozen=True)
class Hardware:
    """The user's flags. A combination that no model could run on is refused."""

    device: str = "auto"
    runtime: str = "auto"
    precision: str = "auto"
    threads: int | None = None

    def __post_init__(self) -> None:
        for what, value, allowed in (("runtime", self.runtime, RUNTIMES), ("precision", self.precision, PRECISIONS)):
            if value not in allowed:
                raise InputError(f"there is no {what} called {value!r}", f"Choose one of: {', '.join(allowed)}.")
        if not re.fullmatch(r"auto|cpu|mps|cuda(:(0|[1-9]\d?))?", self.device):
            raise InputError(f"there is no device called {self.device!r}", "Choose auto, cpu, cuda, cuda:N or mps.")
        if self.threads is not None and self.threads < 1:
            raise InputError(f"cannot run on {self.threads} threads", "Give 1 or more.")
        gpu = self.device not in ("auto", "cpu")
        if self.precision == "int8" and (self.runtime == "torch" or gpu):
            raise InputError("int8 runs in the onnx runtime on the CPU only", "Leave out --runtime and --device.")
        if self.runtime == "onnx" and (gpu or self.precision == "bf16"):
            raise InputError("the onnx runtime runs on the CPU only, and not in bf16", "Use --runtime torch.")

    @property
    def insists_on_onnx(self) -> bool:
        return self.runtime == "onnx" or self.precision == "int8"

    def for_network(self, purpose: str) -> Backend:
        """For what only PyTorch runs: on CUDA where present, and in bf16 where the device has it."""
        require_torch(purpose)
        from whichone.backends.torch import device

        chosen = device.choose("cpu" if self.insists_on_onnx else self.device)
        bf16 = not self.insists_on_onnx and device.use_bf16(chosen, self.precision)
        return Backend("torch", chosen, "bf16" if bf16 else "fp32", device.use_threads(self.threads))

    def for_small_network(self, purpose: str) -> Backend:
        """For what NumPy runs too. On a CPU, that is done before PyTorch would have started."""
        if self.runtime == "torch" or self._takes_a_gpu():
            return self.for_network(purpose)
        return Backend("numpy", "cpu", "fp32", 1)

    def for_frozen(self, model: Pretrained, made_for_int8: bool) -> Backend:
        """For a frozen encoder. On a CPU a T5 takes ONNX Runtime, in int8 if its model was made for that."""
        if not runs_in_onnx(model):
            if self.insists_on_onnx:
                remedy = "Leave out --runtime onnx and --precision int8."
                raise InputError("only T5 encoders run in ONNX Runtime", remedy, model.name)
            return self.for_network(model.name)
        if not self.may_use_onnx():
            return self.for_network("this choice of --runtime, --device or --precision")
        left_open = self.runtime == self.precision == "auto"
        if left_open and not made_for_int8 and has_torch():
            backend = self.for_network(model.name)
            if backend.precision == "bf16":
                return backend
        int8 = self.precision == "int8" or (left_open and made_for_int8)
        return Backend("onnx", "cpu", "int8" if int8 else "fp32", self.threads or cores())

    def may_use_onnx(self) -> bool:
        return not (self.runtime == "torch" or self.precision == "bf16" or self._takes_a_gpu())

    def _takes_a_gpu(self) -> bool:
        if self.device != "auto":
            return self.device != "cpu"
        return not self.insists_on_onnx and _may_have_cuda() and self.for_network("CUDA").device != "cpu"


def runs_in_onnx(model: Pretrained) -> bool:
    return model.is_t5 and model.config.get("feed_forward_proj", "relu") in ("relu", "gated-gelu")


def cores() -> int:
    """One thread for each physical core that this process may use, unless OMP_NUM_THREADS says otherwise."""
    if re.fullmatch(r"[1-9]\d*", limit := os.environ.get("OMP_NUM_THREADS", "")):
        return int(limit)
    physical: int = psutil.cpu_count(logical=False) or os.cpu_count() or 1
    return min(physical, len(os.sched_getaffinity(0))) if hasattr(os, "sched_getaffinity") else physical


def _may_have_cuda() -> bool:
    """Whether torch is a GPU build with a driver to use. Asking torch itself would cost seconds on every laptop."""
    if not has_torch() or not (spec := find_spec("torch")) or not spec.origin:
        return False
    libraries = Path(spec.origin).parent / "lib"
    if not any(libraries.glob("*torch_cuda*")):
        return any(libraries.glob("*torch_hip*"))  # AMD's cards, which torch also calls cuda.
    try:
        ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return False
    return True
