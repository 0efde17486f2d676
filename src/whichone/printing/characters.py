"""Standing in for characters that a file cannot show, and saying so."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from whichone.formats.omissions import Omissions
from whichone.formats.summary import some
from whichone.printing.document import STAND_IN, Document


def all_text(document: Document) -> str:
    return "".join(block.text for block in document.blocks)


def _named(character: str) -> str:
    code = f"U+{ord(character):04X}"
    return f"{character} ({code})" if character.isprintable() else code


def _places(document: Document, characters: set[str]) -> list[str]:
    places, place = dict[str, None](), "the title"
    for block in document.blocks:
        if block.role in ("heading", "question"):
            place = f"question {block.label}" if block.label else block.text.partition(":")[0].lower()
        if not characters.isdisjoint(block.text):
            places[place] = None
    return list(places)


def without(characters: Collection[str], document: Document, omissions: Omissions, why: str) -> Document:
    """The document with a box in place of each of these characters."""
    if not characters:
        return document
    names, places = [_named(character) for character in sorted(characters)], _places(document, set(characters))
    omissions.warn(f"{STAND_IN} is printed for {some(names)} in {some(places)}: {why}")
    table = dict.fromkeys(map(ord, characters), STAND_IN)
    body = [replace(block, text=block.text.translate(table)) for block in document.body]
    return replace(document, title=document.title.translate(table), body=body)
