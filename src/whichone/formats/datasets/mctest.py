"""MCTest: a story and its four questions on each line of a .tsv, with the keys in the .ans beside it."""

from __future__ import annotations

import re

from whichone.formats.drafts import Collector, PassageDraft, QuestionDraft
from whichone.formats.source import Source

_KIND = re.compile(r"(one|multiple):\s*")
_BEFORE_QUESTIONS = 3  # The id, the author's details and the story.
_PER_QUESTION = 5
KEY_FILE_NAME = re.compile(r".*\.ans")


def key_file(source: Source) -> Source | None:
    return source.beside(f"{source.path.stem}.ans")


def matches(source: Source) -> bool:
    cells = source.head.lstrip("\n").partition("\n")[0].split("\t")
    return len(cells) >= _BEFORE_QUESTIONS + _PER_QUESTION and bool(_KIND.match(cells[_BEFORE_QUESTIONS].lstrip('"')))


def _unescape(text: str) -> str:
    return text.replace("\\newline", "\n").replace("\\tab", "\t")


def read(source: Source, collector: Collector) -> None:
    for row, (line_number, line) in enumerate(source.filled_lines()):
        collector.row = row
        cells = [_unescape(cell) for cell in line.split("\t")]
        place = collector.at(f"line {line_number}")
        if len(cells) <= _BEFORE_QUESTIONS or (len(cells) - _BEFORE_QUESTIONS) % _PER_QUESTION:
            collector.skip(place, f"the line has {len(cells)} cells, and MCTest has 3, then 5 for each question")
            continue
        collector.start(PassageDraft(cells[2], place, cells[0]))
        for number, start in enumerate(range(_BEFORE_QUESTIONS, len(cells), _PER_QUESTION), 1):
            text, *options = cells[start : start + _PER_QUESTION]
            kind = _KIND.match(text)
            extra = {"type": kind[1]} if kind else {}
            collector.add(
                QuestionDraft(text[kind.end() if kind else 0 :], options, f"{place}, question {number}", extra=extra)
            )
