"""Reading Moodle's GIFT format."""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from dataclasses import replace

from whichone.formats.drafts import Collector
from whichone.formats.platforms import items
from whichone.formats.platforms.collecting import GIFT, collect
from whichone.formats.platforms.content import AUTO, FULL_CREDIT, Content, Option, Text, number
from whichone.formats.platforms.items import ItemKind, QuizItem
from whichone.formats.platforms.moodle import gift_syntax as syntax
from whichone.formats.platforms.moodle.document import BYTE_ORDER_MARK, Document, Span, assemble, exact_text
from whichone.formats.source import Source
from whichone.formats.summary import excerpt

BLANK = "_____"  # What Moodle shows where the options stand inside a sentence.
CATEGORY = "$CATEGORY:"
_SIGNS = re.compile(
    r"^[ \t]*(?:::[^\n]*::|\$CATEGORY:|// whichone )|\{\s*(?:[=~](?:\\.|[^{}\\])*+|#[0-9][^{}]*|T|F|TRUE|FALSE)\}", re.M
)
_TOKEN = re.compile(r"\[(id|tag):((?:\\\]|[^\]])+)\]")
_EXPORTED_ID = re.compile(r"\s*question: ([1-9][0-9]*)\s+name:")


def begins_as_gift(source: Source) -> bool:
    return source.head.lstrip().startswith(("::", CATEGORY, "// whichone ", "// question: "))


def matches(source: Source) -> bool:
    return bool(_SIGNS.search(source.head))


def read(source: Source, collector: Collector) -> None:
    text = exact_text(source)
    collect(parse(text, source.name).items, collector, GIFT, text)


def parse(text: str, name: str) -> Document:
    head = BYTE_ORDER_MARK if text.startswith(BYTE_ORDER_MARK) else ""
    lines = io.StringIO(text[len(head) :], newline="").readlines()
    pieces: list[QuizItem] = []
    done = 0
    for first, end in _blocks(lines):
        place, start = f"{name}, line {first + 1}", first
        while start > done and lines[start - 1].lstrip().startswith("//"):
            start -= 1
        while end < len(lines) and lines[end].isspace():
            end += 1
        pieces += _filler("".join(lines[done:start]), place)
        pieces.append(_item("".join(lines[start:end]), place))
        done = end
    return assemble(head, pieces + _filler("".join(lines[done:]), name), "")


def _blocks(lines: list[str]) -> Iterator[Span]:
    """The lines of each item. A blank line ends one, except among its options, and a forgotten one is made up for."""
    first, end, is_open, closed = None, 0, False, False
    for index, line in enumerate([*lines, ""]):
        if line.lstrip().startswith("//"):
            continue
        text = syntax.masked(line).strip()
        ahead = next((other.strip() for other in lines[index + 1 : index + 4] if other.strip()), "") if is_open else ""
        gap = not text and not ahead.startswith(("=", "~", "}", "//"))
        afresh = not is_open and (text.startswith(("::", CATEGORY)) or (closed and "{" in text))
        if first is not None and (gap or afresh or lines[first].lstrip().startswith(CATEGORY)):
            yield first, end
            first, is_open, closed = None, False, False
        if text:
            first, end = index if first is None else first, index + 1
            if "{" in text or "}" in text:
                is_open = text.rfind("{") > text.rfind("}")
                closed = not is_open


def _filler(source: str, place: str) -> list[QuizItem]:
    return [QuizItem(ItemKind.FILLER, place, source=source, comments=syntax.COMMENT.findall(source))] if source else []


def _text(raw: str, inherited: str) -> Text:
    mark = syntax.FORMAT_MARK.match(raw)
    return Text.parse(syntax.unescaped(raw[mark.end() if mark else 0 :]), mark[1] if mark else inherited)


def raw_stem(source: str, parts: syntax.Parts) -> str:
    """An item's text as it is spelled, with a blank for options that stand inside it."""
    start, end = parts.body
    if parts.braces is None:
        return source[start:end]
    opening, closing = parts.braces
    if closing < end:
        return source[start:opening] + BLANK + source[closing:end]
    return source[slice(*parts.trimmed(start, opening))]


def _other_type(answers: str, options: list[Option]) -> str | None:
    if not answers:
        return "essay"
    if answers.startswith("#"):
        return "numerical"
    if "~" in answers:
        credits = [option.credit for option in options if option.credit > 0]
        return "multiple response" if "=" not in answers and len(credits) > 1 and max(credits) < FULL_CREDIT else None
    if "->" in answers:
        return "matching"
    return "true/false" if answers.partition("#")[0].strip().upper() in ("T", "F", "TRUE", "FALSE") else "short answer"


def _item(source: str, place: str) -> QuizItem:
    comments, parts = syntax.COMMENT.findall(source), syntax.parts_of(source)
    body = source[slice(*parts.body)]
    if body.startswith(CATEGORY):
        item = QuizItem(
            ItemKind.CATEGORY, place, Content(category=syntax.unescaped(body.removeprefix(CATEGORY)).strip())
        )
    else:
        item = _question(source, parts, _common(source, parts, comments), place)
    exported = next((match[1] for match in map(_EXPORTED_ID.match, comments) if match), None)
    item.source, item.comments, item.id = source, comments, item.content.id_number or exported
    return item


def _common(source: str, parts: syntax.Parts, comments: list[str]) -> Content:
    """What items of every type have. Moodle keeps an id number and tags in the comments."""
    theirs = "\n".join(comment for comment in comments if not comment.startswith(" whichone "))
    tokens = [(kind, value.strip().replace("\\]", "]")) for kind, value in _TOKEN.findall(theirs)]
    text = _text(raw_stem(source, parts), AUTO)
    return Content(
        text,
        name=syntax.unescaped(source[slice(*parts.name)]).strip() if parts.name else "",
        feedback=_text(source[slice(*parts.feedback)], text.format) if parts.feedback else Text(),
        id_number=next((value for kind, value in tokens if kind == "id"), ""),
        tags=[value for kind, value in tokens if kind == "tag"],
    )


def _option(source: str, parts: syntax.OptionParts, inherited: str) -> Option:
    credit = FULL_CREDIT * parts.is_right if parts.weight is None else number(parts.weight)
    feedback = _text(source[slice(*parts.feedback)], inherited) if parts.feedback else Text()
    return Option(_text(source[slice(*parts.text)], inherited), credit, feedback)


def _question(source: str, parts: syntax.Parts, common: Content, place: str) -> QuizItem:
    if parts.has_stray_braces():
        whole = Text.showing(syntax.unescaped(source[slice(*parts.body)]))
        reason = "does not have exactly one pair of braces; write a brace in the text as \\{ or \\}"
        return items.broken(f"{excerpt(whole.plain)} {reason}", place, Content(whole))
    if parts.braces is None:
        return QuizItem(ItemKind.DESCRIPTION, place, common)
    answers = parts.mask[slice(*parts.answers)]
    options = [_option(source, option, common.text.format) for option in parts.options()]
    if type := _other_type(answers, options):
        return items.other(type, place, common)
    if answers[0] not in "~=":
        return items.broken(f"the first option of {excerpt(common.text.plain)} has no ~ or = before it", place, common)
    return items.choice(place, replace(common, options=options))
