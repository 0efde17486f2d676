"""An empty Word document with an exam's page, styles and footer."""

from __future__ import annotations

from datetime import UTC, datetime
from typing import Any, NamedTuple

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor

from whichone.printing.document import PAPERS, Document

_MARGIN = 22  # Millimetres.


class _Look(NamedTuple):
    """In points. The label hangs out of the indent."""

    size: float = 12
    before: float = 0
    after: float = 0
    indent: float = 0
    hanging: float = 0


_LOOKS = {
    "Title": _Look(19, after=2),
    "Subtitle": _Look(13),
    "Heading 1": _Look(13, before=18),
    "Exam Text": _Look(before=15),
    "Exam Direction": _Look(before=12, after=3),
    "Exam Passage": _Look(before=9),
    "Exam Passage Line": _Look(before=4),
    "Exam Question": _Look(before=11, after=2, indent=30, hanging=30),
    "Exam Option": _Look(before=1.5, indent=50, hanging=20),
    "Exam Note": _Look(10.5, before=1.5, indent=30),
}


def _element(tag: str, attributes: str = "", inner: str = "") -> Any:
    return parse_xml(f"<w:{tag} {nsdecls('w')} {attributes}>{inner}</w:{tag}>")


def _paragraph_style(styles: Any, name: str, look: _Look) -> None:
    is_builtin = name in styles
    if is_builtin:
        styles[name].delete()  # The template's is blue, and in another typeface.
    style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH, builtin=is_builtin)
    style.base_style, style.quick_style, style.font.size = styles["Normal"], True, Pt(look.size)
    form = style.paragraph_format
    form.space_before, form.space_after = Pt(look.before), Pt(look.after)
    form.left_indent, form.first_line_indent = Pt(look.indent), Pt(-look.hanging)
    if look.hanging:
        form.keep_together = True
        form.tab_stops.add_tab_stop(Pt(look.indent))


def _set_styles(styles: Any) -> None:
    normal = styles["Normal"]
    normal.font.name, normal.font.size = "Times New Roman", Pt(12)
    normal.paragraph_format.line_spacing, normal.paragraph_format.widow_control = 1.08, True
    for name, look in _LOOKS.items():
        _paragraph_style(styles, name, look)
    for name in ("Title", "Subtitle"):
        styles[name].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
    styles["Exam Note"].font.color.rgb = RGBColor(0x44, 0x44, 0x44)
    styles["Title"].font.bold = styles.add_style("Exam Number", WD_STYLE_TYPE.CHARACTER).font.bold = True
    styles["Exam Direction"].paragraph_format.keep_with_next = True
    heading = styles["Heading 1"]
    heading.font.bold = heading.paragraph_format.keep_with_next = True
    rule = '<w:bottom w:val="single" w:sz="4" w:space="2" w:color="777777"/>'
    heading.element.pPr.find(qn("w:spacing")).addprevious(_element("pBdr", inner=rule))
    heading.element.pPr.append(_element("outlineLvl", 'w:val="0"'))


def _set_page(opened: Any, document: Document) -> None:
    section, (width, height) = opened.sections[0], PAPERS[document.paper]
    section.page_width, section.page_height = Mm(width), Mm(height)
    section.left_margin = section.right_margin = section.top_margin = section.bottom_margin = Mm(_MARGIN)
    style = opened.styles["Footer"]
    style.font.size = Pt(9)
    style.paragraph_format.tab_stops.clear_all()
    style.paragraph_format.tab_stops.add_tab_stop(Mm(width - 2 * _MARGIN), WD_TAB_ALIGNMENT.RIGHT)
    footer = section.footer.paragraphs[0]
    for words, field in ((f"{document.running_title}\tPage ", "PAGE"), (" of ", "NUMPAGES")):
        footer.add_run(words)
        footer._p.append(_element("fldSimple", f'w:instr="{field}"', "<w:r><w:t>1</w:t></w:r>"))


def _set_properties(opened: Any, document: Document) -> None:
    """The template brings its own author, dates and preview picture, and opens in compatibility mode."""
    properties, package = opened.core_properties, opened.part.package
    properties.title, properties.keywords = document.running_title, document.mark
    properties.author = properties.last_modified_by = properties.comments = ""
    properties.created = properties.modified = datetime.now(UTC)
    for name in [name for name, relation in package.rels.items() if relation.reltype.endswith("/thumbnail")]:
        del package.rels[name]
    for setting in opened.settings.element.iter(qn("w:compatSetting")):
        if setting.get(qn("w:name")) == "compatibilityMode":
            setting.set(qn("w:val"), "15")


def blank(document: Document) -> Any:
    opened = docx.Document()
    _set_styles(opened.styles)
    _set_page(opened, document)
    _set_properties(opened, document)
    return opened
