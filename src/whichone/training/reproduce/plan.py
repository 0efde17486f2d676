"""What is left to train and to score, with which settings, and at what cost."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from whichone.core import banks
from whichone.core.schema import InputError, Passage
from whichone.training.config import Settings
from whichone.training.reproduce.corpora import Copies, Corpus
from whichone.training.reproduce.papers import Paper, Recipe, Row, Table
from whichone.training.reproduce.record import MODELS, Reproduction
from whichone.training.run import settings_for
from whichone.training.run_folder import METRICS, SETTINGS, RunFolder

QUICK_ENCODER = "google/bert_uncased_L-2_H-128_A-2"
QUICK_CHANGES = {"epochs": 1, "checks_per_epoch": 1, "vectors": "random", "encoder": QUICK_ENCODER}
QUICK_CORE_SECONDS = 0.2  # With that encoder.


@dataclass(frozen=True)
class Request:
    """`changes` go to every model that has such a setting, and `vectors` names a file for each size of vector."""

    paper: Paper
    copies: Copies
    folder: Path
    rows: Sequence[str] = ()
    quick: bool = False
    changes: Mapping[str, Any] = field(default_factory=dict)
    vectors: Mapping[int, str] = field(default_factory=dict)

    def bank(self, corpus: Corpus, split: str) -> list[Passage]:
        whole = self.copies.bank(corpus, split)
        return banks.sample(whole, self.paper.quick_questions[split]) if self.quick else whole


@dataclass(frozen=True)
class Training:
    """`changes` are to the recipe's preset or, if the run has begun, to the settings that it began with."""

    recipe: Recipe
    folder: Path
    changes: dict[str, Any]
    settings: Settings

    @property
    def departures(self) -> dict[str, Any]:
        own = _own_settings(self.recipe)
        return {key: value for key, value in self.settings.flat().items() if value != own[key]}

    def core_seconds(self, request: Request) -> float:
        """For the epochs that are left, if none is saved by stopping early."""
        loop, checks = self.settings.loop, self.folder / METRICS
        last = checks.read_text().splitlines()[-1:] if checks.exists() else []
        epochs = max(loop.epochs - (json.loads(last[0])["epoch"] if last else 0), 0)
        questions = banks.count(request.bank(self.recipe.corpus, "train"))
        each = min(self.recipe.core_seconds, QUICK_CORE_SECONDS) if request.quick else self.recipe.core_seconds
        return float(epochs * min(loop.train_questions or questions, questions) * each)


@dataclass(frozen=True)
class Plan:
    """`chosen` holds the rows that were asked for, and `rows` those of them that lack a result."""

    chosen: list[tuple[Table, Row]]
    rows: list[tuple[Table, Row]]
    trainings: dict[Recipe, Training]


def make(request: Request, record: Reproduction) -> Plan:
    chosen = _chosen(request)
    every = {recipe: _training(recipe, request) for table, row in chosen for recipe in table.recipes(row)}
    for key in request.changes:
        if key == "model" or not any(key in training.settings.flat() for training in every.values()):
            raise InputError(f"no model of these rows has a setting called {key!r}", "docs/training.md lists them.")

    def finished(recipe: Recipe) -> bool:
        """A setting that is newer than the record has its neutral default, and one that is retired has no value."""
        done, now = record.models.get(recipe.name), every[recipe].settings.flat()
        return done is not None and all(now.get(key, value) == value for key, value in done.settings.items())

    rows = [(t, row) for t, row in chosen if row.name not in record.rows or not all(map(finished, t.recipes(row)))]
    needed = (recipe for table, row in rows for recipe in table.recipes(row))
    return Plan(chosen, rows, {r: every[r] for r in needed if not (finished(r) and every[r].folder.exists())})


def _chosen(request: Request) -> list[tuple[Table, Row]]:
    rows = request.paper.choose(request.rows)
    for table, row in rows:
        if request.rows and table.corpus not in request.copies.places:
            raise InputError(f"{row.name} needs {table.corpus.name}", f"Name its folder with {table.corpus.flag}.")
    return [(table, row) for table, row in rows if table.corpus in request.copies.places]


def _own_settings(recipe: Recipe) -> dict[str, Any]:
    return settings_for(recipe.preset, recipe.changes, None, None).flat()


def _training(recipe: Recipe, request: Request) -> Training:
    own, folder = _own_settings(recipe), request.folder / MODELS / recipe.name
    begun = RunFolder(folder) if (folder / SETTINGS).exists() else None
    changes = {} if begun else {**recipe.changes, **(QUICK_CHANGES if request.quick else {})}
    if vectors := request.vectors.get(own.get("embedding_size", 0)):
        changes["vectors"] = vectors
    changes = {key: value for key, value in (changes | dict(request.changes)).items() if key in own and key != "model"}
    if "seed" in request.changes:  # An ensemble's members must still differ.
        changes["seed"] = settings_for(recipe.preset, changes, None, None).loop.seed + own["seed"]
    try:
        return Training(recipe, folder, changes, settings_for(recipe.preset, changes, None, begun))
    except InputError as error:
        raise InputError(error.cause, error.remedy, recipe.name) from error
