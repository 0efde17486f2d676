"""Our figures beside the paper's, as Markdown and as records."""

from __future__ import annotations

import json
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from whichone.core import metrics
from whichone.training.reproduce.corpora import RACE
from whichone.training.reproduce.papers import Paper, Row, Table
from whichone.training.reproduce.record import Reproduction

LEVELS = ("middle", "high", "all")
DONE, NOT_RUN, FAILED, QUOTED = "done", "not run", "failed", "quoted only"
QUICK = (
    "This is a quick run: one epoch on a small sample, with random word vectors and a tiny encoder unless you named "
    "others. It shows that each row runs. Its figures cannot be compared with the paper's."
)
Z_POWER = 0.841621  # A true difference this many standard errors past the test's threshold is found four times in five.
DETECTABLE = (
    "Detectable is the smallest true difference that the test would find four times in five. The tests cover the "
    "choice of questions, and not that of the seed."
)


def status(row: Row, record: Reproduction, failed: Mapping[str, str]) -> str:
    if not row.runnable:
        return QUOTED
    return FAILED if row.name in failed else DONE if row.name in record.rows else NOT_RUN


def grids(table: Table, record: Reproduction, failed: Mapping[str, str]) -> list[list[list[str]]]:
    """The table's figures and then, if there are any, its paired tests. Each has its headings and a line a row."""
    tests = _tests(table, record)
    return [_figures(table, record, failed), *[tests] * (len(tests) > 1)]


def comparison(table: Table, row: Row, record: Reproduction) -> dict[str, Any] | None:
    """A trained row's paired test against the table's reference, once both are done."""
    if table.reference is None or row == table.reference or not row.recipes:
        return None
    stored = [record.rows[each.name].marks if each.name in record.rows else "" for each in (row, table.reference)]
    if not all(stored):
        return None
    gap = _paired_test(*stored)
    return {
        "against": table.reference.name,
        "difference": gap.difference,
        "interval": [*gap.interval],
        "p_value": gap.p_value,
        "detectable": (gap.interval[1] - gap.interval[0]) / 2 * (1 + Z_POWER / metrics.Z_95),
    }


@cache
def _paired_test(*stored: str) -> metrics.Difference:
    return metrics.paired_difference(*([[mark == "1" for mark in part] for part in each.split()] for each in stored))


def _tests(table: Table, record: Reproduction) -> list[list[str]]:
    if table.reference is None:
        return []
    lines = [[f"Against {table.reference.name}", "Points", "95% interval", "p", "Detectable", "Paper"]]
    for row in table.rows:
        if test := comparison(table, row, record):
            interval = " to ".join(f"{100 * end:+.1f}" for end in test["interval"])
            paper = f"{row.published[-1] - table.reference.published[-1]:+.1f}" if row.published else ""
            ours = f"{100 * test['difference']:+.1f}", interval, f"{test['p_value']:.3f}"
            lines.append([row.name, *ours, f"{100 * test['detectable']:.1f}", paper])
    return lines


def _figures(table: Table, record: Reproduction, failed: Mapping[str, str]) -> list[list[str]]:
    levels = LEVELS if len(table.rows[0].published) != 1 else ("change",) if table.baseline else ("all",)
    sign, which = "+" * bool(table.baseline), f" {'/'.join(levels)}" * (len(levels) > 1)
    lines = [["Row", f"Ours{which}", "95% interval", f"Paper{which}"]]
    for row in table.rows:
        ours, interval = status(row, record, failed), ""
        if ours == DONE:
            figures = record.rows[row.name].figures
            ours = " / ".join(
                f"{100 * figures[level].value:{sign}.1f}" if level in figures else "-" for level in levels
            )
            interval = " to ".join(f"{100 * end:{sign}.1f}" for end in figures[levels[-1]].interval)
        lines.append([row.name, ours, interval, " / ".join(f"{figure:{sign}.1f}" for figure in row.published)])
    return lines


def notes(table: Table, record: Reproduction) -> list[str]:
    """All that sets this table's runs apart from the paper's."""
    found = [table.note, *(split.oddity for name, split in record.data.items() if name.startswith(table.corpus.name))]
    presets: dict[str, list[str]] = {}
    for row in table.rows:
        if row.recipes and row.name in record.rows:
            presets.setdefault(row.recipes[0].preset, []).append(row.name)
    found += [f"Trained by the preset {preset}: {', '.join(names)}." for preset, names in presets.items()]
    if any(comparison(table, row, record) for row in table.rows):
        found.append(DETECTABLE)
    departed: dict[str, list[str]] = {}
    for row in table.rows:
        if row.name in record.rows and (changes := _departures(table, row, record)):
            pairs = ", ".join(f"{key}={json.dumps(value, ensure_ascii=False)}" for key, value in changes.items())
            departed.setdefault(pairs, []).append(row.name)
    found += [f"Not the recipe's settings: {pairs} ({', '.join(names)})." for pairs, names in departed.items()]
    if table.corpus is not RACE and f"{table.corpus.name} {table.split}" not in record.data:
        found.append(f"These rows run only with {table.corpus.flag} FOLDER.")
    return list(filter(None, found))


def markdown(paper: Paper, record: Reproduction) -> str:
    blocks = [f"# {paper.title}", *([QUICK] if record.quick else [])]
    for table in paper.tables:
        blocks.append(f"## {table.title}")
        for heading, *lines in grids(table, record, {}):
            blocks.append("\n".join(f"| {' | '.join(line)} |" for line in [heading, ["---"] * len(heading), *lines]))
        blocks += notes(table, record)
    return "\n\n".join(blocks) + "\n"


def records(paper: Paper, record: Reproduction, failed: Mapping[str, str]) -> Iterator[dict[str, Any]]:
    """What `--json` prints. Figures are shares, as in `evaluate`."""
    for table in paper.tables:
        for row in table.rows:
            state, levels = status(row, record, failed), ("change",) if table.baseline else LEVELS
            result = record.rows[row.name].model_dump(mode="json") if state == DONE else {}
            published = zip(levels[-len(row.published) :], row.published, strict=False)
            yield {
                "table": table.title,
                "row": row.name,
                "status": state,
                "quick": record.quick,
                "recipe": record.recipe,
                "preset": row.recipes[0].preset if row.recipes else None,
                "paper": {level: round(figure / 100, 3) for level, figure in published},
                "ours": result.get("figures"),
                "comparison": comparison(table, row, record),
                "questions": result.get("questions"),
                "backend": result.get("backend"),
                "departures": _departures(table, row, record),
                "error": failed.get(row.name),
            }


def _departures(table: Table, row: Row, record: Reproduction) -> dict[str, Any]:
    finished = (record.models[recipe.name] for recipe in reversed(table.recipes(row)) if recipe.name in record.models)
    return {key: value for model in finished for key, value in model.departures.items()}
