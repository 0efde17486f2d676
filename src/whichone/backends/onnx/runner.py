"""A frozen T5 in ONNX Runtime. t5_encoder.py and t5_decoder.py say what its graphs take and give."""

from __future__ import annotations

import itertools
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from typing import Any

import numpy as np

from whichone.backends.encoder import FrozenEncoder, Pass
from whichone.backends.onnx.graph_cache import open_graphs
from whichone.backends.onnx.passages import LastPassage, SharedPassage
from whichone.networks.inputs import Prompt

MOST_LANES = 4  # Each prompt in flight takes up to 0.2 GB.


class OnnxRunner:
    """Runs several prompts side by side, since threads that share one prompt wait for the slowest at every step."""

    def __init__(self, frozen: FrozenEncoder) -> None:
        self.shared_layers = frozen.shortcuts.shared
        self.lanes = min(frozen.backend.threads, MOST_LANES)
        self.free_lane = threading.Semaphore(self.lanes)  # For all jobs together: a model's readings overlap.
        self.graphs = open_graphs(frozen, frozen.backend.threads)
        self.last_passage = LastPassage(self.read_passage)

    def each(self, prompts: Iterable[Prompt], attention: bool) -> Iterator[Pass]:
        pool, running = ThreadPoolExecutor(self.lanes), deque[Future[Pass]]()
        jobs = (self._job(prompt, attention, pool) for prompt in prompts)
        try:
            waiting = deque(itertools.islice(jobs, self.lanes))  # A passage starts early, so that no lane waits.
            while waiting:
                running.append(pool.submit(waiting.popleft()))
                waiting.extend(itertools.islice(jobs, 1))
                if len(running) > 2 * self.lanes:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)

    def _job(self, prompt: Prompt, attention: bool, pool: Executor) -> Callable[[], Pass]:
        shares = self.shared_layers and not prompt.in_full
        reading = self.last_passage.reading(prompt, pool) if shares else lambda: None

        def job() -> Pass:
            passage = reading()
            with self.free_lane:
                return self.read_question(prompt, attention, passage)

        return job

    def read_passage(self, prompt: Prompt) -> SharedPassage:
        x, *memory = (each[:, : prompt.passage.stop] for each in self._shared(prompt.without_question, keep=True))
        return SharedPassage(x, list(zip(memory[::2], memory[1::2], strict=True)))

    def read_question(self, prompt: Prompt, attention: bool, passage: SharedPassage | None) -> Pass:
        start = prompt.passage.stop
        rows, groups = prompt.watched() if attention else (np.array([start]), np.ones((1, 1), np.float32))
        resting = 0 if prompt.in_full else start
        inputs = {"start": np.array(resting, np.int64), "rows": rows.astype(np.int64), "groups": groups}
        if passage is not None:
            inputs["x"] = np.concatenate([passage.states, *self._shared(prompt.ids[start:], passage.memory)], 1)
        elif self.shared_layers:
            (inputs["x"],) = self._shared(prompt.ids)
        else:
            inputs["ids"] = np.array([prompt.ids], np.int64)
        states, looked = self.graphs["upper"].run(None, inputs)
        decoder = self.graphs.get("decoder")
        logits = decoder.run(None, {"states": states[:, start:]})[0][0, 0] if decoder else None
        return Pass(states[0], looked if attention else None, logits)

    def _shared(
        self, ids: Sequence[int], memory: Sequence[tuple[np.ndarray, np.ndarray]] = (), keep: bool = False
    ) -> Any:
        """The states of `ids`, which follow the tokens in `memory`. With `keep`, each layer's keys and values too."""
        graph = self.graphs["shared"]
        nothing = np.empty((1, 0, graph.get_inputs()[-1].shape[-1]), np.float32)
        memory = memory or [(nothing, nothing)] * self.shared_layers
        inputs = {"ids": np.array([ids], np.int64), "start": np.array(memory[0][0].shape[1], np.int64)}
        for n, (keys, values) in enumerate(memory, 1):
            inputs |= {f"keys{n}": keys, f"values{n}": values}
        return graph.run(None if keep else [graph.get_outputs()[0].name], inputs)
