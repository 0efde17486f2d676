"""Reading a passage once for all its questions, when several threads may want it."""

from __future__ import annotations

import threading

from whichone.layers.encoder import Runner, Shared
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

    def __init__(self, runner: Runner) -> None:
        self.runner = runner
        self._windows: dict[tuple[int, ...], Reading] = {}

    def reading(self, prompt: Prompt) -> tuple[Reading, bool]:
        """The prompt's reading, and whether it is new."""
        windows, key = self._windows, prompt.without_question
        if key in windows:
            return windows[key], False
        reading = Reading(self.runner, prompt)
        if not prompt.skipped:
            self._windows = {key: reading}
        elif len(windows) < MOST_WINDOWS:
            windows[key] = reading
        return reading, True
