"""Exam papers saved as HTML."""

from __future__ import annotations

import re

from whichone.formats.common import markup, xml_tree
from whichone.formats.drafts import Collector
from whichone.formats.exams import paper
from whichone.formats.exams.lines import Line, split_pieces
from whichone.formats.source import Source


def matches(source: Source) -> bool:
    doctype = re.match(r"\s*<!doctype html", source.head, re.I)
    return bool(doctype) or xml_tree.root_name(source) in ("html", "body", "p", "div", "h1", "h2")


def key_lines(source: Source) -> list[str]:
    return markup.to_text(source.text).split("\n")


def read(source: Source, collector: Collector) -> None:
    filled = [(text, pieces) for text, pieces in split_pieces(markup.to_pieces(source.text)) if text.strip()]
    lines = [
        Line(text, collector.at(f"paragraph {number}"), whole=True, pieces=pieces)
        for number, (text, pieces) in enumerate(filled, 1)
    ]
    paper.read_lines(lines, collector)
