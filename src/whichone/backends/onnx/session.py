"""Loading a graph into ONNX Runtime."""

from __future__ import annotations

import contextlib
import functools
import os
from pathlib import Path
from typing import Any

from whichone.core.extras import missing_dll
from whichone.core.schema import InputError
from whichone.networks.pretrained import first_line


def load_runtime() -> Any:
    """The onnxruntime module. Call this before a download, so that nobody waits for a model that cannot run."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # It is read as the library loads: see Privacy.md in its package.
    try:
        import onnxruntime
    except ImportError as error:
        remedy = "Install whichone again. docs/install.md lists the systems that it runs on."
        raise missing_dll(error) or InputError(f"ONNX Runtime does not start ({first_line(error)})", remedy) from error

    onnxruntime.disable_telemetry_events()  # Windows' own tracing does not read that variable.
    return onnxruntime


def open_session(path: Path, threads: int) -> Any:
    onnxruntime = load_runtime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    options.enable_mem_pattern = False  # It plans memory for each length, and no two prompts are equally long.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # It would take a core from other prompts.
    _share_an_arena()
    options.add_session_config_entry("session.use_env_allocators", "1")
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors have no common class.
        cause = f"ONNX Runtime cannot load it ({first_line(error)})"
        raise InputError(cause, "Use --runtime torch.", str(path)) from error


@functools.cache
def _share_an_arena() -> None:
    """An arena keeps all that it ever needed, so with one for each graph their peaks would add up."""
    from onnxruntime import OrtAllocatorType, OrtArenaCfg, OrtMemoryInfo, OrtMemType, create_and_register_allocator

    cpu = OrtMemoryInfo("Cpu", OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, OrtMemType.DEFAULT)
    with contextlib.suppress(RuntimeError):  # The program that uses us has registered its own, which serves as well.
        create_and_register_allocator(cpu, OrtArenaCfg({}))
