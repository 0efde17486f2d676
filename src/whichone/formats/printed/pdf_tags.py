"""Reading one of our PDF files by its tags, which tell a screen reader what each piece of the drawn text is."""

from __future__ import annotations

import io
import itertools
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from pdfminer.pdfdevice import PDFTextDevice
from pdfminer.pdfdocument import PDFDocument
from pdfminer.pdffont import PDFUnicodeNotDefined
from pdfminer.pdfinterp import PDFPageInterpreter, PDFResourceManager
from pdfminer.pdfpage import PDFPage
from pdfminer.pdfparser import PDFParser
from pdfminer.pdftypes import resolve1
from pdfminer.utils import decode_text

from whichone.formats import limits
from whichone.formats.printed.blocks import Block, Gatherer, Role

NO_GLYPH = "\0"
# These are drawn just once each, and so show whether a line was edited after its spelling was stored.
_PLAIN = re.compile(rf"[A-Za-z0-9](?![\u0300-\u036f])|{NO_GLYPH}")
_TOP_ROLES: dict[str, Role] = {"H1": "title", "H2": "heading", "P": "text"}


class _Glyph(NamedTuple):
    text: str
    page: int


class _Drawn(PDFTextDevice):
    """Collects the glyphs under each tag: by the page's object and the tag's number on it."""

    def __init__(self, resources: PDFResourceManager) -> None:
        super().__init__(resources)
        self.tagged: dict[tuple[int, int | None], list[_Glyph]] = defaultdict(list)
        self.page = self.page_number = 0
        self.open: list[dict[str, Any]] = []

    def begin_page(self, page: PDFPage, ctm: Any) -> None:
        self.page, self.page_number = int(page.pageid), self.page_number + 1  # type: ignore[call-overload]

    def begin_tag(self, tag: Any, props: Any = None) -> None:
        above = self.open[-1] if self.open else {}
        self.open.append({**above, tag.name: True, **(props if isinstance(props, dict) else {})})

    def end_tag(self) -> None:
        del self.open[-1:]

    def render_char(self, matrix: Any, font: Any, size: float, scale: float, rise: float, cid: int, *_: Any) -> float:
        tags = self.open[-1] if self.open else {}
        if "Artifact" not in tags:  # The footer.
            glyph = _Glyph(self._text(font, cid, tags), self.page_number)
            self.tagged[self.page, tags.get("MCID")].append(glyph)
        return 0

    @staticmethod
    def _text(font: Any, cid: int, tags: dict[str, Any]) -> str:
        if cid == 0:
            return NO_GLYPH
        if "ActualText" in tags:  # It stands for all the glyphs under its tag, such as a letter and its accents.
            actual, tags["ActualText"] = tags["ActualText"], b""
            return decode_text(actual)
        try:
            return str(font.to_unichr(cid))
        except PDFUnicodeNotDefined:
            return ""


@dataclass
class _Element:
    """`spelling` is the text of a line whose glyphs are drawn in another order or number, as in Arabic or Hindi."""

    tag: str
    spelling: str | None
    parts: list[_Element | list[_Glyph]] = field(default_factory=list)

    def glyphs(self) -> Iterator[_Glyph]:
        for part in self.parts:
            yield from part.glyphs() if isinstance(part, _Element) else part

    def children(self, *tags: str) -> list[_Element]:
        return [part for part in self.parts if isinstance(part, _Element) and (not tags or part.tag in tags)]

    def bold(self) -> Iterator[str]:
        for child in self.children():
            yield from [child.text] if child.tag == "Strong" else child.bold()

    @property
    def text(self) -> str:
        """Wrapped lines are joined as they are: one that was wrapped at a space still ends in it."""
        drawn = "".join(glyph.text for glyph in self.glyphs())
        spelt = next((child.spelling for child in self.children() if child.spelling), drawn)
        return spelt if sorted(_PLAIN.findall(spelt)) == sorted(_PLAIN.findall(drawn)) else drawn

    @property
    def place(self) -> str:
        return f"page {next((glyph.page for glyph in self.glyphs()), 1)}"


def _element(node: Any, drawn: _Drawn, page: int = 0) -> _Element:
    """A node of the structure tree, with the glyphs that it claims, which are taken from `drawn`."""
    element = _Element(node["S"].name if "S" in node else "", decode_text(node["Alt"]) if "Alt" in node else None)
    page = node["Pg"].objid if "Pg" in node else page
    kids = resolve1(node.pop("K", []))  # Taken out, so that no node of a damaged file is walked twice.
    for kid in map(resolve1, kids if isinstance(kids, list) else [kids]):
        if isinstance(kid, int):
            element.parts.append(drawn.tagged.pop((page, kid), []))
        elif "MCID" in kid:
            element.parts.append(drawn.tagged.pop((kid["Pg"].objid if "Pg" in kid else page, kid["MCID"]), []))
        else:
            element.parts.append(_element(kid, drawn, page))
    return element


def _add_lines(found: Gatherer, role: Role, element: _Element, place: str, label: str = "") -> None:
    first, *further = [paragraph.text for paragraph in element.children("P")] or [""]
    found.begin(role, first, place, label)
    found.extend(*further)
    found.add_bold(part for paragraph in element.children("P") for part in paragraph.bold())


def _add_list(found: Gatherer, element: _Element, role: Role) -> None:
    for child in element.children():
        if child.tag == "L":
            _add_list(found, child, "option")
        for label, body in zip(child.children("Lbl"), child.children("LBody"), strict=False):
            _add_lines(found, role, body, label.place, label.text.removesuffix("."))
            for options in body.children("L"):
                _add_list(found, options, "option")


def blocks(data: bytes) -> list[Block] | None:
    """None if the file has lost its tags, or has text that they do not cover."""
    document, resources = PDFDocument(PDFParser(io.BytesIO(data))), PDFResourceManager()
    pages = list(itertools.islice(PDFPage.create_pages(document), limits.PDF_PAGES + 1))
    if "StructTreeRoot" not in document.catalog or len(pages) > limits.PDF_PAGES:
        return None
    drawn = _Drawn(resources)
    for page in pages:
        PDFPageInterpreter(resources, drawn).process_page(page)
    root = _element(resolve1(document.catalog["StructTreeRoot"]), drawn)
    found = Gatherer()
    for element in (element for whole in root.children() for element in whole.children()):
        if element.tag == "L":
            _add_list(found, element, "question")
        elif element.tag == "BlockQuote":
            _add_lines(found, "passage", element, element.place)
        else:
            found.begin(_TOP_ROLES.get(element.tag, "note"), element.text, element.place)
    return None if drawn.tagged else found.blocks()
