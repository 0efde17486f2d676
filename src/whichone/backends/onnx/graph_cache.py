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

from whichone.backends.encoder import FrozenEncoder
from whichone.backends.onnx.session import open_session
from whichone.core.files import cache_dir, check_writable
from whichone.core.schema import InputError

log = logging.getLogger(__name__)

GRAPH_VERSION = 6  # Raise it with any change to what a graph holds, so that those on disk are rebuilt.


def open_graphs(frozen: FrozenEncoder, threads: int) -> dict[str, Any]:
    """A session for each of the encoder's stages and, if it has one, for the "decoder"."""
    paths = _paths(frozen, cache_dir() / "graphs")
    if all(os.path.isfile(path) for path in paths.values()):  # noqa: PTH113  (this one never raises)
        try:
            return {part: open_session(path, threads) for part, path in paths.items()}
        except InputError:
            log.warning("The prepared copy of %s is damaged, so it is made again.", frozen.model.name)
            shutil.rmtree(paths["upper"].parent, ignore_errors=True)
    try:
        check_writable(paths["upper"].with_name("new"))
    except InputError:
        log.warning("%s cannot be written, so the model is prepared anew each time. Set WHICHONE_CACHE.", cache_dir())
        atexit.register(shutil.rmtree, temporary := tempfile.mkdtemp(prefix="whichone-"), ignore_errors=True)
        paths = _paths(frozen, Path(temporary))

    from whichone.backends.onnx.preparing import prepare  # Only this needs the onnx package, which is slow to import.

    prepare(frozen, paths)
    return {part: open_session(path, threads) for part, path in paths.items()}


def _paths(frozen: FrozenEncoder, cache: Path) -> dict[str, Path]:
    """One folder for each use of a model. The files' names change with the model's own files."""
    folder = cache / hashlib.sha256(f"{frozen.model.name} {frozen.use}".encode()).hexdigest()[:16]
    parts, name = [*frozen.stages, *["decoder"] * bool(frozen.letters)], f"{frozen.model.fingerprint}-{GRAPH_VERSION}"
    return {part: folder / f"{name}-{frozen.careful.shared}-{part}.onnx" for part in parts}
