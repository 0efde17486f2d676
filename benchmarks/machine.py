"""What the timing benchmarks share."""

import ctypes
import functools
import os
import platform
import re
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).parents[1]


def describe_machine():
    import torch

    info = Path("/proc/cpuinfo")
    name = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    processor = name[1] if name else platform.processor()
    return f"{processor}, {torch.backends.cpu.get_cpu_capability()}, {torch.get_num_threads()} threads"


@functools.cache  # The stack must outlive the call.
def forgo_amx():
    """Stand in for a processor without AMX. Linux denies it to a process whose signal stack cannot hold its tiles."""
    libc, stack = ctypes.CDLL(None), ctypes.create_string_buffer(6000)
    libc.sigaltstack((ctypes.c_size_t * 3)(ctypes.addressof(stack), 0, len(stack)), None)
    arch_prctl, request, tiles = 158, 0x1023, 18
    if libc.syscall(arch_prctl, request, tiles) == 0:
        sys.exit("AMX could not be switched off")
    return stack


def gigabytes(usage):
    """Peak memory, from a process's resource usage."""
    return usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def seconds(function, *arguments):
    started = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - started


def command(cache, *arguments):
    """Seconds and peak gigabytes of one whichone command in a new process."""
    started = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(
        [sys.executable, "-m", "whichone", *arguments], env=os.environ | {"WHICHONE_CACHE": cache}, **quiet
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"whichone {' '.join(arguments)} failed")
    return time.perf_counter() - started, gigabytes(usage)
