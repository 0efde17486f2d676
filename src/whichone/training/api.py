"""`whichone.train`. Importing this does not import torch."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from whichone.core.extras import require_torch
from whichone.readers.loading import load
from whichone.readers.reader import Reader
from whichone.training.data import Data


def train(
    preset: str | os.PathLike[str],
    train: Data,
    dev: Data | None = None,
    *,
    output: str | os.PathLike[str],
    init: str | os.PathLike[str] | None = None,
    resume: bool = False,
    device: str = "auto",
    runtime: str = "auto",
    precision: str = "auto",
    threads: int | None = None,
    **settings: Any,
) -> Reader:
    """Train a model into the new folder `output`, and return it.

    `preset` is a preset's name or a TOML file, and further keywords change its settings: `epochs=3`. `train` and `dev`
    are each a bank, whatever `read` takes, or a list of these. Without `dev`, a tenth of the passages is set aside.
    `init` is a trained model to go on from. `resume` goes on with the run in `output`. The rest is as in `load`.
    """
    require_torch("training")
    from whichone.backends.hardware import Hardware
    from whichone.training.run import run

    run(
        os.fspath(preset),
        train,
        dev,
        Path(output),
        settings,
        init,
        resume,
        Hardware(device, runtime, precision, threads),
    )
    return load(Path(output), device=device, runtime=runtime, precision=precision, threads=threads)
