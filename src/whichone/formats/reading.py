"""Reading a bank. Every file goes one way: bytes, text, drafts, the builder, passages."""

from __future__ import annotations

import io
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import PurePosixPath
from typing import Any

from whichone.core.option_names import option
from whichone.core.schema import InputError, Passage, Question
from whichone.formats import builder, containers, detect, registry
from whichone.formats.common import key_lists, passage_scope
from whichone.formats.common.names import COLUMNS_EXAMPLE, parse_columns
from whichone.formats.drafts import Collector
from whichone.formats.key_styles import KEY_STYLES
from whichone.formats.platforms.qti import package
from whichone.formats.printed import reading_back
from whichone.formats.records import objects
from whichone.formats.source import Settings, Source
from whichone.formats.summary import Notice, ReadBank, Summary, counted, excerpt

StrPath = str | os.PathLike[str]
Columns = str | Mapping[str, str | Iterable[str]]

_EXPECTED_FILES = "Expected files of multiple-choice questions, such as xlsx, CSV, docx or JSON."
_BLANK = re.compile(rb"[ \t\r\n\0\xef\xbb\xbf\xfe\xff]*+")  # With any byte-order mark.
_HIDDEN = re.compile(r"(^|/)(\.[^./]|~\$|__MACOSX/)")
_NOT_A_BANK = re.compile(r"(readme|licen[cs]e|copying|changelog|notice)([._ -].*)?", re.I)
_KEY_FILE = re.compile(r"(.+?)[._ -]+(?:answer[._ -]?keys?|answers|keys?)", re.I)


def read(
    path: StrPath | Any,
    *,
    keys: StrPath | None = None,
    format: str | None = None,
    encoding: str | None = None,
    columns: Columns | None = None,
    key_style: str | None = None,
) -> list[Passage]:
    """Read a question bank from a file, a folder, "-" (stdin), or an archive or its part ("RACE.tar.gz:test").

    In place of a path, give an open file, a list of dicts, a pandas or polars DataFrame, or a `datasets.Dataset`.

    `keys` names a file that lists all or some keys. The other arguments override what is told from the content:
    `format` (such as "csv"), `encoding`, `columns` (such as "question=Stem,options=3-6,key=Right") and `key_style`
    ("letter", "text", "0-based" or "1-based"). The logger "whichone.formats" gets a summary at INFO, and each
    skipped item, unusable key and changed key at WARNING. Input that cannot be read raises `InputError`.

    A question's `row` is the place, from 0, of its row or item in the table or list, and its `extra` has the further
    columns. The list that is returned remembers what was skipped, so that `audit` can report it.
    """
    bank, summary = read_with_summary(
        path, keys=keys, format=format, encoding=encoding, columns=columns, key_style=key_style
    )
    summary.log()
    return ReadBank(bank, summary)


def read_with_summary(
    path: StrPath | Any,
    *,
    content: bytes | None = None,
    keys: StrPath | None = None,
    keys_content: bytes | None = None,
    format: str | None = None,
    encoding: str | None = None,
    columns: Columns | None = None,
    key_style: str | None = None,
) -> tuple[list[Passage], Summary]:
    """As `read`, but return the summary and log nothing.

    With `content`, such as an upload, `path` is only a name. So is `keys` with `keys_content`.
    """
    settings = _settings(format, encoding, columns, key_style)
    key_file = None if keys is None else _key_file(keys, keys_content)
    if not isinstance(path, str | os.PathLike) and hasattr(path, "read"):
        path, content, decoded_as = containers.contents_of(path)
        settings = replace(settings, encoding=decoded_as or encoding)
    if isinstance(path, str | os.PathLike):
        summary = Summary("stdin" if path == "-" else os.fspath(path))
        bank = _read_files(_files(path, content), settings, key_file, summary)
    else:
        summary = Summary(objects.name_of(path))
        collector = Collector(summary.name)
        objects.read(path, settings, collector)
        bank = _finish(collector, settings, key_file, summary, registry.RECORDS)
    summary.count(bank)
    if not summary.questions:
        raise _no_questions(summary, _EXPECTED_FILES)
    return _with_unique_ids(bank), summary


def _settings(format: str | None, encoding: str | None, columns: Columns | None, key_style: str | None) -> Settings:
    if format is not None:
        registry.named(format)
    if encoding is not None:
        try:
            io.TextIOWrapper(io.BytesIO(), encoding)
        except (LookupError, ValueError):
            raise InputError(f"there is no encoding {encoding!r}", "Try utf-8, cp1252, utf-16 or gb18030.") from None
    if key_style is not None and key_style not in KEY_STYLES:
        raise InputError(f"there is no key style {key_style!r}", f"Choose from {', '.join(KEY_STYLES)}.")
    return Settings(format, encoding, parse_columns(columns), key_style)


def _files(path: StrPath, content: bytes | None) -> containers.Files:
    return containers.files_at(path) if content is None else containers.files_in(os.fspath(path), content)


def _key_file(path: StrPath, content: bytes | None) -> Source:
    files = _files(path, content)
    if not files.single:
        remedy = f"Give {option('keys')} the one file that lists the keys."
        raise InputError("holds several files", remedy, os.fspath(path))
    return files.open(files.names()[0], Settings())


def _read_files(
    files: containers.Files, settings: Settings, key_file: Source | None, summary: Summary
) -> list[Passage]:
    if files.single:
        return _read_file(files, files.names()[0], settings, key_file, summary)
    if key_file is not None:
        remedy = "Give one file, or put each file's keys beside it, as paper.key.txt for paper.txt."
        raise InputError(f"{option('keys')} goes with a single file, and this holds several", remedy, summary.name)
    names = [name for name in files.names() if not _HIDDEN.search(name)]
    if not package.is_unzipped_package(names):
        return _read_each(files, names, settings, summary)
    collector = Collector(summary.name)
    collector.note("format", "QTI")
    package.read_package(
        files.names(), lambda name: files.open(name, settings) if name in files.loaders else None, collector
    )
    return _finish(collector, settings, None, summary, _EXPECTED_FILES)


