"""Writing files so that a crash never leaves half of one, and where caches live."""

from __future__ import annotations

import os
import sys
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from whichone.core.schema import InputError

TEMPORARY = ".whichone-*.tmp"  # A file that is being written.


def cache_dir() -> Path:
    """The folder for what can be rebuilt: `WHICHONE_CACHE`, else `whichone` in the user's cache folder."""
    if chosen := os.environ.get("WHICHONE_CACHE"):
        return Path(chosen).expanduser()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "whichone"


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn the system's refusal to write `path` into an `InputError`."""
    try:
        yield
    except OSError as error:
        remedy = "Choose a place that you can write to and that has room."
        if isinstance(error, PermissionError) and os.path.lexists(
            path
        ):  # Windows locks a file that a program has open.
            remedy = "If it is open in Word or another program, close it there and try again. Or choose another name."
        raise InputError(f"cannot be written ({error.strerror or error})", remedy, str(path)) from error


def check_writable(path: Path) -> None:
    """Refuse now a file that could not be written later."""
    with writing(path):
        folder = next(parent for parent in path.resolve().parents if parent.exists())
        if path.is_dir() or not folder.is_dir() or not os.access(folder, os.W_OK):
            raise InputError("cannot be written", "Name a file in a folder that you can write to.", str(path))


def check_not_read(output: str | os.PathLike[str], sources: Iterable[str | os.PathLike[str] | None]) -> None:
    """Refuse to write over an input: a file, anything in a folder, the file of FILE:PART, or what is piped to "-"."""
    if not Path(output).is_file():
        return
    written = Path(output).stat()
    for source in filter(None, sources):
        if any(os.path.samestat(written, read) for read in _files_behind(os.fspath(source))):
            cause = "is part of the input, and would be replaced"
            raise InputError(cause, "Give the output another name or folder.", os.fspath(output))


def _files_behind(source: str) -> Iterator[os.stat_result]:
    with suppress(OSError, ValueError):  # What cannot be read is reported by whoever tries to read it.
        if source == "-":
            yield os.fstat(sys.stdin.fileno())
            return
        names = [source, *(source[:place] for place, mark in enumerate(source) if mark == ":")]
        if path := next(filter(Path.exists, (Path(name).expanduser() for name in names)), None):
            yield from (file.stat() for file in (path.rglob("*") if path.is_dir() else [path]) if file.is_file())


@contextmanager
def temporary_beside(path: Path) -> Iterator[Path]:
    """Yield an unused name in the folder of `path`. Whatever has that name afterwards is deleted."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary = path.with_name(TEMPORARY.replace("*", uuid.uuid4().hex))
    try:
        yield temporary
    finally:
        temporary.unlink(missing_ok=True)


@contextmanager
def atomic(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a temporary path that replaces `path` once the block has written it without an error."""
    with writing(Path(path)):
        if Path(path).is_dir():
            raise InputError("is a folder", "Name a file to write.", str(path))
        if Path(path).exists() and not Path(path).is_file():  # A device or a pipe is written to, never replaced.
            yield Path(path)
            return
        target = Path(path).resolve()  # Through a symbolic link, not over it.
        with temporary_beside(target) as temporary:
            yield temporary
            with temporary.open("rb+") as file:
                os.fsync(file.fileno())
            if target.exists():
                temporary.chmod(target.stat().st_mode)
            temporary.replace(target)


def write_text(path: str | os.PathLike[str], text: str) -> None:
    """Write UTF-8 text atomically."""
    with atomic(path) as temporary:
        temporary.write_text(text, encoding="utf-8", newline="")
