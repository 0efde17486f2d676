"""`whichone audit`"""

from __future__ import annotations

import contextlib
import json
import logging
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console

from whichone.analysis.audit.finding import Finding
from whichone.cli import reading, running
from whichone.core import banks
from whichone.core.schema import InputError
from whichone.formats.reading import read_with_summary
from whichone.readers.table import LARGE_MODEL

log = logging.getLogger(__name__)


def audit(
    file: running.File,
    model: Annotated[str | None, typer.Option("--model", "-m", metavar="MODEL", help=running.MODEL_HELP)] = None,
    no_model: Annotated[bool, typer.Option("--no-model", help="Run only the checks that need no model.")] = False,
    second_look: Annotated[
        bool, typer.Option("--second-look", help="Have the large model judge the most suspect keys again.")
    ] = False,
    threshold: Annotated[
        float | None,
        typer.Option(metavar="SCORE", help="Flag a key when the model is this sure (0 to 1) that it is wrong."),
    ] = None,
    advice: Annotated[bool, typer.Option("--advice", help="Show the advice in full.")] = False,
    skip: Annotated[
        list[str] | None, typer.Option("--skip", metavar="CHECK,...", help="Turn off checks, such as long-key.")
    ] = None,
    as_json: running.Json = False,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit with 1 if anything is flagged or was skipped. Advice never fails.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="REPORT", help="Write a .html, .xlsx, .csv or .jsonl report."),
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
    """List the questions of a bank that deserve a second look. After an interruption, it resumes."""
    from whichone.analysis import audit as auditing
    from whichone.analysis.audit.checks import check_names, fails_strict, ranked
    from whichone.analysis.audit.outcome import Outcome
    from whichone.analysis.journal import resuming
    from whichone.report import audit_terminal
    from whichone.report.audit_file import SUFFIXES, save_report
    from whichone.report.findings import tally

    if no_model and (model or second_look):
        raise InputError("--no-model does not go with -m or --second-look", "Leave one out.")
    off = [name.strip().lower() for names in skip or () for name in names.split(",") if name.strip()]
    check_names(off)
    auditing.check_threshold(threshold)
    running.check_output(output, [file, keys], SUFFIXES)
    bank, summary = read_with_summary(
        file, keys=keys, format=format, encoding=encoding, columns=columns, key_style=key_style
    )
    summary.log()
    console = Console()

    def show(found: list[Finding]) -> None:
        if as_json:
            for finding in found:
                typer.echo(json.dumps(finding.to_dict()))
        elif output is None:
            for block in audit_terminal.findings_blocks(found, bank, advice=advice):
                console.print(block)

    findings = auditing.check_rules(bank, summary, skip=off)
    outcome = Outcome(Path(summary.name).name, bank, findings, summary=summary, skip=off)
    # What need not wait for its place in the model's list is shown at once.
    at_once = [finding for finding in findings if as_json or finding.severity == "must-fix"]
    later = [finding for finding in findings if not as_json and finding.severity != "must-fix"]
    show(at_once)
    with contextlib.ExitStack() as journals:  # They are kept until the report is safely written.
        try:
            if not no_model:
                log.info("By rule: %s", tally(findings, banks.count(bank)))
                load = partial(running.load, device=device, runtime=runtime, precision=precision, threads=threads)
                reader = journals.enter_context(resuming(load(model, encoder=encoder, url=url), bank))
                second = journals.enter_context(resuming(load(LARGE_MODEL), bank)) if second_look else None
                checked = auditing.check_with_model(reader, bank, second_look=second, threshold=threshold, skip=off)
                doubts = ranked(finding for each in checked for finding in each.findings)
                findings, later = findings + doubts, later + doubts
                outcome = replace(outcome, findings=findings, model=reader.name, beyond_model=auditing.beyond(reader))
        finally:  # If the model fails, the rules' findings still hold.
            show(later)
        if not as_json:
            if output is None:
                console.print(audit_terminal.passages_block(bank))
            console.print(audit_terminal.coverage_block(outcome))
            typer.echo(tally(findings, banks.count(bank)))
        if output is not None:
            save_report(outcome, output)
            log.info("Wrote %s.", output)
    if strict and any(map(fails_strict, findings)):
        raise typer.Exit(1)
