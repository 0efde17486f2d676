"""Trained networks, answering in batches."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np
import torch
from torch import Tensor

from whichone.backends.backend import Backend
from whichone.backends.torch.batches import in_batches
from whichone.backends.torch.device import answering
from whichone.networks.inputs import Window
from whichone.networks.layers.words import WordNetwork, padded
from whichone.networks.vocabulary import Indexed


def score_windows(
    score: Callable[[list[list[Window]]], Tensor], windows: Iterable[Window], backend: Backend
) -> Iterator[np.ndarray]:
    """Each window's logits [options]. `score` takes questions, each as its windows."""

    def run(batch: Sequence[Window]) -> list[np.ndarray]:
        with answering(backend):
            scores = score([[window] for window in batch]).cpu().numpy()
        return [row[: len(window.options)] for row, window in zip(scores, batch, strict=True)]

    return in_batches(windows, lambda window: sum(len(each.ids) for each in window.inputs), run, backend)


def score_passages(
    network: WordNetwork, passages: Iterable[Indexed], backend: Backend
) -> Iterator[tuple[Indexed, np.ndarray, np.ndarray | None]]:
    """Each passage with its questions' part of what the network gives."""

    @torch.no_grad()
    def run(batch: Sequence[Indexed]) -> list[tuple[Indexed, np.ndarray, np.ndarray | None]]:
        scores, attention = network(**padded(batch))
        ends = np.cumsum([len(passage.offered) for passage in batch])[:-1]
        looked = [None] * len(batch) if attention is None else np.split(attention.cpu().numpy(), ends)
        return list(zip(batch, np.split(scores.cpu().numpy(), ends), looked, strict=True))

    return in_batches(passages, lambda passage: len(passage.sentences.ids), run, backend)
