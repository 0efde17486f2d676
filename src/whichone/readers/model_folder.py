"""A model folder: `config.json`, `model.safetensors`, `vocabulary.json` if it has words, and a model card.

Version 1 has plain weights, and version 2 rounded ones (compact.py). Version 3 is a transformers model with its
tokenizer, as `save_pretrained` writes it, and has our header under one key of that config.
"""

from __future__ import annotations

import hashlib
import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from pydantic import BaseModel, Field, ValidationError
from safetensors import SafetensorError
from safetensors.numpy import load, save

from whichone.core.files import atomic, write_text
from whichone.core.schema import InputError
from whichone.networks.configs import CONFIG_KEY, TRANSFORMERS_VERSION
from whichone.readers.compact import compacted, expanded

PLAIN_VERSION, COMPACT_VERSION = 1, 2
CONFIG, WEIGHTS, VOCABULARY, CARD = "config.json", "model.safetensors", "vocabulary.json", "README.md"
RETIRED = {"fallback_vectors"}  # Settings that stored models and runs may hold, and that no longer mean anything.

Config = TypeVar("Config", bound=BaseModel)


class Header(BaseModel):
    """`config.json`. `model` names the architecture, and `settings` is that architecture's own config."""

    format_version: int = PLAIN_VERSION
    model: str
    settings: dict[str, Any]
    temperature: float = Field(1.0, gt=0, allow_inf_nan=False)


@dataclass(frozen=True)
class Saved:
    folder: Path
    header: Header
    weights: dict[str, np.ndarray]
    vocabulary: list[str] | None = None

    @property
    def fingerprint(self) -> str:
        digest = hashlib.sha256(json.dumps([self.header.model_dump(), self.vocabulary], sort_keys=True).encode())
        for name in sorted(self.weights):
            digest.update(self.weights[name].tobytes())
        if self.header.format_version == TRANSFORMERS_VERSION:  # transformers reads its weights, and not `read`.
            for path in sorted(self.folder.glob("model*.safetensors")):
                with path.open("rb") as file:
                    digest.update(hashlib.file_digest(file, "sha256").digest())
        return digest.hexdigest()[:16]

    def settings(self, kind: type[Config]) -> Config:
        try:
            return kind.model_validate(self.header.settings)
        except ValidationError as error:
            raise damaged(self.folder / CONFIG, error) from error

    @contextmanager
    def using_weights(self) -> Iterator[None]:
        """Turn a network's refusal of the weights into an `InputError`."""
        try:
            yield
        except (KeyError, RuntimeError, ValueError) as error:
            raise damaged(self.folder / WEIGHTS, error) from error


def write(saved: Saved, card: str, transformers_files: Mapping[str, str]) -> None:
    """`transformers_files` are version 3's config and tokenizer. The config goes last: a folder with one is whole."""
    folder, config, files = saved.folder, saved.header.model_dump(), {**transformers_files, CARD: card}
    if saved.header.format_version == TRANSFORMERS_VERSION:
        config = json.loads(files.pop(CONFIG)) | {CONFIG_KEY: config}
    if saved.vocabulary is not None:
        files[VOCABULARY] = json.dumps(saved.vocabulary, ensure_ascii=False)
    with atomic(folder / WEIGHTS) as temporary:
        compact = saved.header.format_version == COMPACT_VERSION
        temporary.write_bytes(save(compacted(saved.weights) if compact else saved.weights, {"format": "pt"}))
    for name, text in (files | {CONFIG: json.dumps(config, indent=2, ensure_ascii=False) + "\n"}).items():
        write_text(folder / name, text)


def read(folder: Path) -> Saved:
    file = folder / CONFIG
    if not file.exists():
        remedy = "Name a folder that `whichone train` wrote. If its training was cut short, finish it with --resume."
        raise InputError(f"has no {CONFIG}", remedy, str(folder))
    try:
        config = json.loads(file.read_bytes())
        config = config[CONFIG_KEY] if CONFIG_KEY in config else config  # noqa: SIM401  (it may be no dict)
        if "format_version" not in config:
            remedy = f"For an instruction-tuned transformers model, use prompted:{folder}."
            raise InputError("is not a whichone model", remedy, str(folder))
        check_version(config["format_version"], TRANSFORMERS_VERSION, file)
        header = Header.model_validate(config)
        header.settings = {key: value for key, value in header.settings.items() if key not in RETIRED}
        if header.format_version == TRANSFORMERS_VERSION:
            return Saved(folder, header, {})
        file = folder / WEIGHTS
        weights = expanded(load(file.read_bytes()))
        file = folder / VOCABULARY
        return Saved(folder, header, weights, json.loads(file.read_bytes()) if file.exists() else None)
    except InputError:
        raise
    except (OSError, ValueError, TypeError, KeyError, SafetensorError) as error:
        raise damaged(file, error) from error


def is_model(folder: Path) -> bool:
    """Whether a folder holds a model of ours, whole or not."""
    try:
        return b'"format_version"' in (folder / CONFIG).read_bytes()
    except OSError:
        return False


def check_version(version: int, known: int, file: Path) -> None:
    if version > known:
        cause = f"has format version {version}, and this whichone reads up to {known}"
        raise InputError(cause, "Upgrade whichone.", str(file))


def damaged(path: Path, error: Exception) -> InputError:
    if isinstance(error, ValidationError):
        problem = error.errors()[0]
        reason = f"{'.'.join(map(str, problem['loc']))}: {problem['msg']}"
    else:
        reason = " ".join(str(getattr(error, "strerror", None) or error).split())[:200]
    return InputError(f"is damaged or incomplete ({reason})", "Copy it again, or train the model again.", str(path))
