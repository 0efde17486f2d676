"""Reading one of our PDF files by its tags, which tell a screen reader what each piece of the drawn text is."""

from __future__ import annotations

import io
import re
import struct
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pikepdf

from whichone.formats import limits
from whichone.formats.printed.blocks import Block, Gatherer, Role

NO_GLYPH = "\0"
# These are drawn just once each, and so show whether a line was edited after its spelling was stored.
_PLAIN = re.compile(rf"[A-Za-z0-9](?![\u0300-\u036f])|{NO_GLYPH}")
_TOP_ROLES: dict[str, Role] = {"H1": "title", "H2": "heading", "P": "text"}


class _Drawn(NamedTuple):
    """The text under one tag."""

    text: str
    page: int


_Tagged = dict[tuple[int, int | None], _Drawn]  # By the page's object, and the tag's number on it.


def _instructions(stream: Any, operators: str) -> Iterator[tuple[Any, str]]:
    return ((each.operands, str(each.operator)) for each in pikepdf.parse_content_stream(stream, operators))


def _spellings(font: Any) -> dict[int, str]:
    """The text of each of a font's glyphs."""
    spellings: dict[int, str] = defaultdict(str)
    for operands, _ in _instructions(font.ToUnicode, "endbfchar") if "/ToUnicode" in font else ():
        for glyph, text in zip(operands[::2], operands[1::2], strict=True):
            spellings[int.from_bytes(bytes(glyph))] = bytes(text).decode("utf-16-be")
    spellings[0] = NO_GLYPH
    return spellings


def _texts(page: Any, fonts: dict[int, dict[int, str]]) -> Iterator[tuple[int | None, str]]:
    """What a page draws, but for its footer, each with the number of its tag."""
    tags: list[dict[str, Any]] = [{}]
    for operands, name in _instructions(page, "BMC BDC EMC Tf Tj TJ"):
        if name in ("BMC", "BDC"):
            details = operands[-1].items() if isinstance(operands[-1], pikepdf.Dictionary) else ()
            tags.append({**tags[-1], str(operands[0]): True, **dict(details)})
        elif name == "EMC":
            tags = tags[:-1] or tags
        elif name == "Tf":
            font = page.Resources.Font[operands[0]]
            spellings = fonts.get(font.objgen[0]) or fonts.setdefault(font.objgen[0], _spellings(font))
        elif "/Artifact" not in tags[-1]:
            strings = operands[0] if name == "TJ" else operands
            codes = b"".join([bytes(each) for each in strings if isinstance(each, pikepdf.String)])
            text = "".join([spellings[glyph] for glyph in struct.unpack_from(f">{len(codes) // 2}H", codes)])
            if "/ActualText" in tags[-1] and NO_GLYPH not in text:  # It stands for all of the glyphs under its tag.
                text, tags[-1]["/ActualText"] = str(tags[-1]["/ActualText"]), ""
            yield tags[-1].get("/MCID"), text


@dataclass
class _Element:
    """`spelling` is the text of a line whose glyphs are drawn in another order or number, as in Arabic or Hindi."""

    tag: str
    spelling: str | None
    parts: list[_Element | _Drawn] = field(default_factory=list)

    def drawn(self) -> Iterator[_Drawn]:
        for part in self.parts:
            yield from part.drawn() if isinstance(part, _Element) else [part]

    def children(self, *tags: str) -> list[_Element]:
        return [part for part in self.parts if isinstance(part, _Element) and (not tags or part.tag in tags)]

    def bold(self) -> Iterator[str]:
        for child in self.children():
            yield from [child.text] if child.tag == "Strong" else child.bold()

    @property
    def text(self) -> str:
        """Wrapped lines are joined as they are: one that was wrapped at a space still ends in it."""
        drawn = "".join(each.text for each in self.drawn())
        spelt = next((child.spelling for child in self.children() if child.spelling), drawn)
        return spelt if spelt == drawn or sorted(_PLAIN.findall(spelt)) == sorted(_PLAIN.findall(drawn)) else drawn

    @property
    def place(self) -> str:
        return f"page {next((each.page for each in self.drawn()), 1)}"


def _element(node: Any, tagged: _Tagged, page: int = 0) -> _Element:
    """A node of the structure tree, with the texts that it claims, which are taken from `tagged`."""
    entries = dict(node.items())
    element = _Element(str(entries.get("/S", "/"))[1:], str(entries["/Alt"]) if "/Alt" in entries else None)
    page, kids = entries["/Pg"].objgen[0] if "/Pg" in entries else page, entries.get("/K", [])
    if "/K" in entries:
        del node["/K"]  # So that no node of a damaged file is walked twice.
    for kid in kids if isinstance(kids, list | pikepdf.Array) else [kids]:
        if isinstance(kid, int) or "/MCID" in kid:
            tag = (page, kid) if isinstance(kid, int) else (kid.Pg.objgen[0] if "/Pg" in kid else page, kid.MCID)
            element.parts += [tagged.pop(tag)] if tag in tagged else []
        else:
            element.parts.append(_element(kid, tagged, page))
    return element


def _add_lines(gatherer: Gatherer, role: Role, element: _Element, place: str, label: str = "") -> None:
    first, *further = [paragraph.text for paragraph in element.children("P")] or [""]
    gatherer.begin(role, first, place, label)
    gatherer.extend(*further)
    gatherer.add_bold(part for paragraph in element.children("P") for part in paragraph.bold())


def _add_list(gatherer: Gatherer, element: _Element, role: Role) -> None:
    for child in element.children():
        if child.tag == "L":
            _add_list(gatherer, child, "option")
        for label, body in zip(child.children("Lbl"), child.children("LBody"), strict=False):
            _add_lines(gatherer, role, body, label.place, label.text.removesuffix("."))
            for options in body.children("L"):
                _add_list(gatherer, options, "option")


def blocks(data: bytes) -> list[Block] | None:
    """None if the file has lost its tags, or has text that they do not cover."""
    tagged: _Tagged = {}
    fonts: dict[int, dict[int, str]] = {}
    with pikepdf.open(io.BytesIO(data)) as document:
        if "/StructTreeRoot" not in document.Root or len(document.pages) > limits.PDF_PAGES:
            return None
        for number, page in enumerate(document.pages, 1):
            for tag, text in _texts(page, fonts):
                so_far = tagged.get(place := (page.obj.objgen[0], tag), _Drawn("", number))
                tagged[place] = _Drawn(so_far.text + text, number)
        root = _element(document.Root.StructTreeRoot, tagged)
    gatherer = Gatherer()
    for element in (element for whole in root.children() for element in whole.children()):
        if element.tag == "L":
            _add_list(gatherer, element, "question")
        elif element.tag == "BlockQuote":
            _add_lines(gatherer, "passage", element, element.place)
        else:
            gatherer.begin(_TOP_ROLES.get(element.tag, "note"), element.text, element.place)
    return None if tagged else gatherer.blocks()
