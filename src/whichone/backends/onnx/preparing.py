"""Turning a T5's own files into the graphs that ONNX Runtime runs."""

from __future__ import annotations

import logging
import shutil
from collections.abc import Callable, Mapping
from pathlib import Path

from filelock import FileLock

from whichone.backends.onnx import t5_decoder, t5_encoder
from whichone.backends.onnx.graph import Graph, write
from whichone.backends.onnx.weights import weights_of
from whichone.backends.passes import EncoderSpec
from whichone.core.files import writing
from whichone.core.progress import Progress, size
from whichone.core.schema import InputError

log = logging.getLogger(__name__)


def prepare(spec: EncoderSpec, paths: Mapping[str, Path]) -> None:
    """Write the graphs that are missing. Each is whole or absent, so an interruption costs only the one at hand."""
    folder = paths["upper"].parent
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder.with_suffix(".lock")):
            done = {path.stem for path in paths.values() if path.exists()}  # Perhaps by another process, just now.
            for file in folder.iterdir():
                if file.stem not in done:
                    file.unlink()
            if missing := {part: path for part, path in paths.items() if path.stem not in done}:
                _write(spec, missing, folder)


def _write(spec: EncoderSpec, paths: Mapping[str, Path], folder: Path) -> None:
    model, config, int8 = spec.model, spec.model.config, spec.backend.precision == "int8"
    builders: dict[str, Callable[[Graph], None]] = {
        "shared": lambda graph: t5_encoder.shared_layers(graph, config, spec.stages["shared"]),
        "middle": lambda graph: t5_encoder.shared_layers(graph, config, spec.stages["middle"]),
        "upper": lambda graph: t5_encoder.upper_layers(graph, config, spec.layers, spec.shortcuts),
        "decoder": lambda graph: t5_decoder.decoder_step(graph, config, spec.letters),
    }
    weights = weights_of(model, with_decoder=bool(spec.letters))
    matrices, numbers = map(sum, zip(*(_contents(spec, part) for part in paths), strict=True))
    needed = numbers * (1 if int8 else 4) + 4 * model.size("vocab_size") * model.width
    if needed > (free := shutil.disk_usage(folder).free):
        remedy = "Free some room, or point WHICHONE_CACHE at a larger disk."
        raise InputError(f"preparing {model.name} needs {size(needed)}, and {size(free)} is free", remedy, str(folder))

    log.info("Preparing %s for this computer: %s in %s. This happens once.", model.name, size(needed), folder)
    progress = Progress("Preparing", matrices, unit="matrices")
    for part, path in paths.items():
        try:
            write(path, weights, int8, builders[part], progress.advance)
        except KeyError as error:
            raise model.damaged(ValueError(f"its files lack {error.args[0]}")) from error


def _contents(spec: EncoderSpec, part: str) -> tuple[int, int]:
    """How many matrices a part has, and how many numbers they hold."""
    model = spec.model
    if part == "decoder":
        layers, attending = model.size("num_decoder_layers", "num_layers"), 6
    else:
        layers, attending = len(spec.stages[part]), 4
    dense = 3 if model.config.get("feed_forward_proj") == "gated-gelu" else 2
    columns = attending * model.size("num_heads") * model.size("d_kv") + dense * model.size("d_ff")
    return layers * (attending + dense), layers * columns * model.width
