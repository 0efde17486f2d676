"""Scoring a reader against a bank's keys."""

from __future__ import annotations

import hashlib
import json
import logging
import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from whichone.analysis.controls import OWN, with_passages
from whichone.analysis.journal import journal_path, resuming
from whichone.core import banks, metrics
from whichone.core.files import check_writable, write_text
from whichone.core.schema import Answer, InputError, Passage
from whichone.readers.reader import Reader, check_reader

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Evaluation(metrics.Accuracy):
    """A reader's results. `slices` is by the passages' level; `unkeyed` counts the questions that were left out.

    `backend` is what the model ran on, and `passages` is "own", "shuffled" or "absent".
    """

    model: str
    slices: dict[str, metrics.Accuracy]
    accuracy_at: dict[int, float]
    calibration_error: float
    unkeyed: int
    answers: list[Answer] = field(repr=False)
    _marks: list[list[bool]] = field(repr=False)
    backend: str = ""
    passages: str = OWN
    _bank: Sequence[Passage] = field(default=(), repr=False, compare=False)

    @property
    def title(self) -> str:
        """The model's name, and what was done to the passages."""
        return self.model if self.passages == OWN else f"{self.model}, passages {self.passages}"

    def against(self, other: Evaluation) -> metrics.Difference:
        """A paired comparison with another reader's results on the same questions."""
        same = [answer.question for answer in self.answers] == [answer.question for answer in other.answers]
        if not same or list(map(len, self._marks)) != list(map(len, other._marks)):
            raise InputError("the two evaluations are of different questions", "Evaluate both on the same bank.")
        return metrics.paired_difference(self._marks, other._marks)

    def to_records(self) -> list[dict[str, Any]]:
        """A row for each question, as `pandas.DataFrame` and `polars.DataFrame` take them.

        `row` is the place of the question's row in the table or list that was read, and `passage` numbers the passages'
        texts from 0, to group by. The input's further columns follow; one that has the name of a field of ours gets
        "input_" before it. The predictions file holds these rows.
        """
        numbers: dict[object, int] = {}
        passages = [
            (passage, words) for passage in self._bank for words in [len(passage.text.split())] * len(passage.questions)
        ]
        further = [{**p.extra, **answer.question.extra} for (p, _), answer in zip(passages, self.answers, strict=True)]
        columns = dict.fromkeys(name for fields in further for name in fields)
        records = []
        for place, ((passage, words), answer, fields) in enumerate(zip(passages, self.answers, further, strict=True)):
            record = {
                **answer.to_dict(),
                "correct": answer.correct,
                "confidence": answer.confidence,
                "key_probability": answer.probabilities[answer.question.key_index or 0],
                "model": self.title,
                "passage": numbers.setdefault(passage.text.strip() or place, len(numbers)),
                "level": passage.level or "",
                "passage_words": words,
            }
            records.append(record | {f"input_{name}" if name in record else name: fields.get(name) for name in columns})
        return records

    def to_dict(self) -> dict[str, object]:
        """The record that `whichone evaluate --json` prints."""
        return {
            "model": self.model,
            **super().to_dict(),
            "slices": {name: part.to_dict() for name, part in self.slices.items()},
            "accuracy_at": {str(n): share for n, share in self.accuracy_at.items()},
            "calibration_error": self.calibration_error,
            "unkeyed": self.unkeyed,
            "backend": self.backend,
            "passages": self.passages,
        }


