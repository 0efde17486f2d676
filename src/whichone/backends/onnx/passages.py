"""Reading a passage once for all its questions, when several threads may want it."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from whichone.backends.onnx.limiter import PromptLimiter
from whichone.backends.onnx.stage import Memory, Stage
from whichone.networks.inputs import Prompt

MOST_TOKENS_KEPT = 3000  # A token takes 0.1 MB with the default model. Later windows are read again for each question.


@dataclass(frozen=True)
class SharedPassage:
    """A passage after some stages: its states and its stand-in's, and its own keys and values in each layer so far.

    `further` takes it through the next stage, once.
    """

    states: np.ndarray
    memory: Memory
    further: Callable[[], SharedPassage]


def read_passage(prompt: Prompt, stages: Sequence[Stage]) -> SharedPassage:
    """Through the first of the `stages`."""

    def through(place: int, x: np.ndarray, earlier: Memory) -> SharedPassage:
        (states,), own = stages[place](x, {}, prompt.passage.stop)
        memory = earlier | own
        return SharedPassage(states, memory, _once(lambda: through(place + 1, states, memory)))

    return through(0, np.array([prompt.without_question], np.int64), {})


class LastPassage:
    """The windows of the last passage. They outlive a job, for callers who ask one question at a time."""

    def __init__(self, stages: Sequence[Stage], limiter: PromptLimiter) -> None:
        self._stages, self._limiter = stages, limiter
        self._windows: dict[tuple[int, ...], Callable[[], SharedPassage]] = {}

    def reading(self, prompt: Prompt, pool: Executor) -> Callable[[], SharedPassage]:
        """For any thread to call. The pool starts on a new passage at once."""
        windows, key = self._windows, prompt.without_question
        if key in windows:
            return windows[key]
        reading = _once(lambda: self._read(prompt))
        if not prompt.skipped:
            self._windows = {key: reading}
        elif sum(map(len, list(windows))) + len(key) <= MOST_TOKENS_KEPT:
            windows[key] = reading
        pool.submit(reading)
        return reading

    def _read(self, prompt: Prompt) -> SharedPassage:
        with self._limiter.admit(len(prompt.without_question)):
            return read_passage(prompt, self._stages)


def _once(read: Callable[[], SharedPassage]) -> Callable[[], SharedPassage]:
    """Whoever asks first does the work, and the others wait for it."""
    lock, done = threading.Lock(), list[SharedPassage]()

    def result() -> SharedPassage:
        with lock:
            if not done:
                done.append(read())
            return done[0]

    return result
