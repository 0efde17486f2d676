"""A reader's answers as a file."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from whichone.files import check_writable
from whichone.formats import bank, delimited, workbook
from whichone.schema import LETTERS, Answer, InputError

_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl")


def check_answers_path(path: str | os.PathLike[str]) -> None:
    """Refuse a path that `write_answers` could not write, before the work of answering is done."""
    target = Path(path)
    if target.is_dir():
        raise InputError("is a folder", "Name a file to write, such as answers.csv.", str(path))
    if target.suffix.lower() not in _SUFFIXES:
        remedy = f"End the name with one of {', '.join(_SUFFIXES)}."
        raise InputError("the name does not say which format to write the answers in", remedy, str(path))
    check_writable(target)


def _rows(answers: Sequence[Answer]) -> Iterator[list[str | float]]:
    letters = LETTERS[: max((len(answer.question.options) for answer in answers), default=0)]
    verdict = ["key", "answer", "answer_text", "confidence", "matches_key"]
    yield ["source", "question", *letters, *verdict, *(f"probability_{letter}" for letter in letters), "warnings"]
    for answer in answers:
        question = answer.question
        unused = [""] * (len(letters) - len(question.options))
        yield [
            *(question.source, question.text, *question.options, *unused),
            *(question.key or "", answer.label, answer.text, round(answer.confidence, 4)),
            {True: "yes", False: "no", None: ""}[answer.correct],
            *(round(probability, 4) for probability in answer.probabilities),
            *unused,
            "; ".join(answer.warnings),
        ]


def write_answers(answers: Sequence[Answer], path: str | os.PathLike[str]) -> None:
    """Write a row for each answer as CSV, TSV or xlsx, or its `to_dict()` as JSON Lines, by the path's suffix."""
    check_answers_path(path)
    target = Path(path)
    suffix = target.suffix.lower()
    if suffix == ".jsonl":
        bank.write_lines((bank.json_line(answer.to_dict()) for answer in answers), target)
    elif suffix == ".xlsx":
        workbook.write_rows(_rows(answers), target)
    else:
        delimited.write_rows(_rows(answers), target, "\t" if suffix == ".tsv" else ",")
