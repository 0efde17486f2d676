"""The Story Cloze Test: four sentences, two endings and no question."""

from __future__ import annotations

from whichone.core.schema import InputError
from whichone.formats import tables
from whichone.formats.common.names import squash
from whichone.formats.drafts import Collector, PassageDraft, QuestionDraft
from whichone.formats.source import Source

_SENTENCES = [f"inputsentence{number}" for number in range(1, 5)]
_ENDINGS = ["randomfifthsentencequiz1", "randomfifthsentencequiz2"]


def matches(source: Source) -> bool:
    return _ENDINGS[0] in squash(source.head[:1000]) and not source.head.lstrip().startswith(("{", "["))


def read(source: Source, collector: Collector) -> None:
    collector.key_style = "1-based"
    rows = tables.delimited_rows(source, collector)
    header = next(
        (names for _, cells in rows if {*_SENTENCES, *_ENDINGS} <= {*(names := list(map(squash, cells)))}), None
    )
    if header is None:
        remedy = "Expected InputSentence1 to 4, RandomFifthSentenceQuiz1 and RandomFifthSentenceQuiz2."
        raise InputError("has no Story Cloze header", remedy, source.name)
    for index, (place, cells) in enumerate(row for row in rows if row[1]):
        collector.row = index
        if not any(cells):
            continue
        if len(cells) != len(header):
            collector.skip(place, f"the row has {len(cells)} cells and the header has {len(header)}")
            continue
        row = dict(zip(header, cells, strict=True))
        collector.start(PassageDraft(" ".join(row[name] for name in _SENTENCES), place, row.get("inputstoryid")))
        collector.add(QuestionDraft("", [row[name] for name in _ENDINGS], place, row.get("answerrightending")))
