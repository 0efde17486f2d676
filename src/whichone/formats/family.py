"""What `registry.py` says about each format."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import BinaryIO

from whichone.core.schema import Passage
from whichone.formats.drafts import Collector
from whichone.formats.omissions import Omissions
from whichone.formats.source import Source

Writer = Callable[[Sequence[Passage], BinaryIO, Omissions], None]


@dataclass(frozen=True)
class InputFormat:
    """A format that is read.

    `title` is for the summary; a reader without one says for itself what it found. `expected` is the remedy for a
    file with no questions, in which "{columns}" stands for an example of naming the columns.
    `key_lines` gives the lines of a file in this format that lists keys, and `key_file` finds the keys that the
    format keeps in a file beside it. `companions` matches the names of such files, which are no banks themselves.
    `margins` lists as left out the text that lies outside a document's body.
    """

    name: str
    title: str
    suffixes: tuple[str, ...]
    expected: str
    read: Callable[[Source, Collector], None]
    is_text: bool = True
    key_lines: Callable[[Source], list[str]] | None = None
    key_file: Callable[[Source], Source | None] | None = None
    companions: re.Pattern[str] | None = None
    margins: Callable[[Source, Collector], None] | None = None


@dataclass(frozen=True)
class OutputFormat:
    """A format that is written. `write` puts bytes on a stream, which it leaves open.

    `restores` names the formats whose `Original`s it writes back, and `lacks` the parts of a bank (the constants in
    `omissions.py`) that it has no place for. From these two the user is told what was left out.
    """

    name: str
    suffixes: tuple[str, ...]
    write: Writer
    restores: Collection[str] = ()
    lacks: Collection[str] = ()
