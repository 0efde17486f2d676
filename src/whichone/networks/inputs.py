"""What the pretrained encoders are given: token ids, and where the parts of a question lie among them."""

from __future__ import annotations

from collections.abc import Callable, Generator
from dataclasses import dataclass

import numpy as np

HIGHEST_POWER = 8  # Of its confidence, that a window of a long passage weighs.

SequenceSlice = tuple[int, slice]  # Which sequence, and where in it.

Tail = tuple[int, ...]  # The ids that follow a passage.
Review = Callable[[np.ndarray], Generator[Tail, np.ndarray, np.ndarray]]


@dataclass(frozen=True)
class Prompt:
    """What an encoder reads in one pass, and where the parts lie in it. An option includes its letter.

    `skipped` is the number of the passage's tokens that come before this window. `stand_in` takes the place of all
    that follows the passage, in layers that its questions share: T5 reads a passage worse with nothing after it.
    A `careful` prompt takes the encoder's smaller `Shortcuts`.

    A `review` is given the letters' logits, and returns the final ones. On the way it may yield other tails, and is
    sent the logits of each. They see the passage as this prompt left it in each layer: only their tokens are run.
    """

    ids: tuple[int, ...]
    passage: slice
    question: slice
    options: tuple[slice, ...]
    skipped: int = 0
    stand_in: tuple[int, ...] = ()
    careful: bool = False
    review: Review | None = None

    @property
    def without_question(self) -> tuple[int, ...]:
        return self.ids[: self.passage.stop] + self.stand_in

    def watched(self) -> tuple[np.ndarray, np.ndarray]:
        """The places of the question's and options' tokens [rows], and the matrix [1 + options, rows] of each one's
        mean over them."""
        spans = [np.arange(span.start, span.stop) for span in (self.question, *self.options)]
        owners = np.repeat(np.arange(len(spans)), [len(span) for span in spans])
        members = (np.arange(len(spans))[:, None] == owners).astype(np.float32)
        return np.concatenate(spans), members / members.sum(1, keepdims=True).clip(min=1)


@dataclass(frozen=True)
class Shortcuts:
    """Work that a T5 encoder leaves out. Both numbers count layers.

    In the lowest `shared` layers, the passage is read once for all its questions, beside a stand-in question. In the
    top `skipped` layers, the question and options look at the passage, but the passage's own states are not updated.
    """

    shared: int = 0
    skipped: int = 0

    def __str__(self) -> str:
        """An ending for the names under which results are cached."""
        return f"-{self.shared}.{self.skipped}" if self.shared or self.skipped else ""


@dataclass(frozen=True)
class Input:
    """One sequence for an encoder that is fine-tuned, with its segment numbers."""

    ids: list[int]
    segments: list[int]


@dataclass(frozen=True)
class Window:
    """The sequences for one window of a question, and where its parts lie.

    `passage` and `question` have one slice, or one for each option. `summaries` is what stands for each option where
    there is no matching network: its sequence's class token if it has a sequence to itself, and else its own tokens.
    """

    inputs: list[Input]
    passage: list[SequenceSlice]
    question: list[SequenceSlice]
    options: list[SequenceSlice]
    summaries: list[SequenceSlice]
