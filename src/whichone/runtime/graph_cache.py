"""Exported encoders on disk, and running them in ONNX Runtime."""

from __future__ import annotations

import hashlib
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from filelock import FileLock

from whichone.files import cache_dir, writing
from whichone.layers.encoder import Pass, Shared, Shortcuts, averaging
from whichone.layers.layout import Prompt
from whichone.layers.pretrained import Pretrained, first_line
from whichone.layers.stock import T5_FAMILY
from whichone.layers.t5_encoder import T5Encoder
from whichone.schema import InputError

log = logging.getLogger(__name__)

GRAPH_VERSION = 4  # Raise it with any change to graph.py or t5_graph.py, so that graphs on disk are rebuilt.


def exportable(model: Pretrained) -> bool:
    activation = model.config.get("feed_forward_proj", "relu")
    return model.config["model_type"] in T5_FAMILY and activation in ("relu", "gated-gelu")


class CachedGraph:
    """One folder for each encoder, choice of layers, shortcuts and precision, with graphs of its present files."""

    def __init__(self, model: Pretrained, layers: Sequence[int], shortcuts: Shortcuts, int8: bool) -> None:
        self.model, self.layers, self.shortcuts, self.int8 = model, layers, shortcuts, int8
        folder = hashlib.sha256(f"{model.name} {list(layers)}{shortcuts}{' int8' * int8}".encode()).hexdigest()[:16]
        self.path = cache_dir() / "graphs" / folder / f"{model.fingerprint}-{GRAPH_VERSION}.onnx"
        self.lower = self.path.with_name("shared.onnx")

    def exists(self) -> bool:
        try:
            return self.path.is_file()
        except OSError:
            return False

    def open(self, threads: int) -> GraphRunner:
        """Load the graph, exporting it first if it is absent, stale or damaged."""
        if self.exists():
            try:
                return GraphRunner(self, threads)
            except InputError:
                log.warning("The cached graph of %s is damaged, so it is rebuilt.", self.model.name)
        self._export()
        return GraphRunner(self, threads)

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
                weights = T5Encoder(self.model, self.layers, self.shortcuts).weights()
                export(weights, self.model.config, self.layers, self.shortcuts, self.int8, self.lower, self.path)


class GraphRunner:
    """A `Runner` on exported graphs. t5_graph.py says what they take and give."""

    def __init__(self, graph: CachedGraph, threads: int) -> None:
        self.shortcuts = graph.shortcuts
        self.upper = session(graph.path, threads)
        self.lower: Any = session(graph.lower, threads) if graph.shortcuts.shared else None

    def read_passage(self, prompt: Prompt) -> Shared:
        nothing = np.empty((1, 0, self.lower.get_inputs()[-1].shape[-1]), np.float32)
        whole = self._lower(prompt.without_question, [(nothing, nothing)] * self.shortcuts.shared)
        x, *memory = (each[:, : prompt.passage.stop] for each in whole)
        return Shared(x, list(zip(memory[::2], memory[1::2], strict=True)))

    def read_question(self, prompt: Prompt, watched: Sequence[slice], shared: Shared | None) -> Pass:
        start = prompt.passage.stop
        rows, groups = averaging(watched or [slice(len(prompt.ids) - 1, len(prompt.ids))])
        inputs = {"start": np.array(start, np.int64), "rows": rows.numpy(), "groups": groups.numpy()}
        if shared is None:
            inputs["ids"] = np.array([prompt.ids], np.int64)
        else:
            inputs["x"] = np.concatenate([shared.states, self._lower(prompt.ids[start:], shared.memory)[0]], 1)
        states, attention = map(torch.from_numpy, self.upper.run(None, inputs))
        return Pass(states[0], self.shortcuts.all_layers(attention) if watched else None)

    def _lower(self, ids: Sequence[int], memory: Sequence[tuple[np.ndarray, np.ndarray]]) -> Any:
        inputs = {"ids": np.array([ids], np.int64), "start": np.array(memory[0][0].shape[1], np.int64)}
        for n, (keys, values) in enumerate(memory, 1):
            inputs |= {f"keys{n}": keys, f"values{n}": values}
        return self.lower.run(None, inputs)


def session(path: Path, threads: int) -> Any:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    options.enable_mem_pattern = False  # It plans memory for each length, and no two prompts are equally long.
    options.add_session_config_entry("session.force_spinning_stop", "1")  # Between runs, free the cores.
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors have no common class.
        cause = f"ONNX Runtime cannot load it ({first_line(error)})"
        raise InputError(cause, "Use --runtime torch.", str(path)) from error
