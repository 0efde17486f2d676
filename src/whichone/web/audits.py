"""Audits that programs ask for. They run one at a time, and are held in memory for a while."""

from __future__ import annotations

import logging
import secrets
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal

from whichone.analysis.audit import check_rules, check_with_model
from whichone.analysis.audit.checks import ranked
from whichone.analysis.audit.finding import Finding
from whichone.core import banks
from whichone.core.schema import InputError, Passage
from whichone.formats.summary import Summary
from whichone.web.model import Model
from whichone.web.refusals import Busy, Unavailable

log = logging.getLogger(__name__)

MOST_WAITING = 4  # Audits that are queued or running.
MOST_FINISHED = 8
SECONDS_HELD = 3600


@dataclass
class AuditJob:
    """With no `model`, only the rules run."""

    bank: Sequence[Passage]
    summary: Summary
    model: Model | None
    id: str = field(default_factory=lambda: secrets.token_urlsafe(12))
    state: Literal["queued", "running", "done", "failed"] = "queued"
    progress: float = 0.0
    seconds_left: float | None = None
    findings: list[Finding] = field(default_factory=list)
    error: str | None = None
    ended: float | None = None

    def __post_init__(self) -> None:
        self.steps = self._run()

    @property
    def can_run(self) -> bool:
        return self.ended is None and not (self.model and self.model.state == "loading")

    def _run(self) -> Iterator[None]:
        """The audit, which pauses after each question."""
        self.state, started = "running", time.monotonic()
        try:
            findings, total = check_rules(self.bank, self.summary), banks.count(self.bank)
            for done, checked in enumerate(check_with_model(self.model.now(), self.bank) if self.model else (), 1):
                findings += checked.findings
                self.progress, self.seconds_left = done / total, (time.monotonic() - started) * (total - done) / done
                yield
            self.findings, self.progress, self.seconds_left, self.state = ranked(findings), 1.0, 0.0, "done"
        except Exception as error:  # Nobody waits on this thread, so the status must say it.
            log.warning("An audit failed: %r", error)
            self.error = str(error) if isinstance(error, InputError | Unavailable) else f"The audit failed: {error!r}"
            self.state = "failed"
        self.ended = time.monotonic()


class AuditQueue:
    def __init__(self) -> None:
        self._held: dict[str, AuditJob] = {}
        self._lock = threading.Lock()

    def add(self, job: AuditJob) -> None:
        with self._lock:
            if sum(held.ended is None for held in self._held.values()) >= MOST_WAITING:
                raise Busy(f"{MOST_WAITING} audits are already waiting. Try again when one has finished.")
            self._held[job.id] = job

    def get(self, id: str) -> AuditJob | None:
        return self._held.get(id)

    def drop(self, id: str) -> None:
        """Cancel an audit, or forget a finished one."""
        with self._lock:
            self._held.pop(id, None)

    def forget_old(self) -> None:
        with self._lock:
            finished = sorted((job.ended, id) for id, job in self._held.items() if job.ended is not None)
            for place, (ended, id) in enumerate(reversed(finished)):
                if place >= MOST_FINISHED or time.monotonic() - ended > SECONDS_HELD:
                    del self._held[id]

    def check_next(self) -> bool:
        """The queue's turn in the `Worker`."""
        with self._lock:
            job = next((job for job in self._held.values() if job.can_run), None)
        if job is not None:
            next(job.steps, None)
            self.forget_old()
        return job is not None
