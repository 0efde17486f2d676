"""Checking the reading against itself. Whatever does not fit is a notice, on its question if it has one.

`shapes` sees what the reader chose from. The other checks see only the finished record, and look for what is odd by the
paper's own habits, so they still speak where the reader's patterns have failed.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from whichone.formats.drafts import Collector
from whichone.formats.paper import Paper
from whichone.formats.papers.checks import leftovers, lost_questions, repeats, sequence, shapes
from whichone.formats.papers.checks.record import Record
from whichone.formats.papers.marks import Marks
from whichone.formats.papers.questions import PaperQuestion

_OF_QUESTIONS = (
    sequence.numbers,
    sequence.strays,
    sequence.starts,
    sequence.stems,
    sequence.option_counts,
    sequence.option_lengths,
    sequence.scraps,
    sequence.passage_ends,
    repeats.in_one_option,
    repeats.lines,
    repeats.openings,
    leftovers.keys,
    leftovers.passages,
)


def check(paper: Paper, questions: Sequence[PaperQuestion], marks: Marks, collector: Collector) -> None:
    shapes.check(questions, marks)
    record = Record(paper, collector.passages, collector.skipped_numbers)
    lost = [*lost_questions.numbered_lines(record), *lost_questions.option_lists(record)]
    collector.summary.warnings += [replace(notice, place=collector.at(notice.place)) for _, notice in lost]
    for doubts in (*(each(record) for each in _OF_QUESTIONS), lost_questions.holders(record, lost)):
        for asked, doubt in dict(doubts).items():
            asked.draft.notices = list(dict.fromkeys([*asked.draft.notices, doubt]))


def speaks_of_unread_keys(notice: str) -> bool:
    return notice.endswith((leftovers.MAY_BE_KEYS, repeats.MAY_MARK_THE_KEY, repeats.MAY_BE_THE_TEACHERS))
