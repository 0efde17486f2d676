"""`whichone answer`"""

from __future__ import annotations

import json
import logging
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from whichone import formats
from whichone.analysis.journal import resuming
from whichone.cli import reading, running
from whichone.readers.reader import check_limits
from whichone.report import terminal

log = logging.getLogger(__name__)


def answer(
    file: running.File,
    model: running.Model = None,
    as_json: running.Json = False,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="OUT", help="Write the answers to a .csv, .xlsx or .jsonl.")
    ] = None,
    keys: reading.Keys = None,
    format: reading.Format = None,
    encoding: reading.Encoding = None,
    columns: reading.Columns = None,
    key_style: reading.KeyStyle = None,
    device: running.Device = "auto",
    runtime: running.Runtime = "auto",
    precision: running.Precision = "auto",
    threads: running.Threads = None,
    encoder: running.EncoderFolder = None,
    url: running.Url = None,
) -> None:
    """Answer every question in a file. Keys are optional. Run it again after an interruption, and it resumes."""
    running.check_output(output, [file, keys], formats.ANSWER_SUFFIXES)
    bank = formats.read(file, keys=keys, format=format, encoding=encoding, columns=columns, key_style=key_style)
    check_limits(bank)
    reader = running.load(
        model, device=device, runtime=runtime, precision=precision, threads=threads, encoder=encoder, url=url
    )

    console, answers = Console(), []
    passages = [None if place else passage for passage in bank for place in range(len(passage.questions))]
    with resuming(reader, bank) as journalled:
        for new_passage, result in zip(passages, journalled.answer_each(bank), strict=True):
            answers.append(result)
            if as_json:
                typer.echo(json.dumps(result.to_dict()))
            elif output is None:
                if new_passage is not None:
                    console.print(terminal.passage_heading(new_passage, console.width))
                console.print(terminal.answer_block(len(answers), result))
            for warning in result.warnings:
                log.warning("%s: %s", result.question.source, warning)

        if output is not None:
            formats.write_answers(answers, output)
            log.info("Wrote the answers to %s.", output)
    if unanswered := sum(not result.answered for result in answers):
        log.warning("%s gave no answer to %d of %d questions.", reader.name, unanswered, len(answers))
    if not as_json and (marks := [result.correct for result in answers if result.correct is not None]):
        typer.echo(f"{reader.name} agrees with the key on {sum(marks)} of {len(marks)}.")
