"""`reproduction.json`: what a folder's runs have finished so far."""

from __future__ import annotations

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock
from pydantic import BaseModel

from whichone.core.files import write_text, writing
from whichone.core.schema import InputError
from whichone.readers.model_folder import check_version
from whichone.training.reproduce.papers import THE_PAPER_S, Paper

FORMAT_VERSION = 2  # Version 1 had no `recipe` and no `marks`.
RECORD, TABLES, MODELS, SCORES = "reproduction.json", "tables.md", "models", "scores"


class Figure(BaseModel):
    """An accuracy or a change in it, as a share, with its 95% interval."""

    value: float
    interval: tuple[float, float]


class Result(BaseModel):
    """`figures` has "all" and the levels, and "change" in a table of changes.

    `marks` has a 1 for each right answer and a 0 for each wrong one, and a space between passages.
    """

    figures: dict[str, Figure]
    questions: int
    backend: str
    marks: str = ""


class Finished(BaseModel):
    """A trained model's settings, and those among them that are not its recipe's."""

    settings: dict[str, Any]
    departures: dict[str, Any]


class Split(BaseModel):
    fingerprint: str
    oddity: str


class Reproduction(BaseModel):
    format_version: int = FORMAT_VERSION
    paper: str
    recipe: str = THE_PAPER_S
    quick: bool
    data: dict[str, Split] = {}
    models: dict[str, Finished] = {}
    rows: dict[str, Result] = {}


def read(folder: Path, paper: Paper, quick: bool) -> Reproduction:
    """An empty record if the folder has none. A folder that holds someone else's work is refused."""
    file = folder / RECORD
    if not file.exists():
        if taken := [name for name in (TABLES, MODELS, SCORES) if (folder / name).exists()]:
            raise InputError(f"holds {taken[0]}, but no {RECORD}", "Give -o a new folder.", str(folder))
        return Reproduction(paper=paper.name, recipe=paper.recipe, quick=quick)
    try:
        stored = json.loads(file.read_bytes())
        check_version(stored["format_version"], FORMAT_VERSION, file)
        record = Reproduction.model_validate(stored | {"format_version": FORMAT_VERSION})
    except InputError:
        raise
    except (OSError, ValueError, LookupError, TypeError) as error:
        raise InputError("is damaged", "Copy it again, or give -o a new folder.", str(file)) from error
    if (record.paper, record.recipe, record.quick) != (paper.name, paper.recipe, quick):
        held = f"a {'quick' if record.quick else 'full'} reproduction of {record.paper}, with --recipe {record.recipe}"
        raise InputError(f"holds {held}", "Give -o a new folder.", str(folder))
    return record


@contextmanager
def changing(folder: Path, paper: Paper, quick: bool) -> Iterator[Reproduction]:
    """Under a lock, since several commands may fill in different rows at once."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(folder / ".lock"):
            record = read(folder, paper, quick)
            yield record
            write_text(folder / RECORD, record.model_dump_json(indent=2) + "\n")
