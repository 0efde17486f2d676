"""The answers in the teacher's file: taking them out for the students, and correcting them for the teacher."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from copy import deepcopy
from itertools import groupby, pairwise, product, takewhile
from typing import NamedTuple

from docx.oxml import OxmlElement
from docx.oxml.ns import qn

from whichone.core.styles import CHOICE
from whichone.formats.paper import FOR_TEACHERS, Part
from whichone.formats.summary import some as listed
from whichone.printing import giveaways
from whichone.printing.own_document import runs
from whichone.printing.own_document.document import OwnDocument
from whichone.printing.own_document.questions import Printed, Runs
from whichone.printing.own_document.runs import (
    CELL,
    RUN,
    Element,
    detach,
    is_blank,
    new_run,
    text_of,
)

# The settings of a paragraph, a cell and a run, in the order that Word's schema wants them.
_SCHEMA = """pStyle keepNext keepLines pageBreakBefore widowControl numPr suppressLineNumbers pBdr tcW gridSpan vMerge
    tcBorders rStyle rFonts b bCs i iCs caps smallCaps strike dstrike outline shadow noProof snapToGrid webHidden color
    kern position sz szCs highlight u effect bdr shd vertAlign rtl cs em"""
_MARKS = (
    "pStyle pBdr rStyle rFonts b bCs i iCs caps smallCaps outline shadow color sz szCs highlight u effect bdr shd em"
)
_EFFECTS = "{http://schemas.microsoft.com/office/word/2010/wordml}"  # Glows, outlines and fills.
_ALL_MARKS = [*_MARKS.split(), *(_EFFECTS + name for name in ("glow", "shadow", "textOutline", "textFill"))]
_UNTICKED = str.maketrans("☒☑✅■▣●◉⦿xX*✓✔", "☐☐☐□□○○○     ")
_BOX = re.compile(r"[☒☑✅■▣●◉⦿]|\[[xX*✓✔]\]|\([xX*✓✔]\)")
_ALSO_INNOCENT = {"rFonts", "i", "iCs", "caps", "smallCaps", "sz", "szCs"}  # As for a book's title in one option.
_OFF = {"0", "false", "off", "none", "nil", "auto", "000000"}
_SIGNS = (*runs.PICTURES, qn("w:sym"), qn("w:footnoteReference"), qn("w:endnoteReference"))
_KEPT = ".//w:txbxContent | .//w:br[@w:type='page']"
_WORDS_OR_SECTION = ".//w:t[normalize-space()] | .//w:sectPr"
_BRACKETED = re.compile(r"([(（\[]\s*|_+\s*)[^\W_](\s*[)）\]]|\s*_+)")


def _tag(name: str) -> str:
    return name if name[0] == "{" else qn(f"w:{name}")


def _value(settings: Element, name: str) -> Hashable:
    """A setting as it shows. One that is switched off is the same as none."""
    if settings is None or (setting := settings.find(_tag(name))) is None:
        return None
    if name == "color" and (theme := setting.get(qn("w:themeColor"), "text1")) not in ("text1", "dark1"):
        return str(theme)
    if name == "shd":
        fill, pattern = setting.get(qn("w:fill"), "auto").lower(), setting.get(qn("w:val"), "")
        return fill if fill not in ("auto", "ffffff") else pattern if pattern.startswith("pct") else None
    value = setting.get(qn("w:ascii" if name == "rFonts" else "w:val"), None if name == "rFonts" else "1")
    return None if value is None or value.lower() in _OFF else {"true": "1", "on": "1"}.get(value, value.lower())


def _set(settings: Element, name: str, like: Element) -> None:
    detach(*settings.findall(_tag(name)))
    if like is not None and (setting := like.find(_tag(name))) is not None:
        earlier = {qn(f"w:{each}") for each in takewhile(name.__ne__, _SCHEMA.split())}
        settings.insert(sum(each.tag in earlier for each in settings), deepcopy(setting))


class _Place(NamedTuple):
    """The settings that show an option's style, and those that only follow it, such as a space after it."""

    deciding: list[Element]
    following: list[Element]


def _place(some: Runs) -> _Place:
    after = takewhile(lambda run: run.tag == RUN and not text_of(run).strip(), some[-1].itersiblings() if some else ())
    own = [run for run in some if run.tag == RUN and text_of(run)]
    words = [run for run in own if any(map(str.isalnum, text_of(run)))] or [run for run in own if text_of(run).strip()]
    return _Place([run.get_or_add_rPr() for run in words], [run.get_or_add_rPr() for run in (*own, *after)])


def _groups(question: Printed) -> Iterator[list[_Place]]:
    """The options' words and their labels, and then their paragraph marks, paragraphs and cells if each has its own."""
    yield from (list(map(_place, question.options)), list(map(_place, question.labels)))
    pairs = zip(question.labels, question.options, strict=True)
    paragraphs = runs.paragraphs_of(some[0] for label, option in pairs if (some := label or option))
    if len(paragraphs) == len(question.options) and paragraphs[0] not in runs.paragraphs_of(question.stem):
        settings = [paragraph.get_or_add_pPr() for paragraph in paragraphs]
        for each in (each for each in settings if each.find(runs.RUN_STYLE) is None):
            each.insert_element_before(OxmlElement("w:rPr"), "w:sectPr", "w:pPrChange")
        cells = dict.fromkeys(cell for each in paragraphs if (cell := each.getparent()).tag == CELL)
        for group in ([each.find(runs.RUN_STYLE) for each in settings], settings, [c.get_or_add_tcPr() for c in cells]):
            yield [_Place([each], [each]) for each in group] if len(group) == len(paragraphs) else []


