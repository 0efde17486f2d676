"""Spelling Moodle XML: new items, and changes to an item's source."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import BinaryIO

from whichone.core.schema import Passage
from whichone.formats.omissions import Omissions
from whichone.formats.platforms import content, notes
from whichone.formats.platforms.collecting import MOODLE
from whichone.formats.platforms.content import Content, Option, Text
from whichone.formats.platforms.exporting import one_line
from whichone.formats.platforms.moodle import writing, xml_reading
from whichone.formats.platforms.moodle.document import Dialect, Document, Span, refill, spliced
from whichone.formats.platforms.moodle.xml_spans import Node, root_of
from whichone.formats.platforms.revising import Revision

_FORMAT_NAMES = {format: name for name, format in xml_reading.TEXT_FORMATS.items()}
_NOTE = re.compile(rf"[ \t]*<!--\s*{notes.PATTERN}\s*-->(?:\r?\n)?")
_ENCODING = re.compile(r"""(<\?xml[^>]*encoding\s*=\s*["'])(?!utf-8["'])[^"']*""", re.I)


def _escape(text: str) -> str:
    return html.escape(text, quote=False)


def _text_element(source: str, *, as_cdata: bool = True) -> str:
    if as_cdata and "]]>" not in source:
        return f"<text><![CDATA[{source}]]></text>"
    return f"<text>{_escape(source)}</text>"


def _field(tag: str, text: Text) -> str:
    return f'<{tag} format="html">{_text_element(text.source)}</{tag}>'


def _name(name: str) -> str:
    return f"<name><text>{_escape(one_line(name))}</text></name>"


def _answer(option: Option) -> str:
    feedback = _field("feedback", option.feedback) if option.feedback.source else ""
    text = _text_element(option.text.source)
    return f'<answer fraction="{option.credit:.10g}" format="html">{text}{feedback}</answer>'


def _common_fields(item: Content) -> Iterator[str]:
    yield _name(item.name)
    yield _field("questiontext", item.text)
    if item.feedback.source:
        yield _field("generalfeedback", item.feedback)
    if item.id_number:
        yield f"<idnumber>{_escape(one_line(item.id_number))}</idnumber>"
    if item.tags:
        yield f"<tags>{''.join(f'<tag><text>{_escape(one_line(tag))}</text></tag>' for tag in item.tags)}</tags>"


def _item(type: str, fields: list[str]) -> str:
    return "".join([f'  <question type="{type}">\n', *(f"    {field}\n" for field in fields), "  </question>\n"])


def _category(path: str) -> str:
    return _item("category", [f"<category><text>{_escape(one_line(path))}</text></category>"])


def _description(item: Content) -> str:
    return _item("description", list(_common_fields(item)))


def _question(item: Content) -> str:
    settings = [
        f"<defaultgrade>{item.marks:.10g}</defaultgrade>",
        "<single>true</single>",
        f"<shuffleanswers>{str(item.shuffles).lower()}</shuffleanswers>",
        "<answernumbering>ABCD</answernumbering>",
    ]
    return _item("multichoice", [*_common_fields(item), *settings, *map(_answer, item.options)])


def _with_attribute(element: str, name: str, value: str) -> str:
    """Set an attribute of the outermost element."""
    end = root_of(element).inner
    tag, count = re.subn(rf"""(\s{name}\s*=\s*)(["']).*?\2""", rf"\g<1>\g<2>{value}\g<2>", element[:end], count=1)
    return (tag if count else re.sub(r"\s*/?>\Z", rf' {name}="{value}"\g<0>', tag)) + element[end:]


def _with_source(element: str, source: str) -> str:
    """Replace the text of an element such as <answer>. Its files and its feedback stay."""
    node = root_of(element)
    if holder := node.child("text"):
        as_cdata = "<![CDATA[" in element[holder.start : holder.end] or ("<" in source and "&lt;" not in element)
        return spliced(element, [((holder.start, holder.end), _text_element(source, as_cdata=as_cdata))])
    opening = re.sub(r"/>\Z", ">", element[: node.inner])
    rest = element[node.children[0].start : node.inner_end] if node.children else ""
    return f"{opening}{_text_element(source)}{rest}</{node.tag}>"


def _with_text(element: str, old: Text, new: Text, *, name_format: bool = False) -> str:
    """An element that names no format gets one where its new text could be taken in two ways."""
    if new != old:
        element = _with_source(element, new.source)
        name_format = name_format or new.format != old.format or bool(re.search("[<&\n]", new.source))
    return _with_attribute(element, "format", _FORMAT_NAMES[new.format]) if name_format else element


def _revised_answers(source: str, answers: list[Node], revision: Revision) -> Iterator[str]:
    reformatted = revision.new.text.format != revision.old.text.format  # The options may have inherited the old one.
    for option, origin in zip(revision.new.options, revision.origins, strict=True):
        if origin is None:
            yield _answer(option)
            continue
        old, node = revision.old.options[origin], answers[origin]
        answer = _with_text(source[node.start : node.end], old.text, option.text, name_format=reformatted)
        yield answer if option.credit == old.credit else _with_attribute(answer, "fraction", f"{option.credit:.10g}")


def _revise(source: str, revision: Revision) -> str:
    question, old, new = root_of(source), revision.old, revision.new
    at_the_start = (question.inner, question.inner)
    changes: list[tuple[Span, str]] = []
    if new.name != old.name:
        if name := question.child("name"):
            changes.append(((name.start, name.end), _with_source(source[name.start : name.end], one_line(new.name))))
        else:
            changes.append((at_the_start, _name(new.name)))
    if stem := question.child("questiontext"):
        changes.append(((stem.start, stem.end), _with_text(source[stem.start : stem.end], old.text, new.text)))
    elif new.text != old.text:
        changes.append((at_the_start, _field("questiontext", new.text)))
    if new.shuffles != old.shuffles and (flag := question.child("shuffleanswers")):
        changes.append(((flag.inner, flag.inner_end), str(new.shuffles).lower()))
    if new.options:
        answers = [child for child in question.children if child.tag == "answer"]
        slots = [(answer.start, answer.end) for answer in answers]
        changes += refill(source, slots, list(_revised_answers(source, answers, revision)))
    return spliced(source, changes)


def _parse(text: str, name: str) -> Document:
    """We write UTF-8, whatever the file was in."""
    document = xml_reading.parse(text, name)
    return replace(document, head=_ENCODING.sub(r"\1UTF-8", document.head, count=1))


MOODLE_XML = Dialect(
    name=MOODLE,
    holds=content.IN_BOTH_MOODLE_FORMATS | {content.MARKS, content.SHUFFLING},
    empty=Document('<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n', [], "</quiz>\n"),
    parse=_parse,
    category=_category,
    description=_description,
    question=_question,
    comment="  <!-- {} -->\n".format,
    revise=_revise,
    without_notes=lambda source: _NOTE.sub("", source),
    separator=lambda source: "",
)


def write(bank: Sequence[Passage], stream: BinaryIO, omissions: Omissions) -> None:
    writing.write(MOODLE_XML, bank, stream, omissions)
