"""Removing from a Word file all that its pages do not show: comments, tracked changes, hidden text and properties."""

from __future__ import annotations

import re
from itertools import product

from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.oxml import serialize_part_xml
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from whichone.printing.giveaways import Shown, found_in, warning
from whichone.printing.own_document.document import OwnDocument
from whichone.printing.own_document.runs import (
    PARAGRAPH,
    PARAGRAPH_STYLE,
    PICTURES,
    RUN,
    Element,
    detach,
    is_blank,
    rewrite,
    runs_in,
    text_of,
)

_UNSEEN_PARTS = ("comments", "people", "customxml", "glossarydocument", "attachedtemplate", "vbaproject")
_MARGINS = ("/header", "/footer", "/footnotes", "/endnotes")
_DESCRIPTIONS = ("descr", "title", "alt", qn("w:tooltip"))
_OF_ANSWERS = re.compile(r"\b(?:answers?|key|correct|solution|respuesta|réponse|đáp án|jawaban)\b|答案|解析|정답", re.I)
_GONE = """del moveFrom commentRangeStart commentRangeEnd commentReference moveFromRangeStart moveFromRangeEnd
    moveToRangeStart moveToRangeEnd rPrChange pPrChange sectPrChange tblPrChange trPrChange tcPrChange tblGridChange
    tblPrExChange numberingChange cellIns cellDel dataBinding docVars trackRevisions attachedTemplate mailMerge"""


def _accept_changes(root: Element) -> None:
    """A paragraph whose end was deleted runs on into the next."""
    detach(*root.findall(f".//{qn('w:trPr')}/{qn('w:del')}/../.."))
    merged = root.findall(f".//{PARAGRAPH_STYLE}/{qn('w:rPr')}/{qn('w:del')}/../../..")
    detach(*root.iter(*(qn(f"w:{name}") for name in _GONE.split())))
    for inserted in list(root.iter(qn("w:ins"), qn("w:moveTo"))):
        for child in list(inserted):
            inserted.addprevious(child)
        detach(inserted)
    detach(*(paragraph for paragraph in merged if is_blank(paragraph)))


def _drop_names(root: Element, wanted: str) -> None:
    """Bookmarks that nothing leads to, ticks in boxes, ink, and descriptions of pictures that speak of answers."""
    marks = [each for each in root.iter(qn("w:bookmarkStart")) if each.get(qn("w:name"), "") not in wanted]
    ids = {each.get(qn("w:id")) for each in marks}
    detach(*marks, *(each for each in root.iter(qn("w:bookmarkEnd")) if each.get(qn("w:id")) in ids))
    detach(*root.iter("{*}checked"), *root.findall(".//{*}checkBox/{*}default"))
    detach(*(next(ink.iterancestors(RUN), ink) for ink in root.iter("{*}contentPart")))
    for each, name in product(root.iter("{*}docPr", "{*}cNvPr", "{*}shape", "{*}hyperlink"), _DESCRIPTIONS):
        if _OF_ANSWERS.search(each.get(name, "")):
            del each.attrib[name]


def _scrub_margin(margin: Element, body: Element) -> list[str]:
    root = margin.element if hasattr(margin, "element") else parse_xml(margin.blob)
    if root.tag.endswith("notes"):  # A note to an explanation goes with it.
        used = {each.get(qn("w:id")) for each in body.iter(root.tag[:-1] + "Reference")}
        detach(*(note for note in root if not note.get(qn("w:type")) and note.get(qn("w:id")) not in used))
    _accept_changes(root)
    unseen = [each for each in root.iter(qn("w:vanish")) if each.val]
    if next(root.iter(qn("w:shd"), *PICTURES), None) is None:  # White text can be seen only on a background.
        unseen += [each for each in root.iter(qn("w:color")) if each.get(qn("w:val"), "").upper() == "FFFFFF"]
    detach(*(run for each in unseen if (run := each.getparent().getparent()).tag == RUN))
    texts = [list(runs_in(paragraph)) for paragraph in root.iter(PARAGRAPH)]
    found = found_in([Shown("margin", text_of(*some)) for some in texts])
    for at, (left, _) in found.items():
        rewrite(texts[at], text_of(*texts[at]), left)
    margin._blob = serialize_part_xml(root)
    return warning(found)


def scrub(document: OwnDocument) -> list[str]:
    """Scrub the file, and return warnings about the answers in its headers, footers and notes."""
    part, body, warnings = document.opened.part, document.body, []
    document.delete(list(document.hidden))
    _accept_changes(body)
    _accept_changes(document.opened.settings.element)
    _drop_names(body, " ".join(body.xpath(".//@w:anchor | .//@w:instr | .//w:instrText/text()")))
    for name, relation in list(part.rels.items()):
        if relation.reltype.rpartition("/")[2].lower().startswith(_UNSEEN_PARTS):
            del part.rels[name]
        elif relation.reltype.endswith(_MARGINS):
            warnings += _scrub_margin(relation.target_part, body)
    part.part_related_by(RELATIONSHIP_TYPE.SETTINGS).rels.clear()
    for name, relation in list(part.package.rels.items()):
        if relation.reltype != RELATIONSHIP_TYPE.OFFICE_DOCUMENT:  # The properties, and the preview of the first page.
            del part.package.rels[name]
    return warnings
