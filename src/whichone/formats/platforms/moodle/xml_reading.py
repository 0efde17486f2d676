"""Reading Moodle XML."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from whichone.formats.common import markup, xml_tree
from whichone.formats.drafts import Collector
from whichone.formats.platforms import content, items
from whichone.formats.platforms.collecting import MOODLE, collect
from whichone.formats.platforms.content import Content, Option, Text, number
from whichone.formats.platforms.items import ItemKind, QuizItem
from whichone.formats.platforms.moodle import xml_spans
from whichone.formats.platforms.moodle.document import Document, assemble, exact_text
from whichone.formats.source import Settings, Source

TEXT_FORMATS = {
    "html": content.HTML,
    "markdown": content.MARKDOWN,
    "plain_text": content.PLAIN,
    "moodle_auto_format": content.AUTO,
}
_DEFAULT_PENALTY = 1 / 3
_COMMENT = re.compile(r"<!--(.*?)-->", re.S)
_LINE_END = re.compile(r"\s*\n")
_OWN_COMMENT = re.compile(r"\s*(?:question: *([0-9]+)|whichone )")  # The comments that go with the next question.
_COMBINED_FEEDBACK = ("correctfeedback", "partiallycorrectfeedback", "incorrectfeedback")


def matches(source: Source) -> bool:
    signs = ("<questiontext", "<category>", "<!-- whichone ")
    return xml_tree.root_name(source) == "quiz" and any(sign in source.head for sign in signs)


def read(source: Source, collector: Collector) -> None:
    text = exact_text(source)
    collect(parse(text, source.name).items, collector, MOODLE, text)


def parse(text: str, name: str) -> Document:
    tree = xml_tree.parse(Source(name, text.encode(), Settings(encoding="utf-8")))
    root = xml_spans.root_of(text)
    done = _past_line_end(text, root.inner)
    head, pieces = text[:done], []
    for element, node in zip(_questions(tree.root), root.outermost("question"), strict=True):
        item = _item(element, tree.place(element))
        start = _start_of_own_comments(text, done, node.start)
        pieces += _filler(text[done:start], item.place)
        done = _past_line_end(text, node.end)
        item.source, item.comments = text[start:done], _COMMENT.findall(text, start, node.start)
        item.id = item.content.id_number or _exported_id(item.comments)
        pieces.append(item)
    end = max(done, root.inner_end)
    return assemble(head, pieces + _filler(text[done:end], name), text[end:])


def _questions(parent: Element) -> Iterator[Element]:
    for child in parent:
        yield from [child] if child.tag == "question" else _questions(child)


def _past_line_end(text: str, position: int) -> int:
    """An item takes the rest of its line and the blank lines after it."""
    match = _LINE_END.match(text, position)
    return match.end() if match else position


def _start_of_own_comments(text: str, earliest: int, start: int) -> int:
    """Where a question begins, with its indentation and the comments about it. Other comments outlast it."""
    for comment in reversed(list(_COMMENT.finditer(text, earliest, start))):
        if text[comment.end() : start].strip() or not _OWN_COMMENT.match(comment[1]):
            break
        start = comment.start()
    return earliest + len(text[earliest:start].rstrip(" \t"))


def _filler(source: str, place: str) -> list[QuizItem]:
    return [QuizItem(ItemKind.FILLER, place, source=source, comments=_COMMENT.findall(source))] if source else []


def _exported_id(comments: list[str]) -> str | None:
    numbers = (match[1] for match in map(_OWN_COMMENT.match, comments) if match)
    return next((each for each in numbers if each and each != "0"), None)


def _text(element: Element | None, inherited: str = "") -> Text:
    """A text that names no format has the question's, or else is HTML if it looks like it."""
    if element is None:
        return Text()
    holder = element.find("text")
    if holder is not None and len(holder):  # HTML written in place, without escaping.
        return Text.parse(xml_tree.inner_markup(holder))
    source = (element if holder is None else holder).text or ""
    format = TEXT_FORMATS.get(element.get("format", "").strip())
    if format is None and inherited in (content.MARKDOWN, content.PLAIN):
        format = inherited
    return Text.parse(source, format or (content.HTML if markup.has_html(source) else content.AUTO))


def _option(answer: Element, inherited: str) -> Option:
    credit = number(answer.get("fraction") or answer.findtext("fraction"))
    return Option(_text(answer, inherited), credit, _text(answer.find("feedback"), inherited))


def _is_on(element: Element, setting: str, default: bool) -> bool:
    value = element.findtext(setting)
    return default if value is None else value.strip().lower() not in ("false", "0")


def _item(element: Element, place: str) -> QuizItem:
    type = element.get("type", "unknown").lower()
    if type == "category":
        described = _text(element.find("info")).plain or element.findtext("idnumber", "").strip()
        features = ["the descriptions and id numbers of categories"] if described else []
        category = Content(category=element.findtext("category/text", "").strip())
        return QuizItem(ItemKind.CATEGORY, place, category, features=features)
    text = _text(element.find("questiontext"))
    common = Content(
        text,
        name=element.findtext("name/text", "").strip(),
        feedback=_text(element.find("generalfeedback"), text.format),
        id_number=element.findtext("idnumber", "").strip(),
        tags=[tag.findtext("text", "").strip() for tag in element.iterfind("tags/tag")],
    )
    if type == "description":
        return QuizItem(ItemKind.DESCRIPTION, place, common)
    if type != "multichoice":
        return items.other(type, place, common)
    options = [_option(answer, text.format) for answer in element.findall("answer")]
    if not _is_on(element, "single", True) and sum(option.credit > 0 for option in options) > 1:
        return items.other("multiple response", place, common)
    marks, shuffles = number(element.findtext("defaultgrade"), 1.0), _is_on(element, "shuffleanswers", False)
    item = items.choice(place, replace(common, options=options, marks=marks, shuffles=shuffles))
    item.features += _settings(element) if item.kind is ItemKind.CHOICE else []
    return item


def _settings(element: Element) -> list[str]:
    """What a question has that only Moodle XML can hold."""
    held = {
        "hints": element.find("hint") is not None,
        "feedback for right and wrong answers": any(_text(element.find(name)).plain for name in _COMBINED_FEEDBACK),
        "penalties": abs(number(element.findtext("penalty"), _DEFAULT_PENALTY) - _DEFAULT_PENALTY) > 0.005,
        content.SHUFFLING: _is_on(element, "shuffleanswers", False),
        "course tags": element.find("coursetags/tag") is not None,
    }
    return [name for name, value in held.items() if value]
