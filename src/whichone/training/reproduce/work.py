"""Carrying out a plan. The record and the tables are brought up to date after every step."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from whichone.analysis.evaluation import Evaluation, by_passage, evaluate
from whichone.backends.hardware import Hardware
from whichone.core.files import write_text
from whichone.core.schema import InputError
from whichone.networks.configs import HAFConfig
from whichone.readers import model_folder
from whichone.readers.ensemble import Ensemble
from whichone.readers.load_context import LoadContext
from whichone.readers.loading import assemble
from whichone.readers.reader import Reader
from whichone.readers.scorer import Calibrated
from whichone.readers.word_models import WordScorer
from whichone.training import data
from whichone.training.reproduce import record, tables
from whichone.training.reproduce.corpora import Corpus
from whichone.training.reproduce.papers import Recipe, Row, Table
from whichone.training.reproduce.plan import Plan, Request, Training
from whichone.training.reproduce.record import MODELS, SCORES, TABLES, Figure, Finished, Reproduction, Result, Split
from whichone.training.run import run
from whichone.training.run_folder import CHECKPOINT
from whichone.training.vectors import check_vectors

log = logging.getLogger(__name__)


def carry_out(request: Request, plan: Plan, hardware: Hardware) -> dict[str, str]:
    """Returns why each row that failed did. One failure does not stop the others, which may take days."""
    _check_vectors(plan)
    _check_data(request, plan)
    left, failed = dict(plan.trainings), {}
    broken: dict[Recipe, InputError] = {}

    def cost(pair: tuple[Table, Row]) -> float:
        return sum(left[recipe].core_seconds(request) for recipe in pair[0].recipes(pair[1]) if recipe in left)

    def train_once(recipe: Recipe) -> None:
        try:
            if recipe in left:
                _train(request, left.pop(recipe), hardware)
        except InputError as error:
            broken[recipe] = error
        if recipe in broken:
            raise broken[recipe]

    for table, row in sorted(plan.rows, key=cost):
        try:
            for recipe in table.recipes(row):
                train_once(recipe)
            result = _score(request, table, row, hardware)
        except InputError as error:
            failed[row.name] = str(error)
            log.warning("%s failed: %s", row.name, error)
        else:
            with _changing(request) as saved:
                saved.rows[row.name] = result
    return failed


@contextmanager
def _changing(request: Request) -> Iterator[Reproduction]:
    with record.changing(request.folder, request.paper, request.quick) as saved:
        yield saved
    write_text(request.folder / TABLES, tables.markdown(request.paper, saved))


def _check_vectors(plan: Plan) -> None:
    for training in plan.trainings.values():
        if not (training.folder / CHECKPOINT).exists():
            check_vectors(training.settings.network, f"--vectors-{training.settings.flat().get('embedding_size')} FILE")


def _check_data(request: Request, plan: Plan) -> None:
    """One folder's rows are all on the same questions."""
    splits = {(table.corpus, table.split) for table, _ in plan.chosen}
    splits |= {(recipe.corpus, split) for recipe in plan.trainings for split in recipe.corpus.parts}
    found = {(corpus, split): data.fingerprint(request.copies.bank(corpus, split)) for corpus, split in splits}
    with _changing(request) as saved:
        for (corpus, split), fingerprint in found.items():
            new = Split(fingerprint=fingerprint, oddity=request.copies.oddity(corpus, split))
            if saved.data.setdefault(f"{corpus.name} {split}", new).fingerprint != fingerprint:
                remedy = f"Give {corpus.flag} the same data as before, or -o a new folder."
                raise InputError(
                    f"was begun with other questions for {corpus.name} {split}", remedy, str(request.folder)
                )


def _train(request: Request, training: Training, hardware: Hardware) -> None:
    recipe = training.recipe
    log.info("Training %s in %s.", recipe.name, training.folder)
    with _changing(request) as saved:
        saved.models.pop(recipe.name, None)
        for table, row in request.paper.choose(()):
            if recipe in table.recipes(row):
                saved.rows.pop(row.name, None)
    train = _questions(request, recipe.corpus, "train")
    dev = _questions(request, recipe.corpus, "dev") if "dev" in recipe.corpus.parts else None
    run(recipe.preset, train, dev, training.folder, training.changes, None, True, hardware)
    with _changing(request) as saved:
        saved.models[recipe.name] = Finished(settings=training.settings.flat(), departures=training.departures)


def _questions(request: Request, corpus: Corpus, split: str) -> data.Data:
    """A whole split goes by its name, which the model's card then gives."""
    return request.bank(corpus, split) if request.quick else request.copies.source(corpus, split)


def _score(request: Request, table: Table, row: Row, hardware: Hardware) -> Result:
    def evaluated(row: Row) -> Evaluation:
        folders = [request.folder / MODELS / recipe.name for recipe in row.recipes]
        if row.flat:
            members = [with_flat_attention(folder, row.flat, hardware) for folder in folders]
        else:
            members = [assemble(model, **vars(hardware))[1] for model in (folders if row.recipes else (row.untrained,))]
        reader = Reader(row.name, *(members[0] if len(members) == 1 else Calibrated(Ensemble(members))))
        bank = request.bank(table.corpus, table.split)
        return evaluate(reader, bank, output=request.folder / SCORES, passages=row.passages)

    result = evaluated(row)
    parts = {**result.slices, "all": result}
    figures = {name: Figure(value=part.accuracy, interval=part.interval) for name, part in parts.items()}
    if table.baseline is not None:
        gap = result.against(evaluated(table.baseline))
        figures["change"] = Figure(value=gap.difference, interval=gap.interval)
    by_text = by_passage(request.bank(table.corpus, table.split), result.answers)
    marks = " ".join("".join(str(int(right)) for right in passage) for passage in by_text)
    return Result(figures=figures, questions=result.total, backend=result.backend, marks=marks)


def with_flat_attention(folder: Path, names: Sequence[str], hardware: Hardware) -> Calibrated:
    saved = model_folder.read(folder)
    zeroed = {key: 0 * weight for key, weight in saved.weights.items() if key.removesuffix(".weight") in names}
    flat = replace(saved, weights=saved.weights | zeroed)
    return Calibrated(WordScorer(flat, saved.settings(HAFConfig), LoadContext(hardware)), saved.header.temperature)
