"""Checking the reading against itself. Whatever does not fit is a notice, on its question if it has one.

`shapes` sees what the reader chose from. The other checks see only the finished record, and look for what is odd by the
paper's own habits, so they still speak where the reader's patterns have failed.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from whichone.formats.drafts import Collector
from whichone.formats.paper import Paper
from whichone.formats.papers.checks import leftovers, repeats, sequence, shapes
from whichone.formats.papers.checks.record import Record
from whichone.formats.papers.marks import Marks
from whichone.formats.papers.questions import PaperQuestion

_OF_QUESTIONS = (
    sequence.numbers,
    sequence.option_counts,
    sequence.scraps,
    sequence.passage_ends,
    repeats.in_one_option,
    repeats.lines,
    leftovers.keys,
    leftovers.passages,
)
_OF_THE_PAPER = (leftovers.numbered_lines, leftovers.option_lists)


def check(paper: Paper, questions: Sequence[PaperQuestion], marks: Marks, collector: Collector) -> None:
    shapes.check(questions, marks)
    record = Record(paper, collector.passages, collector.skipped_numbers)
    for of_questions in _OF_QUESTIONS:
        for asked, doubt in dict(of_questions(record)).items():
            asked.draft.notices = [*asked.draft.notices, doubt]
    for of_the_paper in _OF_THE_PAPER:
        collector.summary.warnings += [replace(each, place=collector.at(each.place)) for each in of_the_paper(record)]
