"""A run's questions: read, checked, sampled and split."""

from __future__ import annotations

import hashlib
import json
import logging
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from whichone import formats
from whichone.core import banks
from whichone.core.schema import InputError, Passage
from whichone.readers.reader import check_limits
from whichone.training.config import LoopConfig
from whichone.training.option_counts import with_any_option_count

log = logging.getLogger(__name__)

Data = Any  # Whatever `formats.read` takes, a bank, or a list of these.


def _parts(data: Data) -> Sequence[Any]:
    """A list of records is one part. Any other list holds several."""
    several = isinstance(data, list | tuple) and not any(isinstance(part, Mapping) for part in data)
    return data if several else [data]


def describe(data: Data) -> list[str]:
    """The files' names, without their folders: a model card gets shared."""

    def name(part: Any) -> str:
        if isinstance(part, str | os.PathLike):
            return os.path.basename(os.path.normpath(part))  # noqa: PTH119
        return "BANK" if isinstance(part, Passage | list | tuple) else type(part).__name__

    return list(dict.fromkeys(map(name, _parts(data))))


def _questions(data: Data) -> list[Passage]:
    if isinstance(data, Passage):
        return [data]
    parts = _parts(data)
    return [passage for part in parts for passage in _questions(part)] if parts is data else formats.read(data)


def _read(data: Data, role: str) -> list[Passage]:
    bank = _questions(data)
    keyed = banks.keyed(bank)
    if not keyed:
        remedy = "Add keys. If they are in another file, join the two with `whichone convert --keys`."
        raise InputError(f"no {role} question has a key", remedy, ", ".join(describe(data)))
    if unkeyed := banks.count(bank) - banks.count(keyed):
        log.warning("Questions that have no usable key are left out of the %s set: %d.", role, unkeyed)
    return keyed


def _hold_out(bank: Sequence[Passage]) -> tuple[list[Passage], list[Passage]]:
    """Set a tenth of the passages aside. Questions with no passage count as one each."""

    def name(passage: Passage) -> str:
        return passage.text or json.dumps([[question.text, *question.options] for question in passage.questions])

    names = sorted({name(passage) for passage in bank}, key=lambda text: hashlib.sha256(text.encode()).digest())
    if len(names) < 2:
        raise InputError("one passage is too few to set some aside for dev", "Give more, or name a file with --dev.")
    held = set(names[: max(len(names) // 10, 1)])
    log.info("There is no --dev, so %d of the %d passages are set aside to choose on.", len(held), len(names))
    return [p for p in bank if name(p) not in held], [p for p in bank if name(p) in held]


def split(train: Data, dev: Data | None, config: LoopConfig) -> tuple[list[Passage], list[Passage]]:
    """The training and dev questions. Samples do not depend on the run's seed, so runs share cached states."""
    whole = _read(train, "training")
    whole, dev_bank = _hold_out(whole) if dev is None else (whole, _read(dev, "dev"))
    check_limits([*whole, *dev_bank])
    train_bank = _sample(whole, config.train_questions, "train_questions")
    if train_bank is not whole and config.varied_questions:
        further = banks.sample(whole, config.train_questions + config.varied_questions)[len(train_bank) - 1 :]
        further[0] = replace(further[0], questions=further[0].questions[len(train_bank[-1].questions) :])
        train_bank += with_any_option_count(banks.keyed(further))
        log.info("Adding %s more, dealt again with two to eight options.", f"{banks.count(further):,}")
    return train_bank, _sample(dev_bank, config.dev_questions, "dev_questions")


def _sample(bank: list[Passage], most: int, setting: str) -> list[Passage]:
    if not 0 < most < banks.count(bank):
        return bank
    log.info("Using %s of %s questions. --set %s=0 uses all.", f"{most:,}", f"{banks.count(bank):,}", setting)
    return banks.sample(bank, most)


def fingerprint(*parts: Sequence[Passage]) -> str:
    digest = hashlib.sha256()
    for bank in parts:
        for passage in bank:
            digest.update(json.dumps([passage.text, [[q.text, q.options, q.key] for q in passage.questions]]).encode())
        digest.update(b"\n")
    return digest.hexdigest()[:16]
