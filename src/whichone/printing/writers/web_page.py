"""Documents as one HTML file that needs no other, and prints well. Each paragraph has a line of the file."""

from __future__ import annotations

import html
from collections.abc import Iterator
from importlib.resources import files
from typing import BinaryIO

from whichone.formats.omissions import Omissions
from whichone.formats.printed.web_page import MARK
from whichone.formats.streams import write_lines
from whichone.printing.document import Block, Document


def _line(pieces: list[str]) -> str:
    escaped = (html.escape(piece, quote=False) for piece in pieces)
    return "".join(f"<b>{piece}</b>" if at % 2 else piece for at, piece in enumerate(escaped))


def _element(block: Block, kind: str) -> str:
    tag = {"title": "h1", "heading": "h2"}.get(kind, "p")
    label = f'<span class="label">{block.label}. </span>' if block.label else ""
    return f'<{tag} class="{kind}">{label}{"<br>".join(map(_line, block.pieces()))}</{tag}>'


def _body(document: Document) -> Iterator[str]:
    for block, under in document.units():
        if block.role == "question":
            yield from ("<section>", *(_element(part, part.role) for part in (block, *under)), "</section>")
        else:
            for at, line in enumerate(block.lines):
                yield _element(Block(block.role, line), "line" if at else block.role)


def write(document: Document, stream: BinaryIO, omissions: Omissions) -> None:
    head = [
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        MARK,
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{html.escape(document.running_title)}</title>",
        f"<style>\n@page {{ size: {document.paper}; margin: 22mm; }}",
        f"{files(__package__).joinpath('exam.css').read_text(encoding='utf-8')}</style>\n</head>\n<body>",
    ]
    write_lines([*head, *_body(document), "</body>\n</html>"], stream)
