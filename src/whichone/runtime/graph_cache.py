"""Exported encoders on disk, and running them in ONNX Runtime."""

from __future__ import annotations

import hashlib
import logging
from collections.abc import Sequence

import numpy as np
import torch
from filelock import FileLock

from whichone.files import cache_dir, writing
from whichone.layers.encoder import Encoder, Pass, Run, averaging
from whichone.layers.pretrained import Pretrained, first_line
from whichone.layers.stock import T5_FAMILY
from whichone.schema import InputError

log = logging.getLogger(__name__)

GRAPH_VERSION = 3  # Raise it with any change to t5_graph.py, so that graphs already on disk are rebuilt.


def exportable(model: Pretrained) -> bool:
    activation = model.config.get("feed_forward_proj", "relu")
    return model.config["model_type"] in T5_FAMILY and activation in ("relu", "gated-gelu")


class CachedGraph:
    """One folder for each encoder, choice of layers and precision, holding the graph of the encoder's present files."""

    def __init__(self, model: Pretrained, layers: Sequence[int], int8: bool) -> None:
        self.model, self.layers, self.int8 = model, layers, int8
        folder = hashlib.sha256(f"{model.name} {list(layers)}{' int8' * int8}".encode()).hexdigest()[:16]
        self.path = cache_dir() / "graphs" / folder / f"{model.fingerprint}-{GRAPH_VERSION}.onnx"

    def exists(self) -> bool:
        try:
            return self.path.is_file()
        except OSError:
            return False

    def open(self, threads: int) -> Run:
        """Load the graph, exporting it first if it is absent, stale or damaged."""
        if self.exists():
            try:
                return self._session(threads)
            except InputError:
                log.warning("The cached graph of %s is damaged, so it is rebuilt.", self.model.name)
        self._export()
        return self._session(threads)

    def _export(self) -> None:
        from whichone.runtime.t5_graph import export

        folder, absent = self.path.parent, not self.exists()
        with writing(folder):
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder.with_suffix(".lock")):
                if absent and self.exists():  # Another process exported it while this one waited.
                    return
                log.info("Preparing %s for ONNX Runtime, in %s. This happens once.", self.model.name, folder)
                for stale in folder.iterdir():
                    stale.unlink()
                weights = Encoder(self.model, self.layers).t5_weights()
                export(weights, self.model.config, self.layers, self.int8, self.path)

    def _session(self, threads: int) -> Run:
        import onnxruntime

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4
        options.enable_mem_pattern = False  # It plans memory for each length, and no two prompts are equally long.
        options.add_session_config_entry("session.force_spinning_stop", "1")  # Between runs, free the cores.
        try:
            session = onnxruntime.InferenceSession(self.path, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors have no common class.
            cause = f"ONNX Runtime cannot load it ({first_line(error)})"
            raise InputError(cause, "Use --runtime torch.", str(self.path)) from error

        def run(ids: Sequence[int], watched: Sequence[slice]) -> Pass:
            rows, groups = averaging(watched or [slice(0, 1)])
            inputs = {"ids": np.array([ids], dtype=np.int64), "rows": rows.numpy(), "groups": groups.numpy()}
            states, attention = map(torch.from_numpy, session.run(None, inputs))
            return Pass(states[0], attention if watched else None)

        return run
