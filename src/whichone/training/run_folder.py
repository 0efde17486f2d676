"""A run's folder: its resolved settings, its metrics, and the checkpoint that it resumes from."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from whichone.core.files import TEMPORARY, atomic, write_text, writing
from whichone.core.schema import InputError
from whichone.readers import model_folder

CHECKPOINT_VERSION = 2  # Version 1 differs only in the name of a fine-tuned encoder: see `Task.current_name`.
SETTINGS, METRICS, CHECKPOINT, CURVE = "training.toml", "metrics.jsonl", "checkpoint.safetensors", "learning-curve.png"
LOCK = ".lock"


@dataclass
class State:
    """Where a run stands. Batches and dropout follow from the seed and `step`, so no random state is kept.

    `data` is a fingerprint of the questions. `losses` holds, for recent steps, the summed loss, what guessing would
    have scored, and the number of questions. `history` has a record for each check on dev.
    """

    data: str
    step: int = 0
    seconds: float = 0.0
    losses: list[tuple[float, float, int]] = field(default_factory=list)
    history: list[dict[str, float]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    vocabulary: list[str] | None = None

    @property
    def best(self) -> dict[str, float]:
        return max(self.history, key=lambda check: (check["dev_accuracy"], -check["dev_loss"]))


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path

    def check(self, resume: bool) -> bool:
        """Refuse to write over anything. Returns whether the folder holds a run to go on with."""
        with writing(self.path):
            if self.path.exists() and not self.path.is_dir():
                raise InputError("is a file", "Give -o a new folder.", str(self.path))
            used = any(file.name != LOCK and not file.match(TEMPORARY) for file in self.path.glob("*"))
        is_run = (self.path / SETTINGS).exists()
        if used and not is_run:
            raise InputError("is not empty, and holds no training run", "Give -o a new folder.", str(self.path))
        if is_run and not resume:
            raise InputError("already holds a run", "Go on with --resume, or give -o a new folder.", str(self.path))
        if (self.path / model_folder.CONFIG).exists() and not (self.path / CHECKPOINT).exists():
            remedy = f"To train it further, use --init {self.path} and a new folder."
            raise InputError("holds a finished model, but no checkpoint to resume", remedy, str(self.path))
        return is_run

    @contextmanager
    def held(self) -> Iterator[None]:
        """Keep a second run out, and clear away what a killed one left half written."""
        lock = FileLock(self.path / LOCK)
        with writing(self.path):
            self.path.mkdir(parents=True, exist_ok=True)
            try:
                lock.acquire(timeout=0)
            except Timeout as error:
                raise InputError(
                    "another run is using it", "Stop it, or use another folder.", str(self.path)
                ) from error
        try:
            for leftover in self.path.glob(TEMPORARY):
                leftover.unlink()
            yield
        finally:
            lock.release()

    def save(self, state: State, tensors: dict[str, Tensor]) -> None:
        """One file holds everything, so a kill leaves the old checkpoint or the new one, never a mixture."""
        metadata = {"format_version": str(CHECKPOINT_VERSION), "state": json.dumps(asdict(state))}
        # safetensors refuses two names for one tensor, as tied weights have.
        uses = Counter(value.data_ptr() for value in tensors.values())
        apart = {name: value.to("cpu", copy=uses[value.data_ptr()] > 1).contiguous() for name, value in tensors.items()}
        with atomic(self.path / CHECKPOINT) as temporary:
            try:
                save_file(apart, temporary, metadata)
            except SafetensorError as error:  # How it reports a full disk.
                raise OSError(str(error)) from error
        self.write_metrics(state)

    def write_metrics(self, state: State) -> None:
        write_text(self.path / METRICS, "".join(json.dumps(check) + "\n" for check in state.history))

    def load(self) -> tuple[State, dict[str, Tensor]] | None:
        file = self.path / CHECKPOINT
        if not file.exists():
            return None
        try:
            with safe_open(file, "pt") as opened:
                metadata: dict[str, Any] = opened.metadata()
                model_folder.check_version(int(metadata["format_version"]), CHECKPOINT_VERSION, file)
                tensors = {name: opened.get_tensor(name).clone() for name in opened.keys()}  # noqa: SIM118
            return State(**json.loads(metadata["state"])), tensors
        except InputError:
            raise
        except (OSError, ValueError, TypeError, KeyError, SafetensorError) as error:
            raise model_folder.damaged(file, error) from error
