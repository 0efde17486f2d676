"""Reading a passage once for all its questions, when several threads may want it."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Executor

from whichone.layers.encoder import Pass, Runner, Shared
from whichone.layers.layout import Prompt

MOST_WINDOWS = 8  # Each takes up to 20 MB with the default model. Later windows are read again for each question.


class Reading:
    """One window of a passage in the shared layers. Whoever asks first does the work, and the others wait for it."""

    def __init__(self, runner: Runner, prompt: Prompt) -> None:
        self._runner, self._prompt = runner, prompt
        self._shared: Shared | None = None
        self._lock = threading.Lock()

    def result(self) -> Shared:
        with self._lock:
            if self._shared is None:
                self._shared = self._runner.read_passage(self._prompt)
            return self._shared


class LastPassage:
    """A runner, with its readings of the last passage. They outlive a job, for callers who ask one at a time."""

    def __init__(self, runner: Runner, shares: bool) -> None:
        self._runner, self._shares = runner, shares
        self._windows: dict[tuple[int, ...], Reading] = {}

    def job(self, prompt: Prompt, attention: bool, pool: Executor | None = None) -> Callable[[], Pass]:
        """The prompt's pass, for any thread to run. A `pool` starts on a new passage at once."""
        watched = (prompt.question, *prompt.options) if attention else ()
        if not self._shares:
            return lambda: self._runner.read_question(prompt, watched, None)
        reading = self._reading(prompt, pool)
        return lambda: self._runner.read_question(prompt, watched, reading.result())

    def _reading(self, prompt: Prompt, pool: Executor | None) -> Reading:
        windows, key = self._windows, prompt.without_question
        if key in windows:
            return windows[key]
        reading = Reading(self._runner, prompt)
        if not prompt.skipped:
            self._windows = {key: reading}
        elif len(windows) < MOST_WINDOWS:
            windows[key] = reading
        if pool is not None:
            pool.submit(reading.result)
        return reading
