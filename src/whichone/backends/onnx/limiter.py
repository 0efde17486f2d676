"""How many prompts may run at once, which is what decides the peak of memory."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager

MOST_AT_ONCE = 4
MOST_STATES = 50_000_000  # Tokens * layers * width in flight: two of the default model's longest windows, or 0.6 GB.


class PromptLimiter:
    """Lets prompts in while a thread is free and their tokens fit. One that could never fit runs alone."""

    def __init__(self, threads: int, states_per_token: int) -> None:
        self.most_at_once, self._most_tokens = min(threads, MOST_AT_ONCE), MOST_STATES // states_per_token
        self._running: list[int] = []
        self._next, self._freed = threading.Lock(), threading.Condition()

    @contextmanager
    def admit(self, tokens: int) -> Iterator[None]:
        with self._next, self._freed:  # The first is held while waiting, so short prompts cannot overtake a long one.
            self._freed.wait_for(lambda: not self._running or self._have_room(tokens))
            self._running.append(tokens)
        try:
            yield
        finally:
            with self._freed:
                self._running.remove(tokens)
                self._freed.notify()

    def _have_room(self, tokens: int) -> bool:
        return len(self._running) < self.most_at_once and sum(self._running) + tokens <= self._most_tokens