def _read_file(
    files: containers.Files, name: str, settings: Settings, key_file: Source | None, summary: Summary
) -> list[Passage]:
    source = files.open(name, settings)
    if _BLANK.fullmatch(source.data):
        raise InputError("the file is empty", "Save the questions in it, or give another file.", source.name)
    format = registry.named(source.settings.format) if source.settings.format else detect.format_of(source)
    collector = Collector(source.name)
    if format.title:
        collector.note("format", format.title)
    if format.is_text and not source.data.startswith(b"PK\3\4"):
        collector.note("encoding", source.encoding.removesuffix("-sig"))
        for word in () if source.encoding.startswith("utf") else source.accented_words():
            collector.note("accents read as", excerpt(word, 20))
    if not reading_back.read(source, collector):  # An exam that is still in our own layout needs no guessing.
        format.read(source, collector)
    if format.margins:
        format.margins(source, collector)
    if key_file is None and format.key_file:
        key_file = format.key_file(source)
    if files.single:  # Its bytes may take as much memory as the bank will.
        del source, files.loaders[name]
    return _finish(collector, settings, key_file, summary, format.expected)


def _finish(
    collector: Collector, settings: Settings, key_file: Source | None, summary: Summary, expected: str
) -> list[Passage]:
    """From one file's drafts to its passages. What there is to say about them is added to `summary`."""
    collector.row = None
    if collector.passages_by_position and any(passage.text for passage in collector.passages):
        passage_scope.regroup(collector)
    if key_file is not None and any(collector.drafts()) and not reading_back.read_key(key_file, collector):
        key_lines = detect.format_of(key_file).key_lines
        key_lists.apply_file(key_lines(key_file) if key_lines else key_file.text.split("\n"), collector, key_file.name)
    bank = builder.build(collector, settings.key_style)
    if not bank:
        raise _no_questions(collector.summary, expected)
    summary.absorb(collector.summary)
    return bank


def _key_files(names: list[str]) -> dict[str, str]:
    """For each paper that has one, the file beside it with its keys: "paper.key.txt" or "paper answers.docx"."""
    stems = {name: name.rpartition(".")[0] for name in names}
    listed = {match[1]: name for name in names if (match := _KEY_FILE.fullmatch(stems[name]))}
    return {name: listed[stems[name]] for name in names if stems[name] in listed}


def _may_be_bank(file_name: str, settings: Settings) -> bool:
    suffix = PurePosixPath(re.sub(r"\.(gz|bz2|xz)$", "", file_name)).suffix.lower()
    return not _NOT_A_BANK.fullmatch(file_name) and (suffix in registry.SUFFIXES or settings.format is not None)


def _read_each(files: containers.Files, names: list[str], settings: Settings, summary: Summary) -> list[Passage]:
    """The banks among a folder's files. One that cannot be read is reported, and the others are kept."""
    key_files = _key_files(names)
    used_as_keys = set(key_files.values())
    bank: list[Passage] = []
    for name in names:
        file_name = name.rpartition("/")[2]
        if name in used_as_keys:
            continue
        if registry.is_companion(file_name) or not _may_be_bank(file_name, settings):
            summary.note("passed over", name)
            continue
        try:
            bank += _read_with_keys_beside(files, name, key_files.get(name), settings, summary)
        except InputError as error:
            summary.skipped.append(Notice(error.place or name, str(InputError(error.cause, error.remedy))))
    return bank


def _read_with_keys_beside(
    files: containers.Files, name: str, key_name: str | None, settings: Settings, summary: Summary
) -> list[Passage]:
    if key_name is None:
        return _read_file(files, name, settings, None, summary)
    try:
        return _read_file(files, name, settings, files.open(key_name, Settings()), summary)
    except InputError as error:
        bank = _read_file(files, name, settings, None, summary)
        summary.skipped.append(Notice(key_name, f"it was not used as the keys of {name}: {error.cause}"))
        return bank


def _with_unique_ids(bank: list[Passage]) -> list[Passage]:
    """The second question with the stable id "q7" becomes "q7-2"."""
    taken = {question.stable_id for passage in bank for question in passage.questions}
    if len(taken) == sum(len(passage.questions) for passage in bank):
        return bank
    seen: Counter[str] = Counter()

    def unique(question: Question) -> Question:
        id = question.stable_id
        seen[id] += 1
        if seen[id] == 1:
            return question
        while f"{id}-{seen[id]}" in taken:
            seen[id] += 1
        return replace(question, stable_id=f"{id}-{seen[id]}")

    return [replace(passage, questions=list(map(unique, passage.questions))) for passage in bank]


def _no_questions(summary: Summary, remedy: str) -> InputError:
    seen = [f"read as {', '.join(summary.facts['format'])}"] if "format" in summary.facts else []
    seen += [
        f"{topic}: {', '.join(summary.facts[topic][:8])}"
        for topic in ("fields seen", "passed over")
        if topic in summary.facts
    ]
    if summary.skipped:
        seen.append(f"{counted(len(summary.skipped), 'item')} skipped")
        seen += map(str, summary.skipped[:3])
    cause = f"no multiple-choice questions were found ({'; '.join(seen) or 'it is empty'})"
    return InputError(cause, remedy.format(columns=option("columns", COLUMNS_EXAMPLE)), summary.name)
