"""An audit for a terminal."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from whichone.analysis.audit.exam import entries
from whichone.analysis.audit.finding import SEVERITIES, Finding
from whichone.analysis.audit.levels import levels
from whichone.analysis.audit.outcome import CANNOT_SEE, Outcome
from whichone.core.schema import Passage
from whichone.formats.summary import some
from whichone.report.findings import (
    GRADE_NOTE,
    LEVEL_HEADER,
    FlaggedQuestion,
    chance_words,
    heading,
    level_cells,
    sections,
)
from whichone.report.terminal import one_line

COLOURS = {"must-fix": "bold red", "look-at": "bold yellow", "advice": "bold blue"}
MOST_PASSAGES = 20  # The rest are in the report files.


def _title(text: str) -> Text:
    return Text(text, "bold underline")


def _indented(*lines: RenderableType) -> RenderableType:
    return Padding.indent(Group(*lines), 3)


def findings_blocks(
    findings: Sequence[Finding], bank: Sequence[Passage], *, advice: bool = False
) -> Iterator[RenderableType]:
    """One block a question, those most worth a look first. Without `advice`, each kind of advice has one line."""
    folded = [] if advice else [finding for finding in findings if finding.flagged and finding.severity == "advice"]
    for section in sections([each for each in findings if advice or each.severity != "advice"], bank):
        yield _title(section.heading)
        yield from map(_item, section.items)
    if folded:
        yield _advice_in_brief(folded, bank)


def _advice_in_brief(findings: Sequence[Finding], bank: Sequence[Passage]) -> RenderableType:
    names = [entry.name.removeprefix("Question ") for entry in entries(bank)]
    by_heading: dict[str, set[int]] = {}
    for finding in findings:
        if finding.index is not None:
            by_heading.setdefault(f"{heading(finding)} [{finding.check}]", set()).add(finding.index)
    lines = [one_line(f"{what}: {some([names[at] for at in sorted(where)], 12)}") for what, where in by_heading.items()]
    return Group(_title("Advice on wording"), *lines, Text("Add --advice to read it in full.", "dim"), "")


def _item(item: FlaggedQuestion) -> RenderableType:
    checks = ", ".join(dict.fromkeys(finding.check for finding in item.findings))
    lines = []
    if entry := item.entry:
        lines.append(one_line(entry.question.text or "(no question)", "bold"))
        for letter, option in entry.options.items():
            lines.append(one_line(f"{letter}. {option}{' (key)' * (letter == entry.question.key)}", "dim"))
    for finding in item.findings:
        severity = (f"{SEVERITIES[finding.severity]}: ", COLOURS[finding.severity])
        message = one_line(f"{finding.message} {chance_words(finding)}")
        lines.append(Text.assemble(severity, (f"{heading(finding)}. ", "bold"), message))
        if sentence := item.new_evidence(finding):
            lines.append(one_line(f'From the passage: "{sentence}"', "italic"))
        lines.append(one_line(f"What to do: {finding.remedy}"))
    place = one_line(f"{item.source} [{checks}]", "dim")
    return Group(Text.assemble(one_line(item.name, "bold cyan"), "  ", place), _indented(*lines), "")


def passages_block(bank: Sequence[Passage]) -> RenderableType:
    shown = [passage for passage in bank if passage.text.strip()]
    if not shown:
        return Group()
    table = Table(*LEVEL_HEADER, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    texts = {passage.text for passage in shown[:MOST_PASSAGES]}
    for level in levels([entry for entry in entries(bank) if entry.passage in texts]):
        table.add_row(*(one_line(str(cell)) for cell in level_cells(level)))
    more = " The other passages are in the report that -o writes." * (len(shown) > MOST_PASSAGES)
    return Group(_title("Passages"), table, Text(GRADE_NOTE + more, "dim"), "")


def coverage_block(outcome: Outcome) -> RenderableType:
    """The checks, with those that share a note on one line."""
    groups: dict[tuple[bool, str], list[str]] = {}
    for row in outcome.coverage():
        groups.setdefault((not row.ran, row.note), []).append(row.check)
    lines = [
        Text.assemble(("Not run: ", "bold yellow") if missed else ("Ran: ", "bold"), f"{', '.join(names)}. {note}")
        for (missed, note), names in sorted(groups.items())
    ]
    blind = [Text(f"- {each}", "dim") for each in CANNOT_SEE]
    return Group(_title("What was checked"), *lines, "", _title("What an audit cannot see"), *blind, "")
