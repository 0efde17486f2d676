"""Documents as one HTML file that needs no other, and prints well. Each paragraph has a line of the file."""

from __future__ import annotations

import html
from collections.abc import Iterator
from importlib.resources import files
from typing import BinaryIO

from whichone.formats.omissions import Omissions
from whichone.formats.streams import write_lines
from whichone.printing.document import TAGS, Block, Document, Piece


def _line(pieces: list[Piece]) -> str:
    shown = ""
    for text, styles in pieces:
        opening, closing = (f"<{TAGS[style]}>" for style in styles), (f"</{TAGS[style]}>" for style in styles[::-1])
        shown += "".join([*opening, html.escape(text, quote=False), *closing])
    return shown


def _element(role: str, label: str, lines: list[list[Piece]]) -> str:
    tag = {"title": "h1", "heading": "h2"}.get(role, "p")
    shown = f'<span class="label">{html.escape(label)}{"." * (role in ("question", "option"))} </span>' if label else ""
    return f'<{tag} class="{role}">{shown}{"<br>".join(map(_line, lines))}</{tag}>'


def _block(block: Block) -> Iterator[str]:
    if block.role == "table":
        rows = ("".join(f"<td>{_line(cell)}</td>" for cell in row) for row in block.cells())
        yield from ("<table>", *(f"<tr>{row}</tr>" for row in rows), "</table>")
    elif block.role in ("passage", "line"):
        for at, line in enumerate(block.pieces()):
            yield _element("line" if at else block.role, "" if at else block.label, [line])
    else:
        yield _element(block.role, block.label, block.pieces())


def _body(document: Document) -> Iterator[str]:
    for block, under in document.units():
        elements = [element for part in (block, *under) for element in _block(part)]
        yield from ("<section>", *elements, "</section>") if block.role == "question" else elements


def write(document: Document, stream: BinaryIO, omissions: Omissions) -> None:
    head = [
        '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
        f'<meta name="generator" content="{document.mark}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>{html.escape(document.running_title)}</title>",
        f"<style>\n@page {{ size: {document.paper}; margin: 22mm; }}",
        f"{files(__package__).joinpath('exam.css').read_text(encoding='utf-8')}</style>\n</head>\n<body>",
    ]
    write_lines([*head, *_body(document), "</body>\n</html>"], stream)
