"""Writing several files that belong together, to disk or to memory."""

from __future__ import annotations

import io
import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from whichone.core.files import check_not_read, writing
from whichone.core.schema import InputError
from whichone.formats.printed.reading_back import format_of
from whichone.formats.source import Source
from whichone.formats.streams import file_stream
from whichone.formats.summary import log


@dataclass(frozen=True)
class File:
    name: str
    content: bytes
    warnings: list[str]


@dataclass(frozen=True)
class Output:
    """A file still to be written. `write` returns the warnings; it is None for the key of a bank that has no keys."""

    name: str
    write: Callable[[BinaryIO], list[str]] | None
    is_key: bool = False

    def in_memory(self) -> File:
        stream = io.BytesIO()
        warnings = self.write(stream) if self.write else []
        return File(self.name, stream.getvalue(), warnings)


def _check(output: Output, read_from: Sequence[str | os.PathLike[str] | None]) -> None:
    """The user never names the key's file, so one that they made themselves is not replaced either."""
    path = Path(output.name)
    with writing(path):
        check_not_read(path, read_from)
        older = path.read_bytes() if output.is_key and path.is_file() else b""
    if older and not format_of(Source(output.name, older)):
        cause = "the key would replace this file, which whichone did not write"
        raise InputError(cause, "Move it, or give the exam another name.", output.name)


def save(outputs: Sequence[Output], read_from: Sequence[str | os.PathLike[str] | None] = ()) -> list[str]:
    """Write the files, log their warnings, and return their names.

    None replaces an older file until all are made, so that a failure leaves no exam beside the key of another.
    """
    wanted, paths = [output for output in outputs if output.write], set()
    for output in wanted:
        _check(output, read_from)
        if os.path.realpath(output.name) in paths:
            raise InputError("two of the files to write have this name", "Give each its own.", output.name)
        paths.add(os.path.realpath(output.name))
    warnings = []
    with ExitStack() as stack:
        for output in outputs:
            if output.write:
                warnings += output.write(stack.enter_context(file_stream(output.name)))
            elif Path(output.name).exists():
                warnings.append(f"{output.name}: the bank has no keys, so this older file was left as it is")
    for warning in warnings:
        log.warning("%s", warning)
    return [output.name for output in wanted]
