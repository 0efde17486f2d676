"""What the teacher takes away: the corrected exam, its key and the list of changes."""

from __future__ import annotations

import io
import zipfile
from dataclasses import dataclass, replace
from typing import Literal

from fastapi.responses import Response
from pydantic import BaseModel, Field

from whichone.core.layout import Block
from whichone.core.schema import LETTERS, InputError
from whichone.formats.summary import counted
from whichone.printing.changes import changes_file, compare
from whichone.printing.handout import Handout, outputs
from whichone.printing.output_formats import OUTPUT_FORMATS, format_to_write
from whichone.printing.own_document import CannotEdit
from whichone.printing.preview import preview_html
from whichone.printing.saving import File
from whichone.web.attachments import attachment, stem
from whichone.web.exams.edits import NEW
from whichone.web.exams.open_exam import OpenExam, Snapshot
from whichone.web.exams.originals import restored
from whichone.web.exams.records import ExamState, digest

PRINTED = {"docx": "Word", "pdf": "PDF", "html": "Web page", "markdown": "Markdown", "text": "Plain text"}
_IMPORTED = {"moodle": "Moodle XML", "qti": "QTI package, for Canvas", "gift": "GIFT", "aiken": "Aiken"}
_DATA = {"xlsx": "Excel", "csv": "CSV", "tsv": "TSV", "jsonl": "JSON Lines", "json": "JSON"}
_OTHER_EXAM = "This key does not fit the exam that you downloaded before. Download the exam again, and hand out that."

Part = Literal["exam", "key", "with-answers"]


class Choice(BaseModel):
    """One version is the exam as it stands, and two or more are shuffled. `layout` matters only from Word to Word.

    The dialog sends only the fields that it shows, so None stands for "as it was the last time".
    """

    format: str = "docx"
    layout: Literal["own", "fresh"] | None = None
    paper: Literal["a4", "letter"] | None = None
    versions: int = Field(1, ge=1)
    seed: int | None = None


@dataclass(frozen=True)
class Menu:
    """The formats under their headings, and the choice to begin with."""

    groups: dict[str, dict[str, str]]
    chosen: Choice
    has_own_document: bool
    printed: tuple[str, ...] = tuple(PRINTED)


@dataclass(frozen=True)
class Preview:
    """What is said before a download, and the students' copy as a web page if the format is one to print."""

    notes: list[str]
    html: str | None


def menu(exam: OpenExam) -> Menu:
    """It begins as for the last download. Before any, a bank from a platform or a spreadsheet goes back to it."""
    others = {each.name: each.name for each in OUTPUT_FORMATS if each.name not in PRINTED | _IMPORTED}
    groups = {"To print": PRINTED, "To import into a learning platform": _IMPORTED, "As data": others | _DATA}
    read_as = " ".join(exam.summary.facts.get("format", [])).lower().split()
    usual = next((name for name in (*_IMPORTED, "xlsx") if name in read_as), "docx")
    return Menu(groups, Choice.model_validate({"format": usual} | exam.file.printing()), exam.has_own_document)


def preview(exam: OpenExam, choice: Choice) -> Preview:
    """The notes, and the view of the teacher's own document, come from the very files that a download gives."""
    now, choice = exam.snapshot(), _completed(exam, choice)
    files, notes = _files(exam, now, choice, "exam")
    if _is_own_document(exam, choice):
        return Preview(notes, preview_html(files[0]))
    if choice.format not in PRINTED:
        return Preview(notes, None)
    pages, _ = _files(exam, now, choice.model_copy(update={"format": "html"}), "exam", most=1)
    return Preview(notes, pages[0].content.decode())


def handout(exam: OpenExam, choice: Choice, part: Part) -> Response:
    """The students' copies and their keys never share a download."""
    now, choice, earlier = exam.snapshot(), _completed(exam, choice), exam.file.printing()
    files, notes = _files(exam, now, choice, part)
    order = _order_of_options(exam, now, choice)
    if part == "key" and earlier.get("order", order) != order:
        notes.append(_OTHER_EXAM)
    handed_out = {"order": order} if part == "exam" and choice.format in PRINTED else {}
    exam.file.set_printing(earlier | choice.model_dump(exclude_none=True) | handed_out)
    if len(files) == 1:
        return attachment(files[0].name, files[0].content, notes)
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for file in files:
            archive.writestr(file.name, file.content)
    name = f"{stem(exam.summary.name)}-checked-{'keys' if part == 'key' else 'versions'}.zip"
    return attachment(name, packed.getvalue(), notes)


def changes(exam: OpenExam, choice: Choice) -> Response:
    was, now, choice = exam.as_read, exam.snapshot().records, _completed(exam, choice)
    format = format_to_write("", choice.format if choice.format in PRINTED else "docx")
    titles, instructions = (was.outline.title, now.outline.title), (was.outline.instructions, now.outline.instructions)
    listed = compare(was.bank, now.bank, title=titles, instructions=instructions)
    name = f"{stem(exam.summary.name)}.changes{format.suffixes[0]}"
    file = changes_file(listed, name, now.outline.title, choice.paper or "a4")
    return attachment(file.name, file.content, _notes([file], exam))


