"""An audit for a terminal."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence

from rich import box
from rich.console import Group, RenderableType
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from whichone.analysis.audit.checks import ABOUT_THE_KEY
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
    said_once,
    sections,
)
from whichone.report.terminal import one_line

COLOURS = {"must-fix": "bold red", "look-at": "bold yellow", "advice": "bold blue"}
MOST_PASSAGES = MOST_NAMED = 20  # The rest are in the report files.


def _title(text: str) -> Text:
    return Text(text, "bold underline")


def _indented(*lines: RenderableType) -> RenderableType:
    return Padding.indent(Group(*lines), 3)


def findings_blocks(
    findings: Sequence[Finding], bank: Sequence[Passage], *, advice: bool = False
) -> Iterator[RenderableType]:
    """One block a question, those most worth a look first. Without `advice`, each kind of advice has one line."""
    findings = said_once(findings, bank)
    folded = [] if advice else [finding for finding in findings if finding.flagged and finding.severity == "advice"]
    for section in sections([each for each in findings if advice or each.severity != "advice"], bank):
        yield _title(section.heading)
        if section.name == "look-at" and any(item.findings[0].check in ABOUT_THE_KEY for item in section.items):
            yield Text(
                "The model's strongest doubts come first. It makes mistakes, so they are for you to judge.\n", "dim"
            )
        if section.name == "not-checked":
            unchecked = [item.findings[0] for item in section.items]
            yield Group(*_in_brief(unchecked, bank, lambda each: each.message), "Check their keys yourself.", "")
            yield from (_item(item) for item in section.items if item.findings[1:])
        else:
            yield from map(_item, section.items)
    if folded:
        hint = Text("Add --advice to read it in full.", "dim")
        yield Group(_title("Advice"), *_in_brief(folded, bank, lambda each: f"{heading(each)}."), hint, "")


def _in_brief(findings: Sequence[Finding], bank: Sequence[Passage], words: Callable[[Finding], str]) -> Iterator[Text]:
    """A line for each thing that is said, with the questions that it is said of."""
    questions = entries(bank)
    places: dict[tuple[str, str], set[int]] = {}
    for finding in findings:
        if finding.index is not None:
            places.setdefault((words(finding), finding.check), set()).add(finding.index)
    for (said, check), where in places.items():
        first, *others = (questions[index].name for index in sorted(where))
        first = first.replace("Question ", "Questions ", 1) if others and first.startswith("Question ") else first
        names = some([first, *(name.removeprefix("Question ") for name in others)], MOST_NAMED)
        yield Text.assemble(one_line(names, "bold cyan"), ": ", one_line(said), (f" [{check}]", "dim"))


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
