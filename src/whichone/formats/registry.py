"""Every format that is read or written, but for the printed ones. `detect.py` tells which of them a file is in."""

from __future__ import annotations

from functools import partial
from typing import Any

from whichone.core.schema import InputError
from whichone.formats import bank, papers
from whichone.formats.datasets import mcscript, mctest, storycloze
from whichone.formats.family import InputFormat, OutputFormat
from whichone.formats.omissions import EMPHASIS, FURTHER_FIELDS, IDS, LEVELS, NAMES, OF_A_PAPER, UNUSABLE_KEYS
from whichone.formats.platforms import blackboard
from whichone.formats.platforms.collecting import GIFT, MOODLE, QTI
from whichone.formats.platforms.exporting import PLATFORM_FORMATS
from whichone.formats.platforms.moodle import aiken, gift_reading, gift_writing, xml_reading, xml_writing
from whichone.formats.platforms.qti import package
from whichone.formats.platforms.qti import writing as qti_writing
from whichone.formats.records import arrow, json_file, xml_records
from whichone.formats.tables import delimited, workbook

RECORDS = 'Expected records with a "question" and its "options". To name other fields: {columns}.'
_TABLE = "Expected a row for each question, with its options in columns. To name the columns: {columns}."
_PAPER = 'Expected questions such as "1. Why ...?", each followed by its options: "A. ...", "B. ...".'
_QUIZ = "Expected multiple-choice questions with one right answer."
_AIKEN_SUFFIXES = (".aiken.txt", ".aiken")  # Moodle may refuse a file that does not end in .txt.
_GIFT_SUFFIXES = (".gift.txt", ".gift")

_read_workbook = partial(workbook.read, read_as_paper=papers.read_typed_sheet)
_workbook = partial(InputFormat, expected=_TABLE, read=_read_workbook, is_text=False, key_lines=workbook.key_lines)
_read_keyed_text = partial(papers.read, "text", needs_answers=True)
_binary = partial(InputFormat, is_text=False)


def _document(name: str, kind: str, suffixes: tuple[str, ...], **details: Any) -> InputFormat:
    read, key_lines = partial(papers.read, name), partial(papers.key_lines, name)
    return InputFormat(name, f"exam paper ({kind})", suffixes, _PAPER, read, key_lines=key_lines, **details)


INPUT_FORMATS = (
    InputFormat("jsonl", "", (".jsonl", ".ndjson"), RECORDS, json_file.read),
    InputFormat("json", "", (".json",), RECORDS, json_file.read, key_lines=json_file.key_lines),
    InputFormat("xml", "", (), RECORDS, xml_records.read),
    InputFormat("csv", "", (".csv",), _TABLE, delimited.read),
    InputFormat("tsv", "", (".tsv", ".tab"), _TABLE, delimited.read),
    _workbook("xlsx", "xlsx", (".xlsx",)),
    _workbook("xls", "xls", (".xls", ".xlsm", ".xlsb")),
    _workbook("ods", "ods", (".ods",)),
    _binary("parquet", "Parquet", (".parquet",), _TABLE, arrow.read),
    _binary("arrow", "Arrow", (".arrow", ".feather"), _TABLE, arrow.read, companions=arrow.COMPANIONS),
    InputFormat("text", "exam paper (text)", (".txt", ".text"), _PAPER, partial(papers.read, "text")),
    InputFormat("markdown", "exam paper (Markdown)", (".md", ".markdown"), _PAPER, partial(papers.read, "markdown")),
    _document("html", "HTML", (".html", ".htm")),
    _document("docx", "Word", (".docx",), is_text=False, margins=papers.list_margins),
    _document("pdf", "PDF", (".pdf",), is_text=False),
    InputFormat("aiken", "Aiken", _AIKEN_SUFFIXES, _PAPER, partial(aiken.read, read_as_paper=_read_keyed_text)),
    InputFormat(GIFT, "GIFT", _GIFT_SUFFIXES, _QUIZ, gift_reading.read),
    InputFormat(MOODLE, "Moodle XML", (".xml",), _QUIZ, xml_reading.read),
    InputFormat(QTI, "QTI", (".zip", ".imscc", ".qti"), _QUIZ, package.read),
    InputFormat("blackboard", "Blackboard", (), _QUIZ, blackboard.read),
    InputFormat("mcscript", "MCScript", (), _QUIZ, mcscript.read),
    InputFormat("mctest", "MCTest", (), _QUIZ, mctest.read, key_file=mctest.key_file, companions=mctest.KEY_FILE_NAME),
    InputFormat("storycloze", "Story Cloze", (), _QUIZ, storycloze.read),
)
_NOT_IN_A_SHEET = {EMPHASIS, *OF_A_PAPER}
_NOT_IN_AIKEN = _NOT_IN_A_SHEET | {IDS, LEVELS, NAMES, UNUSABLE_KEYS, FURTHER_FIELDS}
OUTPUT_FORMATS = (
    OutputFormat("jsonl", (".jsonl", ".ndjson"), bank.write),
    OutputFormat("json", (".json",), bank.write_array),
    OutputFormat("csv", (".csv",), delimited.write_csv, lacks=_NOT_IN_A_SHEET),
    OutputFormat("tsv", (".tsv", ".tab"), delimited.write_tsv, lacks=_NOT_IN_A_SHEET),
    OutputFormat("xlsx", (".xlsx",), workbook.write, lacks=_NOT_IN_A_SHEET),
    # The three that restore the platforms' formats list for themselves what they leave out of those.
    OutputFormat(GIFT, _GIFT_SUFFIXES, gift_writing.write, PLATFORM_FORMATS, OF_A_PAPER),
    OutputFormat(MOODLE, (".xml",), xml_writing.write, PLATFORM_FORMATS, OF_A_PAPER),
    OutputFormat(QTI, (".zip",), qti_writing.write, PLATFORM_FORMATS, OF_A_PAPER),
    OutputFormat("aiken", _AIKEN_SUFFIXES, aiken.write, lacks=_NOT_IN_AIKEN),
)
SUFFIXES = {suffix for format in INPUT_FORMATS for suffix in format.suffixes}


def named(name: str) -> InputFormat:
    """The format with this name, or with this suffix ("md", "txt")."""
    for format in sorted(INPUT_FORMATS, key=lambda format: format.name != name.lower()):
        if format.name == name.lower() or f".{name.lower()}" in format.suffixes:
            return format
    names = ", ".join(format.name for format in INPUT_FORMATS)
    raise InputError(f"there is no format {name!r}", f"Choose from {names}.")


def is_companion(file_name: str) -> bool:
    """Whether a folder's file only goes with a bank, by its name."""
    return any(format.companions and format.companions.fullmatch(file_name) for format in INPUT_FORMATS)
