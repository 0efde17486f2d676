"""Rows of text as batches for the two networks, and a trained HAF with the words that it knows."""

from __future__ import annotations

import numbers
import os
from collections.abc import Mapping, Sequence
from typing import Any

import torch
from torch import Tensor

from whichone.backends.torch.weights import fill
from whichone.core.schema import LETTERS, InputError, Passage, Question
from whichone.networks.configs import HAFConfig, TunedConfig
from whichone.networks.haf import HAF
from whichone.networks.layers.words import padded
from whichone.networks.vocabulary import RESERVED, Vocabulary
from whichone.readers import model_folder
from whichone.readers.loading import find_folder
from whichone.readers.tuned_layouts import TunedLayout

Rows = Sequence[Mapping[str, Any]]


class DCMNCollator:
    """Batches rows of `passage`, `question`, `options` and `label` (from 0, and optional) for `DCMNForMultipleChoice`.

    Nothing is cut: a passage that does not fit `max_length` is read in windows. `max_length` is the tokenizer's own
    limit unless you give one, and at most 512. Give `layout` too if the model's is not the default.
    """

    def __init__(self, tokenizer: Any, max_length: int | None = None, layout: str = "per-option") -> None:
        self.tokenizer = tokenizer  # `Trainer` saves a collator's tokenizer beside the model.
        own = tokenizer.backend_tokenizer
        longest = max_length or min(tokenizer.model_max_length, 512)
        checked = TunedConfig.model_validate({"layout": layout, "max_length": longest})
        self._layout = TunedLayout(own, checked.layout, checked.max_length, tokenizer.pad_token_id or 0)

    def __call__(self, rows: Rows) -> dict[str, Tensor]:
        passages = [_passage(row) for row in rows]
        return self._layout.padded([self._layout(passage)[0].windows() for passage in passages]) | _labels(passages)


class HAFCollator:
    """Batches the same rows for `HAF`. Take `labels` out of the batch before you pass it on.

    The word `words[n]` has the id n + 2. Id 0 stands for an empty text, and 1 for any other word, so the network's
    embedding table needs `size` rows.
    """

    def __init__(self, words: Sequence[str], lowercase: bool = False) -> None:
        self.vocabulary = Vocabulary(list(words), lowercase)
        self.size = RESERVED + len(words)

    def __call__(self, rows: Rows) -> dict[str, Tensor]:
        passages = [_passage(row) for row in rows]
        return padded([self.vocabulary.index(passage) for passage in passages]) | _labels(passages)


def load_haf(model: str | os.PathLike[str] = "haf") -> tuple[HAF, HAFCollator]:
    """The shipped HAF, or a folder that `whichone train` wrote, as a module in eval mode with its collator."""
    saved = model_folder.read(find_folder(model))
    if saved.header.model != "haf" or saved.vocabulary is None:
        raise InputError(f"holds a {saved.header.model} model", "Name a trained HAF.", os.fspath(model))
    config = saved.settings(HAFConfig)
    collator = HAFCollator(saved.vocabulary, config.lowercase)
    network = HAF(collator.size, **config.model_dump())
    with saved.using_weights():
        fill(network, saved.weights)
    return network.eval(), collator


def _passage(row: Mapping[str, Any]) -> Passage:
    if missing := [name for name in ("passage", "question", "options") if name not in row]:
        remedy = "Give each row a passage, a question, options and, to train on it, a label."
        raise InputError(f"a row has no {missing[0]!r}", remedy)
    question, label = Question(row["question"], row["options"]), row.get("label")
    if label is None:
        return Passage(row["passage"], [question])
    label = label.item() if isinstance(label, Tensor) else label
    if not isinstance(label, numbers.Integral) or not 0 <= int(label) < len(question.options):
        remedy = f"Give the right option's place, from 0 to {len(question.options) - 1}."
        raise InputError(f"the label {label!r} is not one of the options", remedy, question.text)
    return Passage(row["passage"], [Question(question.text, question.options, LETTERS[int(label)])])


def _labels(passages: Sequence[Passage]) -> dict[str, Tensor]:
    keys = [passage.questions[0].key_index for passage in passages]
    if None in keys and any(key is not None for key in keys):
        raise InputError("only some rows of a batch have a label", "Give a label to every row, or to none.")
    return {} if None in keys else {"labels": torch.tensor(keys)}
