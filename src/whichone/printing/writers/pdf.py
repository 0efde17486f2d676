"""Documents as PDF files, typeset by Typst with its own fonts, those in `fonts/`, and then the machine's fonts."""

from __future__ import annotations

import json
import re
import unicodedata
from functools import cache
from importlib.resources import files
from typing import Any, BinaryIO

from whichone.core.schema import InputError
from whichone.formats.omissions import Omissions
from whichone.printing import characters
from whichone.printing.document import PAPERS, Block, Document, Piece

MOST_CHARACTERS = 2_000_000  # About 900 pages, for which Typst needs nearly 2 GB.
FONTS = files(__package__).joinpath("fonts")
_LARGE_BYTES = 200_000
_NO_FONT = "no font on this computer has them. Install one that does, or write a Word file"


@cache
def _fonts() -> Any:
    import typst

    return typst.Fonts(font_paths=[str(FONTS)])


def _is_drawn_in_order(character: str) -> bool:
    """Not so are marks on letters, invisible joiners and scripts that run from the right."""
    is_joined = unicodedata.category(character) in ("Mn", "Mc", "Me", "Cf")
    return not is_joined and unicodedata.bidirectional(character) not in ("R", "AL", "AN")


def _line(pieces: list[Piece]) -> dict[str, Any]:
    """Where its glyphs do not spell a line out, its tag does."""
    shown = [(text.replace("\t", " "), styles) for text, styles in pieces]  # A tab would be drawn as nothing.
    whole = "".join(text for text, _ in shown)
    return {"pieces": shown, "spelling": None if all(map(_is_drawn_in_order, set(whole))) else whole}


def _record(block: Block) -> dict[str, Any]:
    rows = [list(map(_line, row)) for row in block.cells()] if block.role == "table" else []
    return {"role": block.role, "label": block.label, "lines": list(map(_line, block.pieces())), "rows": rows}


def _is_tall(blocks: list[Block]) -> bool:
    """Whether a question may fill over half a page, and so may be parted. To measure it would double the memory."""
    widths = (len(line.encode()) for block in blocks for line in block.lines)  # Wide scripts take more bytes.
    return sum(1 + width // 75 for width in widths) > 26


def _typeset(document: Document) -> bytes:
    import typst

    width, height = PAPERS[document.paper]
    data = {
        "layout": document.mark,
        "width": width,
        "height": height,
        "running_title": document.running_title,
        "units": [
            (_record(block), [*map(_record, under)], _is_tall([block, *under])) for block, under in document.units()
        ],
    }
    template = files(__package__).joinpath("exam.typ").read_bytes()
    made = typst.compile(template, font_paths=_fonts(), sys_inputs={"document": json.dumps(data)})
    assert isinstance(made, bytes)
    if len(made) > _LARGE_BYTES:  # Typst keeps what it has laid out until ten more runs have not used it.
        for _ in range(11):
            typst.compile(b"", font_paths=_fonts())
    return made


def _undrawable(document: Document) -> list[str]:
    """The characters that no font has. Typst does not say, so each is set by itself on a proof, which is read."""
    doubtful = sorted(set(re.sub("[\0-\xff‘’“”–—…]", "", characters.all_text(document))))
    if not doubtful:
        return []
    from whichone.formats.printed import pdf_tags

    proof = Document("Proof", "", [Block("text", f"|{character}|") for character in doubtful])
    _, *drawn = pdf_tags.blocks(_typeset(proof)) or []
    return [character for character, block in zip(doubtful, drawn, strict=True) if pdf_tags.NO_GLYPH in block.text]


def write(document: Document, stream: BinaryIO, omissions: Omissions) -> None:
    if (length := len(characters.all_text(document))) > MOST_CHARACTERS:
        cause = f"the text has {length:,} characters, and a PDF is limited to {MOST_CHARACTERS:,}"
        raise InputError(cause, "Print a part of the bank, or write a Word file.", omissions.name)
    stream.write(_typeset(characters.without(_undrawable(document), document, omissions, _NO_FONT)))
