"""Reading our printed layout from a PDF. `pdf_tags` is imported late, because pikepdf is slow to load."""

from __future__ import annotations

from whichone.formats.printed.blocks import (
    LAYOUT,
    Block,
)
from whichone.formats.source import Source, opening


def is_ours(source: Source) -> bool:
    return source.data.startswith(b"%PDF-") and f"({LAYOUT})".encode() in source.data


def read(source: Source) -> list[Block] | None:
    from whichone.formats.printed import pdf_tags

    with opening(source.name, "a PDF"):
        return pdf_tags.blocks(source.data)
