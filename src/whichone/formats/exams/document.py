"""A document's body: the lines of an exam paper, with tables among them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from whichone.formats.common.emphasis import PLAIN, Piece
from whichone.formats.drafts import Collector, PassageDraft
from whichone.formats.exams import question_tables
from whichone.formats.exams.lines import Line
from whichone.formats.exams.paper import Paper
from whichone.formats.exams.question_tables import Table, TableQuestion
from whichone.formats.source import Settings
from whichone.formats.summary import excerpt
from whichone.formats.tables import header, rows

Block = Line | Table


def _laid_out(table: Table) -> Iterator[Line]:
    """The lines of a table that only arranges things: a number beside its question, or options side by side."""
    for place, cells in table:
        filled = [lines for cell in cells if (lines := [line for line in cell if line.bare])]
        if all(len(cell) == 1 for cell in filled) and all(len(cell[0].bare) < 5 for cell in filled[len(filled) > 2 :]):
            pieces = [piece for cell in filled for piece in (*cell[0].pieces, Piece("|", PLAIN)) if cell[0].pieces]
            yield Line("\t".join(cell[0].bare for cell in filled), place, whole=True, pieces=pieces)
            continue
        label = ""
        for first, *others in filled:
            if not others and len(first.bare) < 5 and not label and first is not filled[-1][0]:
                label = f"{first.bare}\t"
            else:
                yield from (first.saying(label + first.bare), *others)
                label = ""


def lines_of(blocks: Iterable[Block]) -> list[Line]:
    return [line for block in blocks for line in ([block] if isinstance(block, Line) else _laid_out(block))]


def _take_name(above: list[Line], first: TableQuestion) -> None:
    """A number alone just above a question's table is its own. So is a heading above a table with a type."""
    while above and not above[-1].bare:
        above.pop()
    if not above:
        return
    line, draft = above[-1], first.draft
    if line.number and not line.number.rest and draft.number in (None, str(line.number.number)):
        draft.number = str(line.number.number)
        above.pop()
    elif line.heading and draft.extra.get("type", "").isupper():
        draft.label = above.pop().bare


def _add(question: TableQuestion, paper: Paper, collector: Collector) -> None:
    draft = question.draft
    if draft.extra.get("type") == "DE":  # Moodle's description.
        collector.start(PassageDraft(draft.text, draft.source))
        return
    if question.passage:
        collector.resume(question.passage.text, question.passage.place)
    if question.is_choice:
        paper.add(draft, question.option_lines)
    else:
        text = "\n".join([draft.text, *draft.options])
        collector.skip(
            draft.source, f"{excerpt(draft.text)} is of the type {draft.extra['type']}", draft.number, text=text
        )


def _as_sheet(table: Table, settings: Settings) -> list[rows.Row] | None:
    """The rows of a table whose header names a question and its options."""
    sheet: list[rows.Row] = [(at, ["\n".join(line.bare for line in cell) for cell in cells]) for at, cells in table]
    named = header.find([cells for _, cells in sheet[:3]], settings.columns) if len(sheet) > 1 else None
    return sheet if named and named[1].first("question") is not None else None


def read(blocks: Iterable[Block], settings: Settings, collector: Collector) -> None:
    """A table is read as a sheet, as a question down its rows, or else as lines of the paper around it."""
    paper = Paper(collector)
    waiting: list[Line] = []
    for block in blocks:
        if isinstance(block, Line):
            waiting.append(block)
        elif sheet := _as_sheet(block, settings):
            paper.read(waiting, last=True)
            rows.read(sheet, settings, collector)
            waiting = []
        elif questions := question_tables.questions_in(block):
            _take_name(waiting, questions[0])
            paper.read(waiting, last=False)
            for question in questions:
                _add(question, paper, collector)
            waiting = []
        else:
            waiting += _laid_out(block)
    paper.read(waiting, last=True)
    paper.finish()
