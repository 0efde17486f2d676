"""`whichone stats`"""

from __future__ import annotations

import json
from dataclasses import asdict
from typing import Annotated

import typer
from rich.console import Console

from whichone import formats
from whichone.cli import reading, running


def stats(
    data: Annotated[list[str], typer.Argument(metavar="DATA...", help="Files, folders, or parts of an archive.")],
    as_json: running.Json = False,
    keys: reading.Keys = None,
    format: reading.Format = None,
    encoding: reading.Encoding = None,
    columns: reading.Columns = None,
    key_style: reading.KeyStyle = None,
) -> None:
    """Count passages and questions, and give the mean lengths of their texts."""
    from whichone.analysis.statistics import statistics
    from whichone.report import terminal

    for name in data:
        bank = formats.read(name, keys=keys, format=format, encoding=encoding, columns=columns, key_style=key_style)
        rows = statistics(bank)
        if as_json:
            for row in rows:
                typer.echo(json.dumps({"data": name, **asdict(row)}))
        else:
            Console().print(terminal.statistics_table(name, rows))
