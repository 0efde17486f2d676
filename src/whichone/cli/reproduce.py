"""`whichone reproduce`"""

from __future__ import annotations

import json
import logging
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Annotated

import typer
from rich import box
from rich.console import Console
from rich.table import Table

from whichone.cli import running
from whichone.core.extras import require_torch
from whichone.core.progress import duration
from whichone.core.schema import InputError
from whichone.report.terminal import one_line

log = logging.getLogger(__name__)

DAY = 86_400


def reproduce(
    name: Annotated[str, typer.Argument(metavar="haf|dcmn", help="The paper.")],
    data: Annotated[str, typer.Option("--data", metavar="RACE", help="RACE.tar.gz, or its unpacked folder.")],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="For the models and the tables.")],
    rows: Annotated[list[str] | None, typer.Option(metavar="ROW,...", help="Run only these rows.")] = None,
    recipe: Annotated[str, typer.Option(metavar="paper|ours", help="How HAF and its baselines are trained.")] = "paper",
    quick: Annotated[bool, typer.Option("--quick", help="Try the rows in a few minutes, in DIR/quick.")] = False,
    estimate: Annotated[
        bool, typer.Option("--estimate", help="Show the cost and the tables, and run nothing.")
    ] = False,
    vectors_100: Annotated[str | None, typer.Option(metavar="FILE", help="In place of GloVe 6B 100D.")] = None,
    vectors_300: Annotated[str | None, typer.Option(metavar="FILE", help="In place of GloVe 840B 300D.")] = None,
    story_cloze: Annotated[str | None, typer.Option(metavar="FOLDER", help="Its val and test files.")] = None,
    coin: Annotated[str | None, typer.Option(metavar="FOLDER", help="Its train, dev and test files.")] = None,
    settings: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change a setting of every model that has it."),
    ] = None,
    as_json: running.Json = False,
    device: running.Device = "auto",
    precision: running.Precision = "auto",
    threads: running.Threads = None,
) -> None:
    """Train and score the rows of a paper's tables. Run it again after an interruption, and it resumes."""
    require_torch("reproducing a paper")
    if running.is_launched():
        raise InputError("reproduce runs on one process", "For several GPUs, start one for each, with its own --rows.")
    from whichone.backends.hardware import Hardware
    from whichone.training.config import parse_settings
    from whichone.training.reproduce import corpora, papers, plan, record, tables, work

    paper = papers.find(name, recipe)
    hardware = Hardware(device, "auto", precision, threads)
    request = plan.Request(
        paper,
        corpora.Copies({corpora.RACE: data, corpora.STORY_CLOZE: story_cloze, corpora.COIN: coin}),
        folder := output / "quick" if quick else output,
        [row.strip() for names in rows or () for row in names.split(",")],
        quick,
        parse_settings(settings or []),
        {size: file for size, file in ((100, vectors_100), (300, vectors_300)) if file},
    )
    running.check_output(folder / record.TABLES, [data])
    left = plan.make(request, record.read(folder, paper, quick))
    costs = {recipe.name: training.core_seconds(request) for recipe, training in left.trainings.items()}
    _say_cost(costs, len(left.rows), hardware.for_network("training").device)
    failed = {} if estimate else work.carry_out(request, left, hardware)

    saved = record.read(folder, paper, quick)
    if as_json:
        for row in tables.records(paper, saved, failed):
            typer.echo(json.dumps(row))
    else:
        for table in paper.tables:
            _print(table.title, tables.grids(table, saved, failed), tables.notes(table, saved))
    if quick:
        log.warning(tables.QUICK)
    if not estimate:
        log.info("The tables are in %s.", folder / record.TABLES)
    if failed:
        raise InputError(f"these rows failed: {', '.join(failed)}", f"The first: {next(iter(failed.values()))}")


def _say_cost(costs: Mapping[str, float], rows: int, device: str) -> None:
    def time(seconds: float) -> str:
        return f"{seconds / DAY:,.0f} days" if seconds > 3 * DAY else duration(seconds)

    log.info("Rows to score: %d. Models to train: %d.", rows, len(costs))
    for name, seconds in costs.items():
        log.info("  %-24s%12s", name, time(seconds))
    if costs:
        log.info("Training takes one CPU core about %s, or less if dev stops improving.", time(sum(costs.values())))
    if costs and device != "cpu":
        log.info("It will run on %s, for which we have no estimate. Each run shows its time left.", device)


def _print(title: str, grids: Sequence[Sequence[Sequence[str]]], notes: Sequence[str]) -> None:
    console = Console()
    console.print(one_line(title, "bold"))
    for headings, *lines in grids:
        table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
        for place, heading in enumerate(headings):
            table.add_column(heading, justify="right" if place else "left", overflow="fold")
        for line in lines:
            table.add_row(*map(one_line, line))
        console.print(table, "", sep="\n")
    console.print(*map(one_line, notes), "", sep="\n")
