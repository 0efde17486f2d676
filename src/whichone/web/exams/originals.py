"""Putting back what a file knew beyond its questions, such as Moodle's feedback and other question types.

That is never stored with the records. The upload is read again, so a release need only understand its own reading.
"""

from __future__ import annotations

from dataclasses import replace

from whichone.core.schema import InputError, Passage
from whichone.printing.matching import matched
from whichone.printing.numbering import questions_of
from whichone.web.exams.records import ExamState, Item, Record, Section
from whichone.web.exams.uploads import Upload


def has_originals(bank: list[Passage]) -> bool:
    return any(passage.original or any(question.original for question in passage.questions) for passage in bank)


def restored(exam: ExamState, as_read: ExamState, upload: Upload) -> tuple[list[Passage], list[str]]:
    """The exam's bank with its originals, and a note if they could not all be found."""
    try:
        again = ExamState.of(upload.read()[0], "")
    except InputError as error:
        return exam.bank, [f"Only the passages, questions and keys were written. Your file cannot be read now: {error}"]
    twins = same_items(as_read, again)
    patch: dict[str, Record] = {}
    for id, twin in twins.items():
        if isinstance(item := exam.by_id.get(id), Item):
            patch[id] = replace(item, question=replace(item.question, original=again.item(twin).question.original))
    for id, twin in _same_sections(as_read, again, twins).items():
        if isinstance(section := exam.by_id.get(id), Section):
            passage = replace(section.passage, original=again.section(twin).passage.original)
            patch[id] = replace(section, passage=passage)
    if len(twins) == len(as_read.homes) == len(again.homes):
        return exam.patched([patch]).bank, []
    note = f"This whichone reads {upload.name} differently from the one that opened it. Compare the two files."
    return exam.patched([patch]).bank, [note]


def same_items(as_read: ExamState, again: ExamState) -> dict[str, str]:
    """For each item, its id in another reading of the same file."""
    old, new = list(as_read.homes), list(again.homes)
    pairs = matched(questions_of(as_read.bank), questions_of(again.bank))
    return {old[before]: new[now] for now, before in pairs.items()}


def _same_sections(as_read: ExamState, again: ExamState, items: dict[str, str]) -> dict[str, str]:
    by_text = {again.section(id).passage.text: id for id in again.outline.sections}
    found = {
        id: by_text[text] for id in as_read.outline.sections if (text := as_read.section(id).passage.text) in by_text
    }
    return found | {as_read.homes[id]: again.homes[twin] for id, twin in items.items()}
