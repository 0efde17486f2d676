"""Progress of long work, as log records. The command line draws them as a bar."""

from __future__ import annotations

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field

log = logging.getLogger("whichone.progress")

SECONDS_BETWEEN_LINES = 15.0

_listener: ContextVar[Callable[[Progress], None] | None] = ContextVar("progress_listener", default=None)


@contextmanager
def reported_to(listener: Callable[[Progress], None]) -> Iterator[None]:
    """Within this block, every step of work in this thread goes to `listener` too. If it raises, the work stops."""
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def duration(seconds: float) -> str:
    """A length of time as people say it."""
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


def size(count: float) -> str:
    """A number of bytes as people say it."""
    return f"{count / 1e9:.1f} GB" if count >= 1e9 else f"{count / 1e6:.1f} MB"


@dataclass
class Progress:
    """Counts work done. Every step is logged at DEBUG, and one now and then at INFO, with the time left.

    Start `done` above zero for resumed work. The rate is timed from the first step on, as that may load a model.
    """

    label: str
    total: int
    done: int = 0
    unit: str = ""
    _first: tuple[int, float] | None = field(init=False, default=None)  # How much was done after it, and when.
    _next_line: float = field(init=False)

    def __post_init__(self) -> None:
        self._next_line = time.monotonic() + SECONDS_BETWEEN_LINES / 3

    def advance(self, steps: int = 1) -> None:
        self.done += steps
        level, now = logging.DEBUG, time.monotonic()
        self._first = self._first or (self.done, now)
        if now >= self._next_line and self.done < self.total:
            level, self._next_line = logging.INFO, now + SECONDS_BETWEEN_LINES
        log.log(level, "%s", str(self), extra={"progress": self})
        if listener := _listener.get():
            listener(self)

    @property
    def seconds_left(self) -> float | None:
        """None until there is a rate to go by."""
        if self._first is None or self.done == self._first[0]:
            return None
        return (time.monotonic() - self._first[1]) / (self.done - self._first[0]) * (self.total - self.done)

    def __str__(self) -> str:
        counted = f"{self.done:,}/{self.total:,} {self.unit}".strip()
        left = self.seconds_left
        return f"{self.label}: {counted}" + ("" if left is None else f", {duration(left)} left")
