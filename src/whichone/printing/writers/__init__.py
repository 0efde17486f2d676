"""A writer for each type of file that holds a document."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import BinaryIO, NamedTuple

from whichone.core.banks import count
from whichone.core.schema import InputError, Passage
from whichone.formats.family import OutputFormat
from whichone.formats.omissions import IDS, LEVELS, NAMES, Omissions
from whichone.formats.summary import excerpt
from whichone.printing import characters, layout
from whichone.printing.document import Cover, Document, control_characters
from whichone.printing.numbering import MOST_QUESTIONS, refers_to_lost_numbers
from whichone.printing.writers import markdown, pdf, plain_text, web_page, word


class Writer(NamedTuple):
    """Writes documents as one type of file."""

    suffixes: tuple[str, ...]
    render: Callable[[Document, BinaryIO, Omissions], None]

    def write(self, document: Document, stream: BinaryIO, omissions: Omissions) -> None:
        unfit = control_characters(characters.all_text(document))
        fit = characters.without(unfit, document, omissions, "no document can hold such a code")
        self.render(fit, stream, omissions)

    def write_exam(
        self, bank: Sequence[Passage], stream: BinaryIO, omissions: Omissions, cover: Cover | None = None
    ) -> None:
        if not 0 < count(bank) <= MOST_QUESTIONS:
            cause = f"the bank has {count(bank):,} questions, and a printed exam has 1 to {MOST_QUESTIONS:,}"
            raise InputError(cause, "Print a part of it, or write it as .jsonl or .xlsx.", omissions.name)
        if refers_to_lost_numbers(bank):
            omissions.warn("the questions are numbered afresh, but the text refers to numbers: check that they agree")
        for field, place in layout.unprinted_fields(bank):
            omissions.add(f"the field {excerpt(field)}", place)
        cover = cover or Cover()
        self.write(cover.above(layout.exam(bank, cover.instructions)), stream, omissions)


WRITERS = {
    "docx": Writer((".docx",), word.write),
    "pdf": Writer((".pdf",), pdf.write),
    "html": Writer((".html", ".htm"), web_page.write),
    "markdown": Writer((".md", ".markdown"), markdown.write),
    "text": Writer((".txt", ".text"), plain_text.write),
}


PRINTED_FORMATS = [
    OutputFormat(name, each.suffixes, each.write_exam, lacks={IDS, LEVELS, NAMES}) for name, each in WRITERS.items()
]
