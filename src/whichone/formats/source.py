"""One file's bytes, and their text."""

from __future__ import annotations

import codecs
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import PurePosixPath

from whichone.core.option_names import option
from whichone.core.schema import InputError

_SAMPLE = 200_000
NEEDS_TEXT_RECOGNITION = "Run text recognition (OCR) on it first, or give the document that it was made from."


def _encoding_of(data: bytes) -> str | None:
    import chardet

    in_use = chardet.EncodingEra.MODERN_WEB | chardet.EncodingEra.LEGACY_MAC
    return chardet.detect(data, encoding_era=in_use, max_bytes=len(data) + 1, compat_names=False)["encoding"]


@dataclass(frozen=True)
class Settings:
    """The user's overrides of what would otherwise be told from the file."""

    format: str | None = None
    encoding: str | None = None
    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    key_style: str | None = None


@dataclass
class Source:
    """A file to read. `beside` fetches a file of the same folder or archive by its name, if there is one."""

    name: str
    data: bytes
    settings: Settings = field(default_factory=Settings)
    beside: Callable[[str], Source | None] = lambda name: None

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(self.name)

    @cached_property
    def encoding(self) -> str:
        """The user's choice, else chardet's."""
        encoding = self.settings.encoding or _encoding_of(self.data)
        if encoding is None:
            remedy = f"If it is text, name its encoding with {option('encoding')}; if not, save it as xlsx or docx."
            raise InputError("is not text, nor a kind of file that whichone reads", remedy, self.name)
        line = 1
        try:
            for text in codecs.iterdecode(io.BytesIO(self.data), encoding):
                line += text.count("\n")
        except UnicodeError:
            remedy = f"Name its encoding with {option('encoding')}, or save it as UTF-8."
            raise InputError(
                f"is not {encoding} text (a byte on line {line} does not fit)", remedy, self.name
            ) from None
        return encoding

    def accented_words(self) -> list[str]:
        """The first words that the encoding matters for, from which a reader can see whether it is right."""
        words = (word[0] for word in re.finditer(r"\S+", self.head) if not word[0].isascii())
        return list(islice(words, 3))

    def stream(self, newline: str | None = None) -> io.TextIOWrapper:
        """The text, without a byte-order mark, for readers that need not hold all of it."""
        stream = io.TextIOWrapper(io.BytesIO(self.data), self.encoding, newline=newline)
        if stream.read(1) != "\ufeff":
            stream.seek(0)
        return stream

    def filled_lines(self) -> Iterator[tuple[int, str]]:
        """The lines that hold anything, each with its number."""
        return ((number, line.removesuffix("\n")) for number, line in enumerate(self.stream(), 1) if line.strip())

    @cached_property
    def head(self) -> str:
        """Enough of the text to tell its format."""
        return self.stream().read(_SAMPLE)

    @property
    def text(self) -> str:
        """The whole text, with every kind of line end made a line feed."""
        return self.head if len(self.head) < _SAMPLE else self.stream().read()


@contextmanager
def opening(name: str, kind: str) -> Iterator[None]:
    """Turn whatever a library raises on a damaged file into an `InputError`."""
    try:
        yield
    except (InputError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except BaseException as error:  # A panic in a compiled library is no `Exception`.
        cause = f"cannot be opened as {kind} ({' '.join(str(error).split())[:200] or type(error).__name__})"
        remedy = "It may be damaged, cut short or locked with a password: save or download it again, unlocked."
        raise InputError(cause, remedy, name) from error
