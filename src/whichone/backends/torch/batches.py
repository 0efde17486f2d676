"""Running inputs of about one length together."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from whichone.backends.backend import Backend

Item = TypeVar("Item")
Result = TypeVar("Result")

CPU_TOKENS, GPU_TOKENS = 2048, 16384  # In a batch, with its padding.
BATCHES_AHEAD = 4  # Looking further ahead saves padding, and delays the first answer.
LEAST_FILL = 0.75  # No input is shorter than this share of its batch's longest.


def in_batches(
    items: Iterable[Item],
    length: Callable[[Item], int],
    run: Callable[[Sequence[Item]], Iterable[Result]],
    backend: Backend,
) -> Iterator[Result]:
    """The results of `run` on batches of like length, in the items' own order."""
    budget = CPU_TOKENS if backend.device == "cpu" else GPU_TOKENS
    for ahead in _runs(items, length, BATCHES_AHEAD * budget):
        lengths, results = [length(item) for item in ahead], dict[int, Result]()
        left = sorted(range(len(ahead)), key=lambda number: -lengths[number])
        while left:
            longest = max(lengths[left[0]], 1)
            fitting = left[1 : budget // longest]
            batch = [left[0], *(number for number in fitting if lengths[number] >= LEAST_FILL * longest)]
            results.update(zip(batch, run([ahead[number] for number in batch]), strict=True))
            left = left[len(batch) :]
        yield from (results.pop(number) for number in range(len(ahead)))


def _runs(items: Iterable[Item], length: Callable[[Item], int], tokens: int) -> Iterator[list[Item]]:
    run, held = [], 0
    for item in items:
        run.append(item)
        if (held := held + length(item)) >= tokens:
            yield run
            run, held = [], 0
    if run:
        yield run
