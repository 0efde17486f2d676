"""A frozen encoder's graphs on disk: prepared once, and again if they are stale or damaged."""

from __future__ import annotations

import atexit
import hashlib
import logging
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

from whichone.backends.onnx.session import open_session
from whichone.backends.passes import EncoderSpec
from whichone.core.files import cache_dir, check_writable
from whichone.core.schema import InputError

log = logging.getLogger(__name__)

GRAPH_VERSION = 6  # Raise it with any change to what a graph holds, so that those on disk are rebuilt.


def open_graphs(spec: EncoderSpec, threads: int) -> dict[str, Any]:
    """A session for each of the encoder's stages and, if it has one, for the "decoder"."""
    paths = _paths(spec, cache_dir() / "graphs")
    if all(os.path.isfile(path) for path in paths.values()):  # noqa: PTH113  (this one never raises)
        try:
            return {part: open_session(path, threads) for part, path in paths.items()}
        except InputError:
            log.warning("The prepared copy of %s is damaged, so it is made again.", spec.model.name)
            shutil.rmtree(paths["upper"].parent, ignore_errors=True)
    try:
        check_writable(paths["upper"].with_name("new"))
    except InputError:
        log.warning("%s cannot be written, so the model is prepared anew each time. Set WHICHONE_CACHE.", cache_dir())
        atexit.register(shutil.rmtree, temporary := tempfile.mkdtemp(prefix="whichone-"), ignore_errors=True)
        paths = _paths(spec, Path(temporary))

    from whichone.backends.onnx.preparing import prepare  # Only this needs the onnx package, which is slow to import.

    prepare(spec, paths)
    return {part: open_session(path, threads) for part, path in paths.items()}


def _paths(spec: EncoderSpec, cache: Path) -> dict[str, Path]:
    """One folder for each use of a model. The files' names change with the model's own files."""
    folder = cache / hashlib.sha256(f"{spec.model.name} {spec.use}".encode()).hexdigest()[:16]
    parts, name = [*spec.stages, *["decoder"] * bool(spec.letters)], f"{spec.model.fingerprint}-{GRAPH_VERSION}"
    return {part: folder / f"{name}-{spec.careful.shared}-{part}.onnx" for part in parts}
