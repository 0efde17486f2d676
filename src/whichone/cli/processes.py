"""Sharing a bank's questions among the processes of `accelerate launch`.

The first process runs the command: it alone reads, prints and writes. The others score what it sends them. Each round
is one message to every process and one reply from each.
"""

from __future__ import annotations

import contextlib
import functools
import itertools
import logging
import os
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from whichone.backends.hardware import Hardware
from whichone.backends.torch import group
from whichone.core.schema import Passage
from whichone.readers import loading
from whichone.readers.reader import Reader
from whichone.readers.scorer import Calibrated, Scorer, Scores

log = logging.getLogger(__name__)

QUESTIONS_A_ROUND = 16  # For each process.


@dataclass(frozen=True)
class Job:
    """One process's questions. `model` holds the arguments of `load`."""

    model: tuple[tuple[str, Any], ...]
    bank: list[Passage]
    evidence: bool


class Worker:
    """What each process, the first too, does in a round. A job replaces the one before; None goes on with it."""

    def __init__(self) -> None:
        self.scores: Iterator[Scores] = iter(())

    def round(self, job: Job | None, scorer: Scorer | None = None) -> list[list[Scores] | Exception]:
        """Every process's next scores. An error is passed on as a reply, so that no process waits for ever."""
        reply: list[Scores] | Exception
        try:
            if job is not None:
                scorer = scorer or _kept(job.model)
                self.scores = scorer.score(job.bank, job.evidence)
            reply = list(itertools.islice(self.scores, QUESTIONS_A_ROUND))
        except Exception as error:
            reply = error
        return group.gather(reply)


class DistributedScorer(Scorer):
    """The first process's model, with the others' help."""

    def __init__(self, own: Scorer, model: dict[str, Any]) -> None:
        self.own, self.model = own, tuple(model.items())
        self.fingerprint, self.backend, self.quick = own.fingerprint, own.backend, own.quick

    def check(self, bank: Sequence[Passage]) -> None:
        self.own.check(bank)

    def score(self, bank: Sequence[Passage], evidence: bool = False) -> Iterator[Scores]:
        parts, owners = deal(bank, group.size())
        jobs: list[Job | None] = [Job(self.model, part, evidence) for part in parts]
        worker, ready = Worker(), [deque[Scores]() for _ in parts]
        for owner in owners:
            if not ready[owner]:
                for queue, reply in zip(ready, worker.round(group.scatter(jobs), self.own), strict=True):
                    if isinstance(reply, Exception):
                        raise reply
                    queue.extend(reply)
                jobs = [None] * len(parts)
            yield ready[owner].popleft()


def deal(bank: Sequence[Passage], processes: int) -> tuple[list[list[Passage]], list[int]]:
    """Each process's passages, and each question's process. Only a passage with very many questions is split."""
    parts: list[list[Passage]] = [[] for _ in range(processes)]
    held, owners = [0] * processes, []
    for passage in bank:
        for start in range(0, len(passage.questions), QUESTIONS_A_ROUND):
            questions, owner = passage.questions[start : start + QUESTIONS_A_ROUND], held.index(min(held))
            parts[owner].append(replace(passage, questions=questions))
            held[owner] += len(questions)
            owners += [owner] * len(questions)
    return parts, owners


def load(**model: Any) -> Reader:
    """`whichone.load` for the first process."""
    name, own = _on_own_device(model)
    return Reader(name, DistributedScorer(own.scorer, model), own.temperature)


@contextlib.contextmanager
def leading() -> Iterator[None]:
    """Around the first process's command. However that ends, the others are let go."""
    log.info("Answering on %s processes.", os.environ["WORLD_SIZE"])
    with group.joined():
        try:
            yield
        finally:
            with contextlib.suppress(RuntimeError):  # They are gone already.
                group.scatter(["stop"] * group.size())


def follow() -> None:
    """All that any other process does."""
    with group.joined():
        worker = Worker()
        while (message := group.scatter(None)) != "stop":
            worker.round(message)


@functools.lru_cache(maxsize=2)  # An audit with a second look goes back and forth between two.
def _kept(model: tuple[tuple[str, Any], ...]) -> Scorer:
    return _on_own_device(dict(model))[1].scorer


def _on_own_device(model: dict[str, Any]) -> tuple[str, Calibrated]:
    on_cpu = Hardware(runtime=model["runtime"], precision=model["precision"]).insists_on_onnx
    if model["device"] in ("auto", "cuda") and not on_cpu and (gpu := group.own_gpu()):
        model = model | {"device": gpu}
    return loading.assemble(**model)
