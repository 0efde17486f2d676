"""A reader's answers as a file."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from whichone.core.schema import LETTERS, Answer
from whichone.formats import bank
from whichone.formats.streams import file_stream, write_lines
from whichone.formats.tables import delimited, workbook

ANSWER_SUFFIXES = (".csv", ".tsv", ".xlsx", ".jsonl")


def _rows(answers: Sequence[Answer]) -> Iterator[list[str | float]]:
    letters = LETTERS[: max((len(answer.question.options) for answer in answers), default=0)]
    verdict = ["key", "answer", "answer_text", "confidence", "matches_key"]
    probabilities = [f"probability_{letter}" for letter in letters]
    yield ["source", "question", *letters, *verdict, *probabilities, "warnings", "id", "label"]
    for answer in answers:
        question = answer.question
        unused = [""] * (len(letters) - len(question.options))
        yield [
            *(question.source, question.text, *question.options, *unused),
            *(question.key or "", answer.label or "", answer.text or ""),
            round(answer.confidence, 4) if answer.answered else "",
            {True: "yes", False: "no", None: ""}[answer.correct if answer.answered else None],
            *(round(probability, 4) for probability in answer.probabilities),
            *unused,
            "; ".join(answer.warnings),
            *(question.stable_id, question.label or ""),
        ]


def write_answers(answers: Sequence[Answer], path: str | os.PathLike[str]) -> None:
    """Write a row for each answer as CSV, TSV or xlsx, or its `to_dict()` as JSON Lines, by the path's suffix."""
    suffix = Path(path).suffix.lower()
    with file_stream(path) as stream:
        if suffix == ".jsonl":
            write_lines((bank.json_line(answer.to_dict()) for answer in answers), stream)
        elif suffix == ".xlsx":
            workbook.write_rows(_rows(answers), stream)
        else:
            delimited.write_rows(_rows(answers), stream, "\t" if suffix == ".tsv" else ",")
