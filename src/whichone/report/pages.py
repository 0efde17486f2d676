"""Self-contained HTML reports. They hold no script and load nothing."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from whichone.analysis.audit.exam import entries
from whichone.analysis.audit.finding import SEVERITIES
from whichone.analysis.audit.levels import levels
from whichone.analysis.audit.outcome import CANNOT_SEE, Outcome
from whichone.core import banks
from whichone.core.schema import LETTERS, Explanation
from whichone.report.findings import (
    GRADE_NOTE,
    LEVEL_HEADER,
    chance_words,
    heading,
    level_cells,
    said_once,
    sections,
    tally,
)
from whichone.report.terminal import printable, runner_up

TEMPLATES = Path(__file__).parent / "templates"
STYLE = TEMPLATES / "style.css"

_pages = Environment(
    loader=FileSystemLoader(TEMPLATES), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
)
_pages.globals.update(letters=LETTERS, severities=SEVERITIES)
_pages.filters["heading"] = heading
_pages.filters["chance_words"] = chance_words
_pages.filters["runner_up"] = runner_up
_pages.filters["percent"] = "{:.0%}".format


def _heat(weight: float, even: float) -> float:
    """0 up to an even share, and 1 for all the weight, by equal steps for each doubling. Flat weights stay blank."""
    return math.log(weight / even) / -math.log(even) if even < weight and even < 1 else 0.0


_pages.filters["heat"] = _heat


def _render(template: str, **values: object) -> str:
    return printable(_pages.get_template(template).render(**values).replace("\r\n", "\n").replace("\r", "\n"))


def explanation_page(explanations: Sequence[Explanation], name: str, model: str) -> str:
    """Each question with its bars, its evidence in the passage, and the heat map of options against sentences."""
    groups = [list(group) for _, group in itertools.groupby(enumerate(explanations, 1), lambda pair: pair[1].passage)]
    return _render("explain.html", groups=groups, count=len(explanations), name=name, model=model)


def audit_page(outcome: Outcome) -> str:
    return _render(
        "audit.html",
        outcome=outcome,
        tally=tally(outcome.findings, banks.count(outcome.bank)),
        sections=sections(said_once(outcome.findings, outcome.bank), outcome.bank),
        levels=[level_cells(level) for level in levels(entries(outcome.bank))],
        level_header=LEVEL_HEADER,
        grade_note=GRADE_NOTE,
        cannot_see=CANNOT_SEE,
    )


def explanation_fragment(explanation: Explanation) -> str:
    """One question of `explanation_page`, for the web page."""
    return _render("explanation.html", result=explanation)
