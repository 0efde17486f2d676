"""Our own format: JSON Lines, one passage a line."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import Any, BinaryIO

from whichone.core.layout import Layout
from whichone.core.schema import InputError, Passage, Question, has_default_id
from whichone.formats.common.names import role_of
from whichone.formats.drafts import Collector, PassageDraft, QuestionDraft
from whichone.formats.omissions import Omissions
from whichone.formats.streams import write_lines

VERSION = 2
PASSAGE_FIELDS = ("format_version", "id", "level", "passage", "questions")
QUESTION_FIELDS = (
    "id",
    "question",
    "options",
    "key",
    "key_as_written",
    "source",
    "printed_label",
    "stable_id",
    "emphasised",
)
_ENCODER = json.JSONEncoder(ensure_ascii=False, default=str)


def json_line(record: Mapping[str, Any]) -> str:
    """JSON that every tool takes for one line, whatever it splits lines at."""
    line = _ENCODER.encode(record)
    return line.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")


def _given(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _further(fields: Mapping[str, Any], ours: tuple[str, ...]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if name not in ours}


def passage_details(passage: Passage) -> dict[str, Any]:
    """What a passage has besides its text and questions."""
    return _given(id=passage.id, level=passage.level) | _further(passage.extra, PASSAGE_FIELDS)


def question_details(question: Question) -> dict[str, Any]:
    """What a question has besides its text, options, key and source."""
    return _given(id=question.id, key_as_written=question.key_as_written) | _further(question.extra, QUESTION_FIELDS)


def question_names(question: Question) -> dict[str, Any]:
    """Its label, and its stable id if reading would not give it the same one again."""
    return _given(printed_label=question.label, stable_id=None if has_default_id(question) else question.stable_id)


def _name(value: Any) -> str | None:
    return None if value is None else str(value)


def restore_passage(passage: PassageDraft, details: Mapping[str, Any]) -> PassageDraft:
    passage.id, passage.level = _name(details.get("id")), _name(details.get("level"))
    passage.extra = _further(details, PASSAGE_FIELDS)
    passage.kept_if_empty = True
    return passage


def restore_question(draft: QuestionDraft, details: Mapping[str, Any]) -> QuestionDraft:
    draft.id, draft.unusable_key = _name(details.get("id")), _name(details.get("key_as_written"))
    draft.label = _name(details.get("printed_label")) or draft.label
    draft.extra = _further(details, QUESTION_FIELDS)
    # An older bank may use these two names for fields of its own.
    if isinstance(stable_id := details.get("stable_id"), str | None):
        draft.stable_id = stable_id or ""
    else:
        draft.extra["stable_id"] = stable_id
    if isinstance(parts := details.get("emphasised"), list) and all(isinstance(part, str) for part in parts):
        draft.emphasised = tuple(part for part in parts if part in draft.text)
    elif parts is not None:
        draft.extra["emphasised"] = parts
    return draft


def _question_record(question: Question) -> dict[str, Any]:
    record: dict[str, Any] = {"question": question.text, "options": question.options, "key": question.key}
    if question.source:
        record["source"] = question.source
    if question.extra or question.id is not None or question.key_as_written is not None:
        record |= question_details(question)
    if question.label is not None or not has_default_id(question):
        record |= question_names(question)
    if question.emphasised:
        record["emphasised"] = question.emphasised
    if question.gap is not None:
        record["cloze_gap"] = question.gap
    if question.notices:
        record["reading_notices"] = question.notices
    if question.layout:
        record["printed_layout"] = question.layout.to_json(question.text, question.options)
    return record


def bank_lines(bank: Iterable[Passage]) -> Iterator[str]:
    """A bank as JSON Lines, without the line ends. A line has the lowest version that holds it."""
    for passage in bank:
        record: dict[str, Any] = {"passage": passage.text, "questions": list(map(_question_record, passage.questions))}
        record |= passage_details(passage)
        if passage.layout:
            record["printed_layout"] = passage.layout.to_json(passage.text)
        is_new = passage.layout or any(each.layout or each.notices or each.gap for each in passage.questions)
        yield json_line(record | {"format_version": VERSION if is_new else 1})


def write(bank: Iterable[Passage], stream: BinaryIO, omissions: Omissions) -> None:
    write_lines(bank_lines(bank), stream)


def write_array(bank: Iterable[Passage], stream: BinaryIO, omissions: Omissions) -> None:
    """The same records as one JSON array, for a file named .json."""
    write_lines(["[", ",\n".join(bank_lines(bank)), "]"], stream)


def _well_formed(question: Any) -> bool:
    return (
        isinstance(question, dict)
        and isinstance(question.get("question"), str)
        and isinstance(question.get("options"), list)
        and all(isinstance(option, str) for option in question["options"])
        and isinstance(question.get("key"), str | None)
    )


def _may_hold_keys(name: str) -> bool:
    return name == "answers" or role_of(name) == "key"


def matches(record: Any) -> bool:
    """Whether a record is in our format to the letter. Anything looser is read as a quiz app's JSON."""
    if not isinstance(record, dict) or not isinstance(record.get("passage"), str):
        return False
    questions = record.get("questions")
    return isinstance(questions, list) and all(
        _well_formed(question) and ("key" in question or not any(map(_may_hold_keys, [*record, *question])))
        for question in questions
    )


def check_version(record: Any, place: str) -> None:
    version = record.get("format_version") if isinstance(record, dict) else None
    if isinstance(version, int) and version > VERSION:
        cause = f"the bank has format version {version}, and this whichone reads up to version {VERSION}"
        raise InputError(cause, "Upgrade whichone.", place)


def _restore_version_2(draft: PassageDraft | QuestionDraft) -> None:
    """Take up the fields that version 2 added. In version 1, or in another shape, they are further fields."""
    extra, options = draft.extra, draft.options if isinstance(draft, QuestionDraft) else ()
    if "printed_layout" in extra:
        with suppress(ValueError):
            draft.layout = Layout.from_json(extra["printed_layout"], draft.text, options)
            del extra["printed_layout"]
    if isinstance(draft, QuestionDraft):
        if isinstance(extra.get("cloze_gap"), str):
            draft.gap = extra.pop("cloze_gap")
        if isinstance(notices := extra.get("reading_notices"), list) and all(isinstance(each, str) for each in notices):
            draft.notices = extra.pop("reading_notices")


def read_record(record: dict[str, Any], place: str, collector: Collector) -> None:
    collector.note("format", "whichone bank")
    collector.likely_key_style = "letter"
    passage = restore_passage(PassageDraft(record["passage"], place), record)
    collector.start(passage)
    for number, question in enumerate(record["questions"], 1):
        source = question.get("source")
        source = source if source and isinstance(source, str) else f"{place}, question {number}"
        draft = QuestionDraft(question["question"], question["options"], source, question.get("key"))
        collector.add(restore_question(draft, question))
    if record.get("format_version") != 1:
        _restore_version_2(passage)
        for draft in passage.drafts:
            _restore_version_2(draft)
