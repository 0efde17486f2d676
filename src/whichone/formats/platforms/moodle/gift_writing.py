"""Spelling GIFT: new items, and changes to an item's source."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import BinaryIO

from whichone.core.schema import Passage
from whichone.formats.omissions import Omissions
from whichone.formats.platforms import content, notes
from whichone.formats.platforms.collecting import GIFT
from whichone.formats.platforms.content import FULL_CREDIT, Content, Option, Text
from whichone.formats.platforms.exporting import one_line
from whichone.formats.platforms.moodle import gift_reading, writing
from whichone.formats.platforms.moodle import gift_syntax as syntax
from whichone.formats.platforms.moodle.document import Dialect, Document, Span, refill, spliced
from whichone.formats.platforms.moodle.gift_reading import BLANK
from whichone.formats.platforms.revising import Revision

_NOTE = re.compile(rf"(?<![^\r\n])[ \t]*//\s*{notes.PATTERN}[ \t]*(?:\r\n?|\n|\Z)")


def _spelled(text: Text, inherited: str, raw: str = "") -> str:
    """A text in place of `raw`. Its format is named where that differs, and before what would look like syntax."""
    mark = syntax.FORMAT_MARK.match(raw)
    body = syntax.respelled(raw[mark.end() if mark else 0 :], text.source)
    if mark and mark[1] == text.format:
        return mark[0] + body
    return f"[{text.format}]{body}" if text.format != inherited or body.startswith(("%", "[", "//")) else body


def _sign(credit: float, right: str = "=") -> str:
    return right if credit == FULL_CREDIT else f"~%{credit:.10g}%" if credit else "~"


def _option(option: Option, inherited: str, right: str = "=") -> str:
    feedback = f"#{_spelled(option.feedback, inherited)}" if option.feedback.source else ""
    return _sign(option.credit, right) + _spelled(option.text, inherited) + feedback


def _opening(item: Content) -> str:
    tokens = [("id", item.id_number)] * bool(item.id_number) + [("tag", tag) for tag in item.tags]
    spelled = ["[{}:{}]".format(kind, one_line(value).replace("]", "\\]")) for kind, value in tokens]
    comment = f"// {' '.join(spelled)}\n" if spelled else ""
    return f"{comment}::{syntax.escaped(one_line(item.name))}::{_spelled(item.text, content.AUTO)}"


def _question(item: Content) -> str:
    lines = [_option(option, item.text.format) for option in item.options]
    lines += [f"####{_spelled(item.feedback, item.text.format)}"] if item.feedback.source else []
    return "".join([f"{_opening(item)} {{\n", *(f"  {line}\n" for line in lines), "}\n\n"])


def _revised_options(source: str, parts: list[syntax.OptionParts], revision: Revision) -> Iterator[str]:
    inherited = revision.new.text.format
    reformatted = inherited != revision.old.text.format
    # Without an "=", Moodle shows tick boxes. A question that was written so stays so.
    ticked = not any(each.is_right for each in parts) and any(o.credit == FULL_CREDIT for o in revision.old.options)
    right = "~%100%" if ticked else "="
    for option, origin in zip(revision.new.options, revision.origins, strict=True):
        if origin is None:
            yield _option(option, inherited, right)
            continue
        old, spans = revision.old.options[origin], parts[origin]
        changes = [(spans.sign, _sign(option.credit, right))] if option.credit != old.credit else []
        if option.text != old.text or reformatted:
            changes.append((spans.text, _spelled(option.text, inherited, source[slice(*spans.text)])))
        start, end = spans.whole
        yield spliced(source[start:end], [((a - start, b - start), new) for (a, b), new in changes])


def _revised_stem(source: str, parts: syntax.Parts, text: Text) -> Iterator[tuple[Span, str]]:
    """Options that stood inside the sentence stay at its blank, if it still has one."""
    start, end = parts.body
    spelled = _spelled(text, content.AUTO, gift_reading.raw_stem(source, parts))
    opening, closing = parts.braces or (end, end)
    if closing == end:
        yield parts.trimmed(start, opening), spelled
        return
    blanks = [blank.start() for blank in re.finditer(f"{BLANK}(?!_)(?=.)", spelled, re.S)]
    if blanks:
        at = blanks[min(len(re.findall(f"{BLANK}+", source[start:opening])), len(blanks) - 1)]
        yield (start, opening), spelled[:at]
        yield (closing, end), spelled[at + len(BLANK) :]
    else:
        yield (start, opening), f"{spelled} "
        yield (closing, end), ""


def _revise(source: str, revision: Revision) -> str:
    parts, old, new = syntax.parts_of(source), revision.old, revision.new
    changes: list[tuple[Span, str]] = []
    if new.name != old.name:
        name = syntax.escaped(one_line(new.name))
        changes.append((parts.name, name) if parts.name else ((parts.body[0], parts.body[0]), f"::{name}::"))
    if new.text != old.text:
        changes += _revised_stem(source, parts, new.text)
    if new.options:
        options = parts.options()
        changes += refill(source, [each.whole for each in options], list(_revised_options(source, options, revision)))
    return spliced(source, changes)


def _separator(source: str) -> str:
    """A blank line ends an item."""
    ending = source[len(source.rstrip()) :].replace("\r\n", "\n").replace("\r", "\n")
    return "\n" * max(0, 2 - ending.count("\n")) if source.strip() else ""


GIFT_TEXT = Dialect(
    name=GIFT,
    holds=content.IN_BOTH_MOODLE_FORMATS,
    empty=Document("", [], ""),
    parse=gift_reading.parse,
    category=lambda path: f"{gift_reading.CATEGORY} {one_line(path)}\n\n",
    description=lambda item: f"{_opening(item)}\n\n",
    question=_question,
    comment="// {}\n".format,
    revise=_revise,
    without_notes=lambda source: _NOTE.sub("", source),
    separator=_separator,
)


def write(bank: Sequence[Passage], stream: BinaryIO, omissions: Omissions) -> None:
    writing.write(GIFT_TEXT, bank, stream, omissions)
