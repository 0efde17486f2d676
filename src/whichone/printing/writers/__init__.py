"""A writer for each type of file that holds a document."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import BinaryIO, NamedTuple

from whichone.core.banks import count
from whichone.core.schema import InputError, Passage
from whichone.formats.family import OutputFormat
from whichone.formats.omissions import IDS, LEVELS, NAMES, Omissions
from whichone.formats.summary import excerpt
from whichone.printing import characters, layout
from whichone.printing.document import Cover, Document, control_characters
from whichone.printing.numbering import MOST_QUESTIONS, renumbered
from whichone.printing.writers import markdown, pdf, plain_text, web_page, word


class Writer(NamedTuple):
    """Writes documents as one type of file."""

    suffixes: tuple[str, ...]
    render: Callable[[Document, BinaryIO, Omissions], None]
    has_styles: bool = True

    def write(self, document: Document, stream: BinaryIO, omissions: Omissions) -> None:
        unfit = control_characters(characters.all_text(document))
        fit = characters.without(unfit, document, omissions, "no document can hold such a code")
        self.render(fit, stream, omissions)

    def write_exam(self, bank: Sequence[Passage], stream: BinaryIO, omissions: Omissions, cover: Cover) -> None:
        """Lay out a bank whose labels are its printed numbers."""
        if not 0 < count(bank) <= MOST_QUESTIONS:
            cause = f"the bank has {count(bank):,} questions, and a printed exam has 1 to {MOST_QUESTIONS:,}"
            raise InputError(cause, "Print a part of it, or write it as .jsonl or .xlsx.", omissions.name)
        if pictures := layout.affected_by(bank, "picture"):
            omissions.warn(f"a picture cannot be kept in this layout. Check whether it is needed for {pictures}")
        if not self.has_styles and (styled := layout.affected_by(bank, "bold", "italic")):
            omissions.warn(f"plain text has no bold or italics. Check whether they are needed for {styled}")
        for field, place in layout.unprinted_fields(bank):
            omissions.add(f"the field {excerpt(field)}", place)
        if not cover.title and (title := layout.own_title(bank)):
            cover = replace(cover, title=title.text)
        document = cover.above(layout.exam(bank, cover.instructions), 1 + layout.needs_layout_2(bank))
        self.write(document, stream, omissions)

    def write_bank(self, bank: Sequence[Passage], stream: BinaryIO, omissions: Omissions) -> None:
        self.write_exam(renumbered(bank)[0], stream, omissions, Cover(omissions.title))


WRITERS = {
    "docx": Writer((".docx",), word.write),
    "pdf": Writer((".pdf",), pdf.write),
    "html": Writer((".html", ".htm"), web_page.write),
    "markdown": Writer((".md", ".markdown"), markdown.write),
    "text": Writer((".txt", ".text"), plain_text.write, has_styles=False),
}


PRINTED_FORMATS = [
    OutputFormat(name, each.suffixes, each.write_bank, lacks={IDS, LEVELS, NAMES}) for name, each in WRITERS.items()
]
