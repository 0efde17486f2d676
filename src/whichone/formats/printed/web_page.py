"""Reading our printed layout from HTML."""

from __future__ import annotations

import html
import re
from typing import cast, get_args

from whichone.formats.printed.blocks import (
    LAYOUT,
    Block,
    Gatherer,
    Role,
)
from whichone.formats.source import Source

MARK = f'<meta name="generator" content="{LAYOUT}">'
_ELEMENT = re.compile(
    rf'<(?:h1|h2|p) class="({"|".join(get_args(Role))}|line)">(?:<span class="label">(\w+)\. </span>)?'
    r"((?:[^<>]|<br>|<b>[^<>]+</b>)*+)</(?:h1|h2|p)>"
)


def is_ours(source: Source) -> bool:
    return MARK.encode() in source.data[:500]


def read(source: Source) -> list[Block] | None:
    """None if the file holds markup that `write` would not have made."""
    gatherer, (head, _, body) = Gatherer(), source.text.partition("\n<body>\n")
    for number, line in enumerate(map(str.strip, body.split("\n")), head.count("\n") + 3):
        if line in ("", "<section>", "</section>", "</body>", "</html>"):
            continue
        if not (element := _ELEMENT.fullmatch(line)):
            return None
        kind, label, escaped = element.groups("")
        pieces = [html.unescape(piece) for piece in re.split("</?b>", escaped.replace("<br>", "\n"))]
        if len(pieces) > 1 and kind != "question":  # It may mark a key.
            return None
        text = "".join(pieces)
        if kind != "line":
            gatherer.begin(cast(Role, kind), text, f"line {number}", label)
            gatherer.add_bold(pieces[1::2])
        elif gatherer.role == "passage":
            gatherer.extend(text)
        else:
            return None
    return gatherer.blocks()
