"""Putting back what a file knew beyond its questions, such as Moodle's feedback and other question types.

That is never stored with the records. The upload is read again, so a release need only understand its own reading.
"""

from __future__ import annotations

from dataclasses import replace

from whichone.core.schema import InputError, Passage
from whichone.printing.matching import matched
from whichone.printing.numbering import questions_of
from whichone.web.exams.records import ExamState, PassageRecord, QuestionRecord, Record
from whichone.web.exams.uploads import Upload


def has_originals(bank: list[Passage]) -> bool:
    return any(passage.original or any(question.original for question in passage.questions) for passage in bank)


def restored(exam: ExamState, as_read: ExamState, upload: Upload) -> tuple[list[Passage], list[str]]:
    """The exam's bank with its originals, and a note if they could not all be found."""
    try:
        again = ExamState.of(upload.read()[0], "")
    except InputError as error:
        return exam.bank, [f"Only the passages, questions and keys were written. Your file cannot be read now: {error}"]
    twins = same_questions(as_read, again)
    patch: dict[str, Record] = {}
    for id, twin in twins.items():
        if isinstance(asked := exam.by_id.get(id), QuestionRecord):
            patch[id] = replace(asked, question=replace(asked.question, original=again.question(twin).original))
    for id, twin in _same_passages(as_read, again, twins).items():
        if isinstance(record := exam.by_id.get(id), PassageRecord):
            passage = replace(record.passage, original=again.passage_record(twin).passage.original)
            patch[id] = replace(record, passage=passage)
    if len(twins) == len(as_read.passage_ids) == len(again.passage_ids):
        return exam.patched([patch]).bank, []
    note = f"This whichone reads {upload.name} differently from the one that opened it. Compare the two files."
    return exam.patched([patch]).bank, [note]


def same_questions(as_read: ExamState, again: ExamState) -> dict[str, str]:
    """For each question, its id in another reading of the same file."""
    old, new = list(as_read.passage_ids), list(again.passage_ids)
    pairs = matched(questions_of(as_read.bank), questions_of(again.bank))
    return {old[before]: new[now] for now, before in pairs.items()}


def _same_passages(as_read: ExamState, again: ExamState, questions: dict[str, str]) -> dict[str, str]:
    by_text = {again.passage_record(id).passage.text: id for id in again.outline.passages}
    texts = {id: as_read.passage_record(id).passage.text for id in as_read.outline.passages}
    found = {id: by_text[text] for id, text in texts.items() if text in by_text}
    return found | {as_read.passage_ids[id]: again.passage_ids[twin] for id, twin in questions.items()}
