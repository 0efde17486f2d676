"""Questions' windows as the tensors that `DCMNForMultipleChoice` takes."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from whichone.networks.inputs import Window

LENGTH_STEP = 32  # Lengths are padded to a multiple of this. A CPU builds a new bf16 kernel for every new shape.


def rounded_up(length: int, step: int) -> int:
    return int(-(-length // step) * step)


def padded(questions: Sequence[Sequence[Window]], padding: int, longest: int) -> dict[str, Tensor]:
    """The ids, their mask and their segments are [questions, sequences, tokens], with `longest` tokens at most.

    `passage`, `question`, `options` and `summaries` say where each part of a `Window` lies, as (sequence, start, stop):
    [questions, windows, options, 3]. A part that the options share has 1 in place of `options`. Sequence -1 is padding.
    """
    sequences = [[each for window in windows for each in window.inputs] for windows in questions]
    tokens = min(rounded_up(max(len(each.ids) for own in sequences for each in own), LENGTH_STEP), longest)
    ids, mask, segments = np.zeros((3, len(questions), max(map(len, sequences)), tokens), np.int64)
    ids[:] = padding
    for row, own in enumerate(sequences):
        for number, each in enumerate(own):
            place = (row, number, slice(len(each.ids)))
            ids[place], mask[place], segments[place] = each.ids, 1, each.segments
    arrays = {"input_ids": ids, "attention_mask": mask, "token_type_ids": segments}

    for part in ("passage", "question", "options", "summaries"):
        most = max(len(getattr(window, part)) for windows in questions for window in windows)
        arrays[part] = spans = np.full((len(questions), max(map(len, questions)), most, 3), -1)
        for row, windows in enumerate(questions):
            first = 0
            for number, window in enumerate(windows):
                places = [(first + sequence, span.start, span.stop) for sequence, span in getattr(window, part)]
                spans[row, number, : len(places)] = places
                first += len(window.inputs)
    return {name: torch.from_numpy(array) for name, array in arrays.items()}
