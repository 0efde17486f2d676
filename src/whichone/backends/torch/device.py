"""What PyTorch finds on this computer."""

from __future__ import annotations

import contextlib
import logging
import sys
from collections.abc import Iterator

import torch

from whichone.backends.backend import Backend
from whichone.core.schema import InputError

log = logging.getLogger(__name__)


def choose(name: str) -> str:
    """The device for a name that is well formed. Apple's MPS is taken only when it is named."""
    if name == "auto":
        return "cuda" if torch.cuda.is_available() else "cpu"
    device = torch.device(name)
    if device.type == "cuda" and (device.index or 0) >= torch.cuda.device_count():
        cause = f"device {name} was asked for, but PyTorch sees {torch.cuda.device_count()} CUDA devices"
        raise InputError(cause, "Use --device cpu, or install a CUDA build of PyTorch.")
    if device.type == "mps" and not torch.backends.mps.is_available():
        raise InputError("device mps was asked for, but PyTorch sees no Apple GPU", "Use --device cpu.")
    return name


def has_bf16(device: str) -> bool:
    """Whether this very device multiplies bf16 itself. Emulated, bf16 is several times slower than fp32."""
    if device == "cpu":
        return bool(torch.cpu._is_avx512_bf16_supported())
    if device == "mps":
        return bool(torch.backends.mps.is_macos_or_newer(14, 0))
    with torch.cuda.device(device):
        return bool(torch.cuda.is_bf16_supported(including_emulation=False))


def use_bf16(device: str, precision: str) -> bool:
    if precision == "bf16" and not has_bf16(device):
        if device == "mps":
            raise InputError("Apple's GPU has bf16 from macOS 14 on", "Leave out --precision.")
        log.warning("Device %s has no bf16 of its own, so that precision is slower than fp32.", device)
    return precision == "bf16" or (precision == "auto" and has_bf16(device))


def use_threads(threads: int | None) -> int:
    if threads is not None:
        torch.set_num_threads(threads)
    return torch.get_num_threads()


@contextlib.contextmanager
def answering(backend: Backend) -> Iterator[None]:
    """No gradients, and matrix products in the back end's precision."""
    mixed = torch.autocast(torch.device(backend.device).type, torch.bfloat16)
    with torch.no_grad(), mixed if backend.precision == "bf16" else contextlib.nullcontext():
        yield


@contextlib.contextmanager
def denormals_as_zero() -> Iterator[None]:
    """Gradients that fade along a long passage fall below 1e-38, where Intel processors are many times slower.

    The mode belongs to this thread and to those that it starts, so enter this before torch's first parallel work.
    """
    already = sys.float_info.min / 2 == 0
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(already)