class _Mark(NamedTuple):
    """The setting `name`, by which the option `at` of a group stands out, and settings with and without it."""

    group: list[_Place]
    at: int
    name: str
    marked: Element
    plain: Element
    is_sure: bool


def _marks(question: Printed, key: int | None) -> Iterator[_Mark]:
    """The underlined letters of a question on pronunciation are in every option, so they are no mark."""
    for group in list(_groups(question)):
        used = {setting.tag for place in group for settings in place.deciding for setting in settings}
        for name in (name for name in _ALL_MARKS if _tag(name) in used):
            values = {
                at: {_value(it, name) for it in place.deciding} for at, place in enumerate(group) if place.deciding
            }
            if not (uniform := Counter(next(iter(own)) for at, own in values.items() if len(own) == 1 and at != key)):
                continue
            normal = max(uniform, key=lambda value: (uniform[value], value is None))
            odd = [at for at, own in values.items() if own != {normal}]
            plain = next(group[at].deciding[0] for at in values if at not in odd)
            for at in odd if 2 * len(odd) <= len(values) else ():
                is_whole, is_innocent = normal not in values[at], name in _ALSO_INNOCENT
                if (is_whole and len(odd) == 1) if is_innocent else (is_whole or key in (at, None)):
                    marked = next(each for each in group[at].deciding if _value(each, name) != normal)
                    yield _Mark(group, at, name, deepcopy(marked), plain, not is_innocent or at == key)


def _lone_signs(question: Printed) -> Runs:
    """The ticks, rings and note marks that one option has beside its words, if no other has any."""
    signs = []
    for label, option in zip(question.labels, question.options, strict=True):
        own = [*label, *option]
        for end, is_before in ((own[0], True), (own[-1], False)) if own else ():
            own += takewhile(
                lambda run: not any(map(str.isalnum, text_of(run))), end.itersiblings(RUN, preceding=is_before)
            )
        signs.append([run for run in own if next(run.iter(*_SIGNS), None) is not None and text_of(*option).strip()])
    having = {run: None for some in signs for run in some}
    return list(having) if having and sum(map(bool, signs)) <= 1 + (len(having) == 1) else []


def _is_small(run: Element) -> bool:
    """Whether it is under 1.5 cm high, and so no picture that a question is about."""
    heights = [int(height) / 12_700 for height in run.xpath(".//wp:extent/@cy")]
    heights += map(float, re.findall(r"height:(\d+)[.\d]*pt", " ".join(run.xpath(".//@style"))))
    return max(heights, default=0) < 43


def _line_up(question: Printed, key: int) -> None:
    """A mark that was taken from before the key's label leaves it set in as far as the others."""
    spaces = [
        list(takewhile(lambda run: text_of(run).isspace() or is_blank(run), label[0].itersiblings(RUN, preceding=True)))
        for label in question.labels
        if label and not any(text_of(run).strip() for run in label[0].itersiblings(RUN, preceding=True))
    ]
    others = {text_of(*some[::-1]) for at, some in enumerate(spaces) if at != key}
    if len(spaces) == len(question.labels) and len(others) == 1 and others != {text_of(*spaces[key][::-1])}:
        detach(*spaces[key])
        question.labels[key][0].addprevious(new_run(others.pop()))


def even_out(asked: Sequence[tuple[Printed, int | None]]) -> None:
    """Make each option that stands out look like the others. What could be innocent, such as italics or a small
    picture, goes if it is on one option of most questions."""
    marks = [list(_marks(question, key)) for question, key in asked]
    times = Counter(name for some in marks for name in {mark.name for mark in some})
    for mark in (mark for some in marks for mark in some if mark.is_sure or 2 * times[mark.name] > len(asked)):
        for settings in mark.group[mark.at].following:
            _set(settings, mark.name, mark.plain)
    signs = [_lone_signs(question) for question, _ in asked]
    is_habit = 2 * sum(map(bool, signs)) > len(asked)
    for (question, key), some in zip(asked, signs, strict=True):
        for run in filter(_is_small, some if is_habit else ()):
            run.clear()
        if key is not None and question.labels[key:]:
            _line_up(question, key)


def unmark_choices(document: OwnDocument) -> None:
    """Questions that were not read, such as those of "True / False", have marks on their choices too."""
    lines = [part for part in document.parts if part.role == "other question"]
    for is_choice, group in groupby(lines, lambda part: bool(CHOICE.search(document.paper.text_of(part)))):
        parts = list(group) if is_choice else []
        for name, some in product(("b", "bCs", "u", "color", "highlight", "shd", "bdr"), [document.runs_of(parts)]):
            worded = [run for run in some if any(map(str.isalpha, text_of(run)))]
            marked = [run for run in worded if _value(run.find(runs.RUN_STYLE), name)]
            whole = [run for run in marked if CHOICE.match(text_of(run).strip())]
            for run in (
                marked
                if whole and len(marked) < len(worded) and any(len(text_of(each).strip()) > 3 for each in whole)
                else ()
            ):
                _set(run.rPr, name, None)


