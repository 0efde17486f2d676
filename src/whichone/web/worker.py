"""The one thread in which the model checks questions, for the page and for the API alike."""

from __future__ import annotations

import threading
from collections.abc import Callable


class Worker:
    """It gives its queues a turn each. A turn checks one question, and returns False if none was waiting."""

    def __init__(self, *turns: Callable[[], bool]) -> None:
        self._turns = turns
        self._work = threading.Event()
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="whichone-model", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def wake(self) -> None:
        """Call this after anything that may have given the model work."""
        self._work.set()

    def close(self) -> None:
        self._closed = True
        self.wake()
        self._thread.join()

    def _run(self) -> None:
        while self._work.wait() and not self._closed:
            self._work.clear()
            for turn in self._turns:
                if turn():
                    self.wake()
