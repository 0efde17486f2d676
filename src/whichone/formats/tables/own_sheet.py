"""The table that whichone writes. Read back, it is taken to the letter: nothing is trimmed or guessed."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from whichone.core.schema import LETTERS, Original, Passage
from whichone.formats import bank, prose
from whichone.formats.drafts import Collector, PassageDraft, QuestionDraft
from whichone.formats.tables.number_formats import shown

TABLE = "table"  # The format of a row's `Original`, which lists its table's further columns.

_FIRST = ["passage_number", "passage", "question"]
_NAMES = ("printed_label", "stable_id")
_AS_IN_A_BANK = ("key_as_written", *_NAMES)
_DETAILS = {"passage_id": "id", "level": "level"}, {"question_id": "id"} | {name: name for name in _AS_IN_A_BANK}
_FURTHER = "passage_fields", "question_fields"
_OPTIONAL = [*LETTERS, "key", "source", *_DETAILS[0], "question_id", "key_as_written", *_FURTHER, *_NAMES]
_OURS = {*_FIRST, *_OPTIONAL, *bank.QUESTION_FIELDS, ""}
_EMPTY = re.compile(r"(\[+)empty\]")  # An empty cell is an unused column, so an empty option needs a mark.


def _spell(text: str) -> str:
    return f"[{text}" if _EMPTY.fullmatch(text) else text or "[empty]"


def _unspell(cell: str) -> str:
    match = _EMPTY.fullmatch(cell)
    return cell if not match else cell[1:] if len(match[1]) > 1 else ""


def _detail_cells(details: dict[str, Any], side: int) -> dict[str, str]:
    cells = {column: _spell(details.pop(name)) for column, name in _DETAILS[side].items() if name in details}
    return cells | ({_FURTHER[side]: bank.json_line(details)} if details else {})


def _fits_a_column(name: str, value: Any) -> bool:
    """Whether a further field would read back the same, as text, from a column of its own."""
    return isinstance(value, str | int | float) and value != "" and name not in _OURS and name.isprintable()


def _further_columns(passages: Sequence[Passage]) -> Iterator[str]:
    """The further columns of the tables that the questions came from, in their order and with the empty ones."""
    for passage in passages:
        for question in passage.questions:
            if question.original and question.original.format == TABLE:
                yield from (name for name in question.original.data["further columns"] if name not in _OURS)


def _records(passages: Sequence[Passage]) -> Iterator[dict[str, str]]:
    for number, passage in enumerate(passages, 1):
        shared = {"passage_number": str(number), "passage": passage.text}
        shared |= _detail_cells(bank.passage_details(passage), 0)
        if not passage.questions:
            yield shared
        for question in passage.questions:
            own = {"question": question.text, "key": question.key or "", "source": question.source}
            own |= dict(zip(LETTERS, map(_spell, question.options), strict=False))
            details = bank.question_details(question) | bank.question_names(question)
            had_columns = list(details) if question.original and question.original.format == TABLE else []
            columns = {name: shown(details.pop(name)) for name in had_columns if _fits_a_column(name, details[name])}
            yield shared | own | _detail_cells(details, 1) | columns


def rows(passages: Sequence[Passage]) -> Iterator[list[str]]:
    """The header, then a row a question. The passage is on every row, so that the sheet can be sorted."""
    used = dict.fromkeys(chain(("A", "B", "key", "source"), _further_columns(passages)))
    for record in _records(passages):
        used.update(dict.fromkeys(record))
    header = _FIRST + [name for name in _OPTIONAL if name in used] + [name for name in used if name not in _OURS]
    yield header
    for record in _records(passages):
        yield [record.get(name, "") for name in header]


def is_header(cells: Sequence[str]) -> bool:
    return list(cells[:3]) == _FIRST and {"A", "B", "key", "source"} <= set(cells)


def _details(row: Mapping[str, str], side: int, place: str, collector: Collector) -> dict[str, Any]:
    details: dict[str, Any] = {
        name: _unspell(row[column]) for column, name in _DETAILS[side].items() if row.get(column)
    }
    if cell := row.get(_FURTHER[side]):
        try:
            details = {**json.loads(cell), **details}
        except (ValueError, TypeError, RecursionError):
            collector.warn(place, f"the {_FURTHER[side]} cell is not a JSON object, and is left out")
    return details


def read(header: Sequence[str], body: Iterable[tuple[str, Sequence[str]]], collector: Collector) -> None:
    collector.note("columns", "whichone's own")
    collector.likely_key_style = "letter"
    letters = [letter for letter in LETTERS if letter in header]
    added = [name for name in header if name not in (*_FIRST, *_OPTIONAL, "")]
    original = Original(TABLE, {"further columns": added}) if added else None
    current = None
    for place, cells in body:
        if "".join(cells[len(header) :]).strip():
            collector.skip(
                place, f"the row has {len(cells)} cells and the header has {len(header)}", text="\n".join(cells)
            )
            continue
        row = dict.fromkeys(header, "") | dict(zip(header, cells, strict=False))
        number, text = row["passage_number"], row["passage"]
        same_text = current is not None and (text in ("", collector.passages[-1].text) or prose.means_same(text))
        if not same_text or number not in ("", current):
            current = number
            collector.start(bank.restore_passage(PassageDraft(text, place), _details(row, 0, place, collector)))
        options = [row[letter] for letter in letters]
        while options and not options[-1]:
            options.pop()
        if options or row["question"]:
            draft = QuestionDraft(
                row["question"], list(map(_unspell, options)), row["source"] or place, row["key"] or None
            )
            draft.original = original
            details = _details(row, 1, place, collector) | {name: row[name] for name in added if row[name]}
            collector.add(bank.restore_question(draft, details))
