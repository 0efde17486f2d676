"""Writing a bank to a stream."""

from __future__ import annotations

from collections.abc import Iterable
from typing import BinaryIO

from whichone.core.schema import InputError, Passage
from whichone.formats.family import OutputFormat
from whichone.formats.omissions import Omissions


def write_stream(
    bank: Iterable[Passage], stream: BinaryIO, format: OutputFormat, name: str, title: str = ""
) -> Omissions:
    """Write a bank to an open stream, and return what was left out. `name` is the file's name in messages."""
    passages = list(bank) if isinstance(bank, Iterable) else None
    if passages is None or not all(isinstance(passage, Passage) for passage in passages):
        raise InputError("the bank is not a list of passages", "Call write(bank, path) with what read() returns.")
    omissions = Omissions(name, title)
    omissions.add_for_bank(passages, format.restores, format.lacks)
    try:
        format.write(passages, stream, omissions)
    except UnicodeEncodeError as error:
        cause = f"the bank holds half of a character (the lone surrogate {error.object[error.start]!r})"
        raise InputError(cause, "Remove it from the text.", name) from error
    return omissions
