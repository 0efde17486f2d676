"""Reading our printed layout from Markdown."""

from __future__ import annotations

import re

from whichone.formats.printed.blocks import (
    KEY_SUBTITLE,
    NAME_LINE,
    Block,
    Gatherer,
    Role,
)
from whichone.formats.source import Source

_HEAD = re.compile(rf"\W*# [^\n]+\n\s*(?:[^\n]+\n\s*)?(?:{NAME_LINE}|{KEY_SUBTITLE}\b[^\n]*)\r?\n".encode())
_BLANK = "&nbsp;"  # Keeps an empty line in its paragraph.
# Underscores after a space can never close an emphasis, so most blanks to fill in stay as they are.
_MARKUP = re.compile(r"[\\`*\[\]<>~|]|&(?=#?\w+;)|(?<![ _])_+|#(?=#*$)")
_OPENS_A_BLOCK = re.compile(r"^(?:[0-9]+(?=[.)])|[A-Z](?=\.)|(?=[-+=#:]))")
_LINE = re.compile(
    r"(?:(?P<title># )|(?P<heading>## )|(?P<question>[0-9]+)\. | {3,}(?P<option>[A-Z])\. |(?P<further> {3,}))?"
    r"(?P<text>.*)"
)
_TOKEN = re.compile(r"\\(?P<escaped>.)|^&#(?P<space>[0-9]{1,5});|(?P<bold>\*\*)|(?P<plain>.[^\\*]*)")


def markdown_line(pieces: list[str]) -> str:
    """A line from pieces that are plain and bold by turns."""
    line = "**".join(_MARKUP.sub(lambda markup: re.sub(".", r"\\\g<0>", markup[0]), piece) for piece in pieces)
    line = _OPENS_A_BLOCK.sub(r"\g<0>\\", line)
    return re.sub(r"^\s", lambda space: f"&#{ord(space[0])};", line) or _BLANK


def _pieces(line: str) -> list[str]:
    pieces: list[list[str]] = [[]]
    for token in _TOKEN.finditer("" if line == _BLANK else line):
        if token["bold"]:
            pieces.append([])
        else:
            pieces[-1].append(token["escaped"] or token["plain"] or chr(int(token["space"])))
    return list(map("".join, pieces))


def is_ours(source: Source) -> bool:
    return bool(_HEAD.match(source.data[:5000]))


def read(source: Source) -> list[Block] | None:
    """None if the file holds markup that `write` would not have made."""
    gatherer, lines = Gatherer(), [line.rstrip() for line in source.text.split("\n")]
    for number, (above, line) in enumerate(zip(["", *lines], lines, strict=False), 1):
        if not line or not (parts := _LINE.fullmatch(line)):
            continue
        pieces = _pieces(parts["text"])
        text, place = "".join(pieces), f"line {number}"
        roles: tuple[Role, ...] = ("title", "heading", "question", "option")
        if role := next((role for role in roles if parts[role]), None):
            gatherer.begin(role, text, place, parts["question"] or parts["option"] or "")
        elif above and gatherer.role in (("question", "option") if parts["further"] else ("passage",)):
            gatherer.extend(text)
        else:
            gatherer.begin("passage" if gatherer.role in ("heading", "passage") else "text", text, place)
        if markdown_line(pieces) != parts["text"] or (len(pieces) > 1 and gatherer.role != "question"):
            return None
        gatherer.add_bold(pieces[1::2])
    return gatherer.blocks()
