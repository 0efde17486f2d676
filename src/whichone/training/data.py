"""A run's questions: read, checked, sampled and split."""

from __future__ import annotations

import hashlib
import json
import logging
import os
from collections.abc import Sequence

from whichone import banks, formats
from whichone.reader import check_limits
from whichone.schema import InputError, Passage

log = logging.getLogger(__name__)

Source = str | os.PathLike[str]
Data = Source | Sequence[Source] | Sequence[Passage]


def _parts(data: Data) -> Sequence[Source | Passage]:
    return [data] if isinstance(data, str | os.PathLike | Passage) else data


def describe(data: Data) -> list[str]:
    """The files' names, without their folders: a model card gets shared."""
    names = (os.path.basename(os.path.normpath(p)) if not isinstance(p, Passage) else "BANK" for p in _parts(data))  # noqa: PTH119
    return list(dict.fromkeys(names))


def _read(data: Data, role: str) -> list[Passage]:
    bank: list[Passage] = []
    for part in _parts(data):
        bank += formats.read(part) if isinstance(part, str | os.PathLike) else banks.as_bank([part])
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


def split(train: Data, dev: Data | None, most_train: int, most_dev: int) -> tuple[list[Passage], list[Passage]]:
    """The training and dev questions; a limit of 0 means all. Samples do not depend on the run's seed."""
    whole = _read(train, "training")
    check_limits(whole)
    parts = _hold_out(whole) if dev is None else (whole, _read(dev, "dev"))
    check_limits(parts[1])
    chosen = []
    for bank, most, setting in zip(parts, (most_train, most_dev), ("train_questions", "dev_questions"), strict=True):
        sampled = 0 < most < banks.count(bank)
        if sampled:
            log.info("Using %s of %s questions. --set %s=0 uses all.", f"{most:,}", f"{banks.count(bank):,}", setting)
        chosen.append(banks.sample(bank, most) if sampled else bank)
    return chosen[0], chosen[1]


def fingerprint(*parts: Sequence[Passage]) -> str:
    digest = hashlib.sha256()
    for bank in parts:
        for passage in bank:
            digest.update(json.dumps([passage.text, [[q.text, q.options, q.key] for q in passage.questions]]).encode())
        digest.update(b"\n")
    return digest.hexdigest()[:16]
