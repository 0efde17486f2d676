"""Every family's formats in one table, and how a file's format is told."""

from __future__ import annotations

from whichone.core.schema import InputError
from whichone.formats import containers
from whichone.formats.datasets.catalogue import DATASETS
from whichone.formats.exams.catalogue import EXAMS
from whichone.formats.family import InputFormat
from whichone.formats.platforms.catalogue import PLATFORMS
from whichone.formats.printed import reading_back
from whichone.formats.records.catalogue import RECORDS
from whichone.formats.source import Source
from whichone.formats.tables.catalogue import TABLES

_FAMILIES = (RECORDS, TABLES, EXAMS, PLATFORMS, DATASETS)
INPUT_FORMATS = tuple(format for family in _FAMILIES for format in family.inputs)
FOLDER_FORMATS = tuple(format for family in _FAMILIES for format in family.folders)
OUTPUT_FORMATS = tuple(format for family in _FAMILIES for format in family.outputs)
SUFFIXES = {suffix for format in INPUT_FORMATS for suffix in format.suffixes}
_SIGNS = sorted(
    ((rank, sign, format) for format in INPUT_FORMATS for rank, sign in format.signs.items()), key=lambda row: row[0]
)


def named(name: str) -> InputFormat:
    """The format with this name, or with this suffix ("md", "txt")."""
    for format in sorted(INPUT_FORMATS, key=lambda format: format.name != name.lower()):
        if format.name == name.lower() or f".{name.lower()}" in format.suffixes:
            return format
    names = ", ".join(format.name for format in INPUT_FORMATS)
    raise InputError(f"there is no format {name!r}", f"Choose from {names}.")


def _refuse_unread_kinds(source: Source) -> None:
    if source.data.startswith(containers.OLE):
        cause = "is an old Word file (.doc), or an Office file locked with a password"
    elif source.data.startswith(b"{\\rtf"):
        cause = "is in Rich Text Format, which is not read"
    elif source.data.startswith((b"PK\3\4", b"PK\5\6")):
        cause = "is a kind of document or archive that is not read here"
    else:
        return
    raise InputError(cause, "Open it, and save it without a password as docx, xlsx or plain text.", source.name)


def detect(source: Source) -> InputFormat:
    """The format that the content shows. The name decides only which error a file with no questions gets."""
    if name := reading_back.format_of(source):
        return named(name)
    for format in INPUT_FORMATS:
        if format.signature and format.signature(source):
            return format
    _refuse_unread_kinds(source)
    for _, sign, format in _SIGNS:
        if sign(source):
            return format
    if source.settings.columns:
        return named("csv")
    suffix = source.path.suffix.lower()
    return next((format for format in INPUT_FORMATS if format.is_text and suffix in format.suffixes), named("text"))


def is_companion(file_name: str) -> bool:
    """Whether a folder's file only goes with a bank, by its name."""
    return any(format.companions and format.companions.fullmatch(file_name) for format in INPUT_FORMATS)


def key_lines(source: Source) -> list[str]:
    """The lines of a file that lists keys."""
    format = detect(source)
    return format.key_lines(source) if format.key_lines else source.text.split("\n")
