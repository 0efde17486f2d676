"""The one table of formats, and how a file's format is told."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from whichone.formats import bank, json_file, mcscript, mctest, storycloze
from whichone.formats.drafts import Findings
from whichone.formats.source import Source
from whichone.schema import InputError, Passage


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    suffixes: tuple[str, ...]
    matches: Callable[[Source], bool]
    read: Callable[[Source, Findings], None]
    write: Callable[[Sequence[Passage], Path], None] | None = None
    is_text: bool = True


FORMATS = (
    Format("jsonl", "", (".jsonl", ".ndjson"), json_file.matches, json_file.read, bank.write),
    Format("json", "", (".json",), json_file.matches, json_file.read, bank.write_array),
    Format("mcscript", "MCScript", (".xml",), mcscript.matches, mcscript.read),
    Format("mctest", "MCTest", (".tsv", ".txt"), mctest.matches, mctest.read),
    Format("storycloze", "Story Cloze", (".csv",), storycloze.matches, storycloze.read),
)
SUFFIXES = {suffix for format in FORMATS for suffix in format.suffixes}


def named(name: str) -> Format:
    for format in FORMATS:
        if format.name == name.lower():
            return format
    raise InputError(f"there is no format {name!r}", f"Choose from {', '.join(format.name for format in FORMATS)}.")


def detect(source: Source) -> Format:
    for format in FORMATS:
        if format.matches(source):
            return format
    raise InputError("is in no format that whichone reads", "Save it as JSON Lines.", source.name)


def key_lines(source: Source) -> list[str]:
    return source.text.split("\n")
