"""Writing several files that belong together: all of them or none, and never over somebody's own work."""

from __future__ import annotations

import hashlib
import io
import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import BinaryIO

from whichone.core.files import cache_dir, check_not_read, temporary_beside, writing
from whichone.core.schema import InputError
from whichone.formats.streams import file_stream
from whichone.formats.summary import log

StrPath = str | os.PathLike[str]


@dataclass(frozen=True)
class File:
    name: str
    content: bytes
    warnings: list[str]


@dataclass(frozen=True)
class Output:
    """A file still to be written. `write` returns the warnings.

    It is None for a file that an earlier run may have left and this one does not make, such as a third version.
    """

    name: str
    write: Callable[[BinaryIO], list[str]] | None
    is_key: bool = False

    def in_memory(self) -> File:
        stream = io.BytesIO()
        warnings = self.write(stream) if self.write else []
        return File(self.name, stream.getvalue(), warnings)


def _receipt(path: Path) -> Path:
    """An empty file in the cache, named after this file's content. It exists if we wrote that content."""
    with path.open("rb") as file:
        return cache_dir() / "written" / hashlib.file_digest(file, "sha256").hexdigest()[:32]


def _is_ours(path: Path) -> bool:
    return not path.stat().st_size or os.path.lexists(_receipt(path))


def _free_name(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem} (earlier{f' {number}' * (number > 1)})") for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _move(old: Path, new: Path, undo: ExitStack) -> None:
    undo.callback(lambda: os.path.lexists(old) or new.replace(old))  # First, as Ctrl-C can come between any two lines.
    old.replace(new)


def _put_in_place(
    made: dict[Path, Path], stale: Iterable[Path], keep: Sequence[StrPath | None], cleanup: ExitStack
) -> list[str]:
    """Every older file goes before any new one comes, so that not even a power cut pairs an exam with another's key."""
    warnings = []
    with ExitStack() as undo:
        for path in stale:
            with writing(path):
                _move(path, kept := _free_name(path), undo)
            warnings.append(f"{path}: is from an earlier run and does not go with these files. It is now {kept.name}")
        for path in filter(Path.exists, reversed(made)):
            with writing(path):
                made[path].chmod(path.stat().st_mode)
                if not _is_replaceable(path, keep):
                    _move(path, kept := _free_name(path), undo)
                    warnings.append(f"{path}: the file that had this name was your own work. It is now {kept.name}")
                elif len(made) > 1:
                    _move(path, cleanup.enter_context(temporary_beside(path)), undo)
        for path, temporary in made.items():
            with writing(path):
                _move(temporary, path, undo)
        undo.pop_all()
    return warnings


def _make(output: Output, made: dict[Path, Path], cleanup: ExitStack) -> list[str]:
    """Write a file under a temporary name, and add it to `made`."""
    assert output.write
    path = Path(output.name)
    with writing(path):
        if path.exists() and not path.is_file():  # A device or a pipe is written to, and a folder is refused.
            with file_stream(path) as stream:
                return output.write(stream)
        target = path.resolve() if path.is_symlink() else path
        made[target] = cleanup.enter_context(temporary_beside(target))
        with made[target].open("wb") as stream:
            try:
                warnings = output.write(stream)
            except InputError as error:
                raise type(error)(error.cause, error.remedy, error.place or output.name) from error
            stream.flush()
            os.fsync(stream.fileno())
    with suppress(OSError):  # Without its receipt, the file is only kept once too often.
        (receipt := _receipt(made[target])).parent.mkdir(parents=True, exist_ok=True)
        receipt.touch()
    return warnings


def _is_replaceable(path: Path, read_from: Sequence[StrPath | None]) -> bool:
    with suppress(InputError), writing(path):
        check_not_read(path, read_from)
        return path.is_file() and _is_ours(path)
    return False


def save(
    outputs: Sequence[Output], read_from: Sequence[StrPath | None] = (), keep: Sequence[StrPath | None] = ()
) -> list[str]:
    """Write the files, log their warnings, and return their names.

    An older file is kept under another name if it is not as we wrote it, or is one to `keep`. One that was `read_from`
    is refused.
    """
    wanted, paths = [output for output in outputs if output.write], set()
    for output in wanted:
        with writing(Path(output.name)):
            check_not_read(output.name, read_from)
        if os.path.realpath(output.name) in paths:
            raise InputError("two of the files to write have this name", "Give each its own.", output.name)
        paths.add(os.path.realpath(output.name))
    older = [
        Path(each.name) for each in outputs if os.path.lexists(each.name) and os.path.realpath(each.name) not in paths
    ]
    stale = [path for path in older if _is_replaceable(path, [*read_from, *keep])]
    warnings = [f"{path}: this older file was left as it is, and may not fit" for path in older if path not in stale]
    with ExitStack() as cleanup:
        made: dict[Path, Path] = {}
        for output in wanted:
            warnings += _make(output, made, cleanup)
        warnings += _put_in_place(made, stale, keep, cleanup)
    for warning in warnings:
        log.warning("%s", warning)
    return [output.name for output in wanted]