def _completed(exam: OpenExam, choice: Choice) -> Choice:
    return Choice.model_validate(exam.file.printing() | choice.model_dump(exclude_none=True))


def _is_own_document(exam: OpenExam, choice: Choice) -> bool:
    return choice.format == "docx" and choice.layout != "fresh" and exam.has_own_document


def _order_of_options(exam: OpenExam, now: Snapshot, choice: Choice) -> str:
    """A digest of what the letters on a students' copy depend on."""
    shuffle = (choice.seed or 0, _is_own_document(exam, choice)) if choice.versions > 1 else None
    return digest(shuffle, [card.record.question.options for card in now.review.cards])


def _files(
    exam: OpenExam, now: Snapshot, choice: Choice, part: Part, most: int | None = None
) -> tuple[list[File], list[str]]:
    format = format_to_write("", choice.format)
    name = f"{stem(exam.summary.name)}-checked{'-with-answers' * (part == 'with-answers')}{format.suffixes[0]}"
    records = _without_made_up_names(now.records) if format.name in PRINTED else _retitled(now.records)
    bank, notes = records.bank, list[str]()
    if exam.file.has_originals():
        bank, notes = restored(records, exam.as_read, exam.file.upload())
    try:
        planned = outputs(bank, name, format, _handout(exam, now, choice, part))
        wanted = [output for output in planned if output.write and output.is_key == (part == "key")]
        files = [output.in_memory() for output in wanted[:most]]
    except CannotEdit as error:
        remedy = "Choose “A fresh layout”, or open the file again once it is as you want it."
        raise InputError(error.cause, remedy, error.place) from error
    if not files:
        raise InputError("No question has a key yet, so there is no answer key to download.")
    notes += _notes(files, exam)
    holds_keys = format.name not in PRINTED or part == "with-answers"
    if holds_keys and (proposed := sum(bool(card.proposed) for card in now.review.cards)):
        notes.append(f"The file lacks {counted(proposed, 'proposed key')} that you have not accepted.")
    return files, notes


def _without_made_up_names(exam: ExamState) -> ExamState:
    """Printing would warn that paper has no place for the name that the page gave an added question."""
    added = {id: exam.question_record(id) for id in exam.passage_ids if (exam.question(id).label or "").startswith(NEW)}
    return exam.patched([{id: replace(it, question=replace(it.question, label=None)) for id, it in added.items()}])


def _retitled(exam: ExamState) -> ExamState:
    """A bank in JSON keeps a paper's title among its blocks. Printing takes the title by itself."""
    for id in exam.outline.passages[:1]:
        record, title = exam.passage_record(id), Block("title", exam.outline.title)
        before = (title if it.kind == "title" and it.text != title.text else it for it in record.layout.before)
        return exam.patched([{id: record.with_layout(before=tuple(before))}])
    return exam


def _notes(files: list[File], exam: OpenExam) -> list[str]:
    """The files' warnings as sentences without file names, each once however many versions have it."""
    warnings = (warning.removeprefix(f"{file.name}: ") for file in files for warning in file.warnings)
    said = dict.fromkeys(warning.replace(f"{exam.summary.name}, ", "") for warning in warnings)
    return [f"{text[:1].upper()}{text[1:].rstrip('.')}." for text in said]


def _handout(exam: OpenExam, now: Snapshot, choice: Choice, part: Part) -> Handout:
    cards, title = now.review.cards, now.records.outline.title
    fresh = Handout(
        title=title,
        instructions=now.records.outline.instructions,
        paper=choice.paper or "a4",
        versions=choice.versions if choice.versions > 1 and part != "with-answers" else None,
        seed=choice.seed or 0,
        before=exam.as_read.bank,
        with_answers=part == "with-answers",
        explained=[index for index, card in enumerate(cards) if card.explanation_still_holds],
        evidence={
            index: card.verdict.evidence
            for index, card in enumerate(cards)
            if card.verdict and card.verdict.supports(card.record.question.key)
        },
        notes={  # With the option's words, which stay true when the options are shuffled.
            index: f"Unconfirmed. The model proposes: {option}"
            for index, card in enumerate(cards)
            if card.proposed
            for option in [card.record.question.options[LETTERS.index(card.proposed)]]
        },
    )
    if not _is_own_document(exam, choice):
        return fresh
    # A paper without a title is listed under its file's name, which must not be written into it.
    is_renamed, upload = title != exam.as_read.outline.title, exam.file.upload()
    return replace(fresh, source=(upload.name, upload.content), title=title if is_renamed or part == "key" else None)
