"""The `whichone` command: argument parsing and printing."""

from __future__ import annotations

import io
import logging
import signal
import sys
from typing import Annotated

import typer

from whichone import __version__
from whichone.cli.answer import answer
from whichone.cli.audit import audit
from whichone.cli.console import Messages, show_in_a_window, without_a_terminal
from whichone.cli.convert import convert
from whichone.cli.evaluate import evaluate
from whichone.cli.explain import explain
from whichone.cli.reproduce import reproduce
from whichone.cli.running import is_first_process, is_launched
from whichone.cli.serve import serve
from whichone.cli.shortcut import shortcut
from whichone.cli.stats import stats
from whichone.cli.train import train
from whichone.core.extras import missing_dll
from whichone.core.schema import InputError

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (answer, explain, audit, serve, shortcut, convert, evaluate, train, reproduce, stats):
    app.command()(command)


def _print_version(wanted: bool) -> None:
    if wanted:
        typer.echo(f"whichone {__version__}")
        raise typer.Exit


@app.callback()
def whichone(
    context: typer.Context,
    _: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Multiple-choice reading comprehension: given a passage, a question and options, which one?"""
    if is_launched() and context.invoked_subcommand != "train":  # In training, every process runs the command.
        from whichone.cli import processes

        if not is_first_process():
            processes.follow()
            raise typer.Exit
        context.with_resource(processes.leading())


def main(arguments: list[str] | None = None) -> None:
    """Run the command line. Bad input is one message on stderr and exit status 2."""
    windowless = without_a_terminal()
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A terminal that lacks a character must not end the run.
    log, messages = logging.getLogger("whichone"), Messages()
    level = log.level
    log.addHandler(messages)
    log.setLevel(logging.DEBUG if is_first_process() else logging.ERROR)
    # Ended by an exception, a write removes its temporary file.
    on_terminate = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        app(arguments, prog_name="whichone")
    except (InputError, ImportError) as error:
        if (refusal := missing_dll(error) if isinstance(error, ImportError) else error) is None:
            raise
        messages.say("error: ", str(refusal), "bold red")
        if windowless:
            show_in_a_window(str(refusal))
        sys.exit(2)
    finally:
        signal.signal(signal.SIGTERM, on_terminate)
        messages.clear()
        log.removeHandler(messages)
        log.setLevel(level)
