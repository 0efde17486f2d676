"""A pretrained model's files on disk, and what its config says."""

from __future__ import annotations

import hashlib
import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from whichone.core.schema import InputError

WEIGHTS = ["model*.safetensors", "pytorch_model*.bin"]  # In order of preference.
TOKENIZERS = ["tokenizer.json", "*.model", "vocab.*"]


@dataclass(frozen=True)
class Pretrained:
    """A transformers model on disk. `name` is its hub name, or its folder's absolute path."""

    name: str
    folder: Path

    @cached_property
    def config(self) -> dict[str, Any]:
        try:
            config = json.loads((self.folder / "config.json").read_bytes())
            if "model_type" not in config:
                raise ValueError("config.json names no model_type")
        except (OSError, ValueError, TypeError) as error:
            raise self.damaged(error) from error
        return dict(config)

    def size(self, *names: str) -> int:
        """One of the model's dimensions, by the names that different architectures give it."""
        for name in names:
            if isinstance(self.config.get(name), int):
                return int(self.config[name])
        raise self.damaged(ValueError(f"config.json has no {names[0]}"))

    @property
    def is_t5(self) -> bool:
        return self.config["model_type"] in ("t5", "mt5")

    @property
    def width(self) -> int:
        return self.size("hidden_size", "d_model", "dim")

    @property
    def depth(self) -> int:
        """The number of encoder layers."""
        return self.size("encoder_layers", "num_hidden_layers", "num_layers", "n_layers")

    @property
    def longest_input(self) -> int | None:
        return longest_input(self.config)

    @property
    def short_name(self) -> str:
        """For a model card, which gets shared: a folder's name without its path."""
        return Path(self.name).name if Path(self.name).is_absolute() else self.name

    @cached_property
    def fingerprint(self) -> str:
        """Changes when the model's files do. The hub's cache names each file by its content."""
        digest = hashlib.sha256(json.dumps(self.config, sort_keys=True).encode())
        for file in sorted(file for pattern in WEIGHTS + TOKENIZERS for file in self.folder.glob(pattern)):
            real = file.resolve()
            changed = 0 if real.parent.name == "blobs" else real.stat().st_mtime_ns
            digest.update(f"{real.name} {real.stat().st_size} {changed}\n".encode())
        return digest.hexdigest()[:16]

    def damaged(self, error: Exception) -> InputError:
        cause = f"cannot be loaded as a transformers model ({first_line(error)})"
        return InputError(cause, "Check that the folder is whole, or download the model again.", str(self.folder))


def longest_input(config: dict[str, Any]) -> int | None:
    """In tokens; None with relative positions. RoBERTa and its kin keep two positions for padding."""
    positions = config.get("max_position_embeddings")
    if not isinstance(positions, int) or positions <= 0:
        return None
    return positions - 2 if re.search("roberta|camembert|mpnet|longformer", config["model_type"]) else positions


def first_line(error: Exception) -> str:
    return (str(error).strip().splitlines() or [type(error).__name__])[0]