def move_style(question: Printed, key: int, new_key: int) -> bool:
    """Let the new key stand out as the old one did, and say if it did."""
    marks = [mark for mark in _marks(question, key) if mark.at == key]
    for mark in marks:
        for place, like in ((key, deepcopy(mark.plain)), (new_key, mark.marked)):
            for settings in mark.group[place].following:
                _set(settings, mark.name, like)
    return bool(marks)


def _pictures_after(paragraph: Element) -> list[Element]:
    """The paragraphs and tables without words that follow a paragraph."""
    return list(
        takewhile(lambda each: each.tag != runs.SECTION and not each.xpath(_WORDS_OR_SECTION), paragraph.itersiblings())
    )


def _left_by(document: OwnDocument, part: Part) -> str:
    """What stands in a key's place: the brackets that its letter was in, or a box with no tick."""
    typed, roles = text_of(*document.runs_of([part])), {other.role for other in document.beside(part)}
    if _BOX.fullmatch(typed) and "option" in roles:
        empty, above = typed.translate(_UNTICKED), document.paper.lines[max(part.line - 3, 0) : part.line + 4]
        return empty * any(empty in line.text for line in above)
    is_added = re.fullmatch(r"[(\[]\w[)\]]", typed) and part.start  # "(B)" after a stem was no blank to fill.
    slot = _BRACKETED.fullmatch(typed) if roles & {"stem", "number"} and not is_added else None
    return slot[1] + ("__" if "_" in slot[0] else "   ") + slot[2] if slot else ""


def _spaces_after(run: Element) -> Runs:
    return list(takewhile(lambda each: each.tag == RUN and text_of(each).isspace(), run.itersiblings()))


def _bullet_for(document: OwnDocument, part: Part) -> Runs:
    """A copy of the other options' bullet and the space after it, for a key whose mark stands in place of its own."""
    if part.role != "key" or part.question is None or part.option is None:
        return []
    labels = document.parts_of(part.question, "label")
    is_in_front = any(
        (each.option, each.line) == (part.option, part.line) and each.start >= part.end
        for each in document.parts_of(part.question, "option")
    )
    is_one_sign = len(labels) > 1 == len({document.paper.text_of(each) for each in labels}) or (
        len(labels) == 1 and not any(map(str.isalnum, document.paper.text_of(labels[0])))
    )
    if not (is_in_front and is_one_sign) or any(each.option == part.option for each in labels):
        return []
    own = document.runs_of(labels[:1])
    return list(map(deepcopy, [*own, *_spaces_after(own[-1])]))


def take_out(document: OwnDocument) -> list[str]:
    """Delete every key and explanation, and whatever else looks like one. Return warnings."""
    lines = [part for part in document.parts if part.role not in FOR_TEACHERS]
    found = giveaways.found_in([giveaways.shown(document.paper, part) for part in lines])
    gone = {part for part in document.parts if part.role in FOR_TEACHERS}
    for at, (left, _) in found.items():
        if left.strip():
            document.rewrite_parts([lines[at]], document.paper.text_of(lines[at]), left)
        else:
            gone.add(lines[at])
    return giveaways.warning(found) + delete(document, gone)


def delete(document: OwnDocument, gone: set[Part]) -> list[str]:
    """Delete parts that are for teachers, with the pictures among them. Return warnings."""
    parts, doubtful = [part for part in document.parts if part.role != "furniture" or part in gone], []
    for part, below in pairwise([*parts, None]):
        if part is None or part not in gone:
            continue
        own, paragraph = document.runs_of([part]), document.paragraph_of(part)
        bullet = _bullet_for(document, part)
        for run in bullet or [new_run(_left_by(document, part))]:
            own[0].addprevious(run)
        document.delete([*own, *(_spaces_after(own[-1]) if bullet else ())])
        if gone.issuperset(document.beside(part)) and part == document.beside(part)[-1]:
            is_inside = below is None or below in gone
            if is_inside or not paragraph.xpath(".//w:txbxContent | .//wp:anchor"):
                detach(*(run for run in runs.runs_in(paragraph) if not run.xpath(_KEPT)))
            following = _pictures_after(paragraph)
            pictures = [each for each in following if not is_blank(each)]
            document.changed |= dict.fromkeys(each for each in following if is_inside and each.tag == runs.PARAGRAPH)
            is_explained = part.role == "explanation" and bool(pictures)
            detach(*pictures * (is_inside or (is_explained and below is not None and below.role == "number")))
            doubtful += [document.paper.lines[part.line].place] * (is_explained and not is_inside)
    said = f"a picture under an explanation ({listed(doubtful)}) may or may not be for students. Look there in the copy"
    return [said] * bool(doubtful)
