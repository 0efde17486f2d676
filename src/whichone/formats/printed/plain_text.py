"""Reading our printed layout from plain text, where the indent of a line says what it is."""

from __future__ import annotations

import re

from whichone.formats.printed.blocks import (
    KEY_SUBTITLE,
    NAME_LINE,
    Block,
    Gatherer,
)
from whichone.formats.source import Source

OPTION_INDENT, PASSAGE_INDENT, FURTHER_INDENT = " " * 3, " " * 4, " " * 6
_HEAD = re.compile(rf"[^\n]+\n=+\r?\n\s*(?:[^\n]+\n\s*)?(?:{NAME_LINE}|{KEY_SUBTITLE}\b[^\n]*)\r?\n".encode())
_RULE = re.compile("-{3,}")


def is_ours(source: Source) -> bool:
    return bool(_HEAD.match(source.data[:5000]))


def read(source: Source) -> list[Block]:
    title, _, *lines = (line.rstrip() for line in source.text.split("\n"))
    gatherer = Gatherer()
    gatherer.begin("title", title, "line 1")
    for number, (above, line, below) in enumerate(zip(["", *lines], lines, [*lines[1:], ""], strict=False), 3):
        place = f"line {number}"
        if not line:
            continue
        if gatherer.role in ("question", "option") and line.startswith(FURTHER_INDENT):
            gatherer.extend(*[""] * (not above), line.removeprefix(FURTHER_INDENT))
        elif gatherer.role == "passage" and above and line.startswith(PASSAGE_INDENT):
            gatherer.extend(line.removeprefix(PASSAGE_INDENT))
        elif gatherer.role in ("heading", "passage") and line.startswith(PASSAGE_INDENT):
            gatherer.begin("passage", line.removeprefix(PASSAGE_INDENT), place)
        elif labelled := re.fullmatch(rf"(?:([0-9]+)|{OPTION_INDENT}([A-Z]))\.(?: (.*))?", line):
            question, option, text = labelled.groups("")
            gatherer.begin("question" if question else "option", text, place, question or option)
        elif not (gatherer.role == "heading" and _RULE.fullmatch(line)):
            gatherer.begin("heading" if _RULE.fullmatch(below) else "text", line.removeprefix(" "), place)
    return gatherer.blocks()
