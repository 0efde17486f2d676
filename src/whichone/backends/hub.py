"""Finding a pretrained model's files: in a folder, in the hub's cache, or on the hub."""

from __future__ import annotations

import os
import re
import textwrap
from pathlib import Path

from whichone.backends.pins import PINS, WEIGHTS_FILE
from whichone.core.schema import InputError
from whichone.networks.pretrained import TOKENIZERS, WEIGHTS, Pretrained, first_line


class NotDownloaded(InputError):
    """A model is not on this computer, and the hub did not give it."""


def locate(name: str, flag: str = "--encoder FOLDER") -> Pretrained:
    """Find a model by folder or hub name, downloading it if need be. `flag` is how the user would name a folder."""
    return in_folder(name) or Pretrained(name, cached(name) or _download(name, flag))


def in_folder(name: str) -> Pretrained | None:
    """The model in a folder, or None for a hub name. A path that holds no whole model is refused."""
    path = Path(name).expanduser()
    if name and path.is_dir():
        if missing := _missing(path):
            raise InputError(f"has no {missing}", "Name a folder that holds a whole transformers model.", name)
        return Pretrained(str(path.resolve()), path.resolve())
    if not name or path.is_absolute() or path.exists() or name.startswith(".") or name.count("/") > 1 or "\\" in name:
        remedy = "Give a folder that holds a transformers model, or a hub name such as google/flan-t5-base."
        raise InputError("there is no such folder", remedy, name or '""')
    return None


def cached(name: str) -> Path | None:
    """A model that is already on disk is used without asking the network."""
    from huggingface_hub.constants import HF_HUB_CACHE

    storage, pin = Path(HF_HUB_CACHE, f"models--{name.replace('/', '--')}"), PINS.get(name)
    if pin is not None:  # Its revision first, and then any other with the same weights.
        snapshots = [storage / "snapshots" / pin.revision]
        snapshots += [file.parent for file in storage.glob(f"snapshots/*/{WEIGHTS_FILE}") if pin.is_linked_by(file)]
    elif os.path.isfile(main := storage / "refs" / "main"):  # noqa: PTH113  (this one never raises)
        snapshots = [storage / "snapshots" / main.read_text().strip()]
    else:
        return None
    return next((folder for folder in snapshots if not _missing(folder)), None)


def _missing(folder: Path) -> str | None:
    """The first thing that a model's folder lacks."""
    needs = {"config.json": ["config.json"], "weights (model.safetensors)": WEIGHTS, "tokenizer.json": TOKENIZERS}
    for what, patterns in needs.items():
        if not any(file.is_file() for pattern in patterns for file in folder.glob(pattern)):
            return what
    for pattern in WEIGHTS:
        if files := [file for file in folder.glob(pattern) if file.is_file()]:
            totals = [int(found[1]) for file in files if (found := re.search(r"-of-(\d+)$", file.stem))]
            return "full set of weight files" if totals and len(totals) < min(totals) else None
    return None


def _download(name: str, flag: str) -> Path:
    from huggingface_hub import is_offline_mode

    from whichone.backends import download

    try:
        folder = download.pinned(name, PINS[name]) if name in PINS else download.latest(name)
        if missing := _missing(folder):
            raise FileNotFoundError(f"it has no {missing}")
    except InputError:
        raise
    except Exception as error:  # The hub's client raises its own errors, its HTTP library's and the system's.
        reason = "HF_HUB_OFFLINE is set" if is_offline_mode() else textwrap.shorten(first_line(error), 160)
        cause = f"is not on this computer and could not be downloaded ({reason})"
        remedy = (
            f"Check the {'network' if name in PINS else 'name and the network'}, and try again. "
            "Or, on a computer that has a network, run `hf download "
            f'{name} --include "*.json" --include "*.safetensors" --local-dir FOLDER`, copy FOLDER here, '
            f"and name it with {flag}."
        )
        raise NotDownloaded(cause, remedy, name) from error
    return folder
