"""What the teacher takes away: the corrected exam, its key and the list of changes."""

from __future__ import annotations

import io
import zipfile
from dataclasses import dataclass
from typing import Literal

from fastapi.responses import Response
from pydantic import BaseModel, Field

from whichone.core.schema import LETTERS, InputError
from whichone.formats.summary import counted
from whichone.printing.changes import changes_file, compare
from whichone.printing.handout import Handout, outputs
from whichone.printing.output_formats import OUTPUT_FORMATS, format_to_write
from whichone.printing.saving import File
from whichone.web.attachments import attachment, stem
from whichone.web.exams.open_exam import OpenExam, Snapshot
from whichone.web.exams.originals import restored

PRINTED = {"docx": "Word", "pdf": "PDF", "html": "Web page", "markdown": "Markdown", "text": "Plain text"}
_IMPORTED = {"moodle": "Moodle XML", "qti": "QTI package, for Canvas", "gift": "GIFT", "aiken": "Aiken"}
_DATA = {"xlsx": "Excel", "csv": "CSV", "tsv": "TSV", "jsonl": "JSON Lines", "json": "JSON"}


class Choice(BaseModel):
    """One version is the exam as it stands. Two or more are shuffled."""

    format: str = "docx"
    paper: Literal["a4", "letter"] = "a4"
    versions: int = Field(1, ge=1)
    seed: int = 0


@dataclass(frozen=True)
class Menu:
    """The formats under their headings, and the choice to begin with."""

    groups: dict[str, dict[str, str]]
    chosen: Choice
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
    return Menu(groups, Choice(**{"format": usual} | exam.file.printing()))


def preview(exam: OpenExam, choice: Choice) -> Preview:
    _, notes = _files(exam, choice, keys=False)
    if choice.format not in PRINTED:
        return Preview(notes, None)
    pages, _ = _files(exam, choice.model_copy(update={"format": "html"}), keys=False)
    return Preview(notes, pages[0].content.decode())


def handout(exam: OpenExam, choice: Choice, keys: bool) -> Response:
    """The students' copies, or else their keys. The two never share a download."""
    files, notes = _files(exam, choice, keys)
    exam.file.set_printing(choice.model_dump())
    if len(files) == 1:
        return attachment(files[0].name, files[0].content, notes)
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for file in files:
            archive.writestr(file.name, file.content)
    name = f"{stem(exam.summary.name)}-checked-{'keys' if keys else 'versions'}.zip"
    return attachment(name, packed.getvalue(), notes)


def _files(exam: OpenExam, choice: Choice, keys: bool) -> tuple[list[File], list[str]]:
    now, format = exam.snapshot(), format_to_write("", choice.format)
    name = f"{stem(exam.summary.name)}-checked"
    bank, notes = now.records.bank, list[str]()
    if exam.file.has_originals():
        bank, notes = restored(now.records, exam.as_read, exam.file.upload())
    planned = outputs(bank, name + format.suffixes[0], format, _handout(now, choice))
    chosen = [output.in_memory() for output in planned if output.write and output.is_key == keys]
    if not chosen:
        raise InputError("No question has a key yet, so there is no answer key to download.")
    notes += [note for file in chosen for note in file.warnings]
    if (proposed := sum(bool(card.proposed) for card in now.review.cards)) and format.name not in PRINTED:
        notes.append(f"The file lacks {counted(proposed, 'proposed key')} that you have not accepted.")
    return chosen, notes


def changes(exam: OpenExam, choice: Choice) -> Response:
    now, format = exam.snapshot().records, format_to_write("", choice.format if choice.format in PRINTED else "docx")
    name = f"{stem(exam.summary.name)}.changes{format.suffixes[0]}"
    file = changes_file(compare(exam.as_read.bank, now.bank), name, now.outline.title, choice.paper)
    return attachment(file.name, file.content, file.warnings)


def _handout(now: Snapshot, choice: Choice) -> Handout:
    cards = now.review.cards
    return Handout(
        title=now.records.outline.title,
        instructions=now.records.outline.instructions,
        paper=choice.paper,
        versions=choice.versions if choice.versions > 1 else None,
        seed=choice.seed,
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