def evaluate(
    reader: Reader,
    bank: Iterable[Passage],
    *,
    limit: int | None = None,
    sample: int | None = None,
    output: str | os.PathLike[str] | None = None,
    passages: str = OWN,
) -> Evaluation:
    """Answer a bank's keyed questions and score the answers. Called again after an interruption, it resumes.

    `sample` takes that many questions from passages drawn at random, the same ones every time, and `limit` takes the
    first so many. `output` is a folder for the summary and the per-question predictions. `passages` is "own";
    "shuffled", which gives each question another's passage; or "absent". Those two show how much a model reads.
    """
    check_reader(reader)
    whole = banks.as_bank(bank)
    chosen = banks.keyed(whole)
    if not chosen:
        place = next((question.source for passage in whole for question in passage.questions), "")
        remedy = "Add keys, name their file with --keys, or use `whichone answer`, which needs none."
        raise InputError("neither this question nor any other has a key" if place else "no keys", remedy, place)
    if unkeyed := banks.count(whole) - banks.count(chosen):
        log.warning("Questions that have no usable key are left out of the score: %d.", unkeyed)
    if sample is not None:
        chosen = banks.sample(chosen, sample)
    if limit is not None:
        chosen = banks.first(chosen, limit)

    asked = with_passages(chosen, passages)
    files = None if output is None else output_files(Path(output), reader, passages)
    for file in files or ():
        check_writable(file)
    with resuming(reader, asked, files and files.journal.parent) as journalled:
        answers = journalled.answer_all(asked)
    if unanswered := sum(not answer.answered for answer in answers):
        log.warning("Questions that the model did not answer count as wrong: %d.", unanswered)
    if warned := [answer for answer in answers if answer.warnings]:
        source, warning = warned[0].question.source, warned[0].warnings[0]
        log.warning("Questions with a warning: %d. The first is %s: %s", len(warned), source, warning)

    evaluation = replace(_score(reader.name, chosen, answers, unkeyed), backend=reader.backend, passages=passages)
    if files is not None:
        write_text(
            files.predictions, "".join(json.dumps(record, default=str) + "\n" for record in evaluation.to_records())
        )
        write_text(files.summary, json.dumps(evaluation.to_dict(), indent=2) + "\n")
        log.info("Wrote %s and its summary in %s.", files.predictions.name, output)
    return evaluation


def by_passage(bank: Sequence[Passage], answers: Iterable[Answer]) -> list[list[bool]]:
    """Whether each answer is right, grouped by the passage's text: a flat file repeats a passage for each question."""
    groups: dict[object, list[bool]] = {}
    passages = (passage for passage in bank for _ in passage.questions)
    for place, (passage, answer) in enumerate(zip(passages, answers, strict=True)):
        groups.setdefault(passage.text.strip() or place, []).append(bool(answer.correct))
    return list(groups.values())


def _ranked(answer: Answer) -> list[float]:
    """The probabilities. With no answer the key comes last, so that a key of A earns nothing from the tie."""
    key = answer.question.key_index
    return [0.0 if place == key and not answer.answered else each for place, each in enumerate(answer.probabilities)]


def _score(model: str, bank: Sequence[Passage], answers: list[Answer], unkeyed: int) -> Evaluation:
    levels = [passage.level for passage in bank for _ in passage.questions]
    slices = {}
    for level in sorted({level for level in levels if level}):
        part = [answer for answer, its_level in zip(answers, levels, strict=True) if its_level == level]
        slices[level] = metrics.accuracy(by_passage([passage for passage in bank if passage.level == level], part))
    marks = by_passage(bank, answers)
    whole = metrics.accuracy(marks)
    ranks = metrics.accuracy_at(list(map(_ranked, answers)), [a.question.key_index or 0 for a in answers])
    calibration = metrics.calibration_error([a.confidence for a in answers], [bool(a.correct) for a in answers])
    return Evaluation(
        whole.correct,
        whole.total,
        whole.interval,
        model,
        slices,
        ranks,
        calibration,
        unkeyed,
        answers,
        marks,
        _bank=bank,
    )


class OutputFiles(NamedTuple):
    predictions: Path
    summary: Path
    journal: Path


def output_files(folder: Path, reader: Reader, passages: str) -> OutputFiles:
    """All that `evaluate` writes in its `output`."""
    name = reader.name
    if (plain := re.sub(r"[^\w.-]+", "-", name).strip("-.")[-80:]) != name:  # Keep runs/a and runs-a apart.
        name = f"{plain}-{hashlib.sha256(name.encode(errors='replace')).hexdigest()[:6]}"
    if passages != OWN:
        name += f".passages-{passages}"
    journal = journal_path(folder / ".journals", reader)
    return OutputFiles(folder / f"{name}.predictions.jsonl", folder / f"{name}.summary.json", journal)
