"""A frozen T5 in ONNX Runtime. t5_encoder.py and t5_decoder.py say what its graphs take and give."""

from __future__ import annotations

import itertools
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor

import numpy as np

from whichone.backends.onnx.graph_cache import open_graphs
from whichone.backends.onnx.limiter import PromptLimiter
from whichone.backends.onnx.passages import LastPassage, SharedPassage
from whichone.backends.onnx.stage import Memory, Stage
from whichone.backends.passes import EncoderSpec, Pass, reviewed
from whichone.networks.inputs import Prompt, Shortcuts, Tail


class OnnxRunner:
    """Runs several prompts side by side, since threads that share one prompt wait for the slowest at every step."""

    def __init__(self, spec: EncoderSpec) -> None:
        self.shortcuts, self.careful = spec.shortcuts, spec.careful
        self.limiter = PromptLimiter(spec.backend.threads, max(spec.layers) * spec.model.width)  # Jobs may overlap.
        graphs = open_graphs(spec, spec.backend.threads)
        *self.lower, self.upper = (Stage(graphs[name], layers) for name, layers in spec.stages.items())
        self.decoder = graphs.get("decoder")
        self.last_passage = LastPassage(self.lower, self.limiter)

    def each(self, prompts: Iterable[Prompt], attention: bool) -> Iterator[Pass]:
        at_once = self.limiter.most_at_once
        pool, running = ThreadPoolExecutor(at_once), deque[Future[Pass]]()
        jobs = (self._job(prompt, attention, pool) for prompt in prompts)
        try:
            waiting = deque(itertools.islice(jobs, at_once))  # A passage starts early, so that no thread waits.
            while waiting:
                running.append(pool.submit(waiting.popleft()))
                waiting.extend(itertools.islice(jobs, 1))
                if len(running) > 2 * at_once:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        finally:
            pool.shutdown(cancel_futures=True)

    def _job(self, prompt: Prompt, attention: bool, pool: Executor) -> Callable[[], Pass]:
        reading = self.last_passage.reading(prompt, pool) if self._taken(prompt).shared else lambda: None

        def job() -> Pass:
            passage = reading()
            with self.limiter.admit(len(prompt.ids)):
                return self.read_question(prompt, attention, passage)

        return job

    def _taken(self, prompt: Prompt) -> Shortcuts:
        return self.careful if prompt.careful else self.shortcuts

    def read_question(self, prompt: Prompt, attention: bool, passage: SharedPassage | None) -> Pass:
        end, taken = prompt.passage.stop, self._taken(prompt)
        x, memory, keep = np.array([prompt.ids], np.int64), Memory(), end if prompt.review else None
        sharing = [stage for stage in self.lower if stage.layers[-1] <= taken.shared]
        if passage is not None:
            passage = passage.further() if len(sharing) > 1 else passage
            x, memory = x[:, end:], dict(passage.memory)
            for stage in sharing:
                (x,), _ = stage(x, memory)
            x = np.concatenate([passage.states[:, :end], x], 1)
        for stage in self.lower[len(sharing) :]:
            (x,), own = stage(x, {}, keep)
            memory |= own
        watched = prompt.watched() if attention else _one_row(end)
        (states, looked), own = self.upper(x, {}, keep, **self._settings(end, taken, *watched))
        memory |= own
        logits = None
        if self.decoder:
            first = self._letters(states[:, end:])
            (logits,) = reviewed([prompt], [first], lambda tails: [self._follow(tails[0], memory)])
        return Pass(states[0], looked if attention else None, logits)

    def _follow(self, tail: Tail, memory: Memory) -> np.ndarray:
        """The letters' logits for tokens that follow a passage which is known in every layer."""
        x = np.array([tail], np.int64)
        for stage in self.lower:
            (x,), _ = stage(x, memory)
        (states, _), _ = self.upper(x, memory, None, **self._settings(0, self.shortcuts, *_one_row(0)))
        return self._letters(states)

    def _settings(self, end: int, taken: Shortcuts, rows: np.ndarray, groups: np.ndarray) -> dict[str, np.ndarray]:
        """The upper stage's own inputs, for a passage of `end` tokens."""
        resting = [0] * (self.shortcuts.skipped - taken.skipped) + [end] * taken.skipped
        return {"resting": np.array(resting, np.int64), "rows": rows.astype(np.int64), "groups": groups}

    def _letters(self, states: np.ndarray) -> np.ndarray:
        assert self.decoder is not None
        return np.asarray(self.decoder.run(None, {"states": states})[0][0, 0])


def _one_row(place: int) -> tuple[np.ndarray, np.ndarray]:
    """The least that the graph can be told to watch."""
    return np.array([place]), np.ones((1, 1), np.float32)
