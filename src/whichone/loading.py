"""A model's name in, a `Reader` out. Importing this does not import torch; loading a neural model does."""

from __future__ import annotations

import difflib
import os
from pathlib import Path

from whichone.reader import Reader
from whichone.schema import InputError

DEFAULT_MODEL = "dcmn-base"
PROMPTED = "prompted:"
UNTRAINED = ("sliding-window", "random")
SHIPPED = Path(__file__).parent / "heads"


def load(
    model: str | os.PathLike[str] = DEFAULT_MODEL,
    *,
    device: str = "auto",
    runtime: str = "auto",
    precision: str = "auto",
    threads: int | None = None,
    encoder: str | os.PathLike[str] | None = None,
) -> Reader:
    """Load a model: a name such as "dcmn-base", "prompted:HUB_NAME_OR_FOLDER", or a folder that `train` wrote.

    `device` is auto, cpu, cuda or cuda:N; `runtime` is auto, onnx or torch; `precision` is auto, fp32 or bf16. Left on
    auto, they follow the hardware. `threads` sets the number of CPU threads, for PyTorch as a whole. `encoder` names a
    folder with a copy of the model's encoder, for a computer that cannot reach the model hub.
    """
    name = os.fspath(model)
    if model in UNTRAINED:
        return _untrained(name)
    folder = None if name.startswith(PROMPTED) else model_folder(model)

    from whichone import assembly, checkpoint
    from whichone.runtime import hardware

    plan = hardware.plan(device, runtime, precision, threads)
    if folder is None:
        return Reader(name, assembly.prompted(name.removeprefix(PROMPTED), plan))
    saved = checkpoint.read(folder)
    scorer = assembly.trained(saved, folder, plan, None if encoder is None else os.fspath(encoder))
    return Reader(name, scorer, saved.header.temperature)


def _untrained(name: str) -> Reader:
    from whichone.models import guess, sliding_window

    if name == "random":
        return Reader(name, guess.Guess())
    return Reader(name, sliding_window.SlidingWindow(), sliding_window.TEMPERATURE)


def model_folder(model: str | os.PathLike[str]) -> Path:
    """A shipped model's folder, or the user's own. A name wins over a folder of that name; ./NAME is the folder."""
    shipped = sorted(folder.name for folder in SHIPPED.glob("*/"))
    if isinstance(model, str) and model in shipped:
        return SHIPPED / model
    name = os.fspath(model)
    if name and os.path.isdir(folder := os.path.expanduser(name)):  # noqa: PTH111, PTH112  (these two never raise)
        return Path(folder)
    if name in UNTRAINED:
        raise InputError(f"{name} has no weights to go on from", "Name a trained model.")
    names = [*shipped, *UNTRAINED]
    remedy = f"Choose {', '.join(names)}, {PROMPTED}HUB_NAME_OR_FOLDER, or a folder that `whichone train` wrote."
    if close := difflib.get_close_matches(name, names, 1):
        remedy = f"Did you mean {close[0]}? {remedy}"
    raise InputError(f"there is no model or folder called {name!r}", remedy)
