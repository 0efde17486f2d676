"""What an install may lack, and how to get it: PyTorch, and on Windows the Visual C++ runtime."""

from __future__ import annotations

import sys
from importlib.util import find_spec

from whichone.core.schema import InputError

# On Linux, torch's usual package brings gigabytes of CUDA libraries. On macOS and Windows it does not.
CPU_TORCH = "pip install torch" + " --index-url https://download.pytorch.org/whl/cpu" * (sys.platform == "linux")


def has_torch() -> bool:
    """Whether the full install is here. This imports nothing."""
    return all(find_spec(name) for name in ("torch", "transformers", "accelerate"))


def require_torch(purpose: str) -> None:
    if not has_torch():
        remedy = (
            f"Run `{CPU_TORCH}` and `pip uninstall whichone-slim`. Then install the full whichone: `pip install PATH`, "
            "with the path or the git+ URL of its repository."
        )
        raise InputError(f"{purpose} needs PyTorch and transformers, which the light install leaves out", remedy)


def missing_dll(error: ImportError) -> InputError | None:
    """What to say if Windows could not load a compiled library. A fresh Windows lacks the C++ runtime that they use."""
    if "DLL load failed" not in str(error):  # These words are Python's own, so they are in English everywhere.
        return None
    remedy = (
        "Install it, free, from https://aka.ms/vs/17/release/vc_redist.x64.exe or with `winget install "
        "Microsoft.VCRedist.2015+.x64`. Then start whichone again."
    )
    cause = f"the Microsoft Visual C++ runtime is missing or too old, so Windows cannot load {error.name}"
    return InputError(cause, remedy)
