"""All the files that come of writing a bank: the exam, its key, and the versions of both."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import BinaryIO

from whichone.core.banks import as_bank
from whichone.core.question_order import freedom
from whichone.core.schema import InputError, Passage
from whichone.formats.family import OutputFormat
from whichone.formats.omissions import Omissions
from whichone.formats.printed.blocks import KEY_SUBTITLE
from whichone.formats.summary import log
from whichone.formats.writing import write_stream
from whichone.printing import layout
from whichone.printing.document import PAPERS, Cover
from whichone.printing.numbering import known_numbers, printed_numbers, questions_of
from whichone.printing.output_formats import format_to_write
from whichone.printing.saving import File, Output, save
from whichone.printing.versions import MOST_VERSIONS, Version, versions
from whichone.printing.writers import WRITERS, Writer


@dataclass(frozen=True)
class Handout:
    """How a bank is handed out. With no `versions` it keeps its order.

    The key prints `evidence`, which is the sentence that supports a key, and any `notes`. Both name a question by its
    0-based place in the bank.
    """

    title: str | None = None
    paper: str = "a4"
    versions: int | None = None
    seed: int = 0
    evidence: Mapping[int, str] = field(default_factory=dict)
    notes: Mapping[int, str] = field(default_factory=dict)
    instructions: str = ""  # For the student's copy, in place of the standard line.

    def __post_init__(self) -> None:
        if not isinstance(self.title, str | None):
            raise InputError("the title is not text", "Give a string.")
        if not isinstance(self.instructions, str):
            raise InputError("the instructions are not text", "Give a string.")
        if self.paper not in PAPERS:
            raise InputError(f"there is no paper size {self.paper!r}", f"Choose from {', '.join(PAPERS)}.")
        if self.versions is not None and not (isinstance(self.versions, int) and 1 <= self.versions <= MOST_VERSIONS):
            raise InputError(f"cannot make {self.versions!r} versions", f"Ask for 1 to {MOST_VERSIONS}.")

    def with_evidence(self, bank: Sequence[Passage], audit: Iterable[object] | str | os.PathLike[str]) -> Handout:
        from whichone.printing.evidence import supporting_sentences  # It imports pydantic, which is slow.

        if not (sentences := supporting_sentences(bank, audit)):
            log.warning("No sentence in the audit supports a key. Is it an audit of this bank, made with a model?")
        return replace(self, evidence=sentences)


def _named(name: str, format: OutputFormat, addition: str) -> str:
    """The name with something added before its suffix, which may be a double one such as ".gift.txt"."""
    length = max((len(each) for each in format.suffixes if name.lower().endswith(each)), default=len(Path(name).suffix))
    return name[: len(name) - length] + addition + name[len(name) - length :]


def _key_notes(bank: Sequence[Passage], version: Version, handout: Handout) -> dict[int, list[str]]:
    questions, numbers = questions_of(bank), known_numbers(bank)
    notes: dict[int, list[str]] = {}
    for index, origin in enumerate(version.origins):
        key, sentence = questions[origin].key, handout.evidence.get(origin)
        lines = [
            sentence and key and f"Supporting sentence: “{sentence.strip()}”",
            handout.notes.get(origin),
            version.number and f"In the original: question {numbers[origin]}" + f", option {key}" * bool(key),
        ]
        notes[index] = [line for line in lines if isinstance(line, str) and line]
    return notes


def _write_exam(version: Version, format: OutputFormat, name: str, handout: Handout, stream: BinaryIO) -> list[str]:
    if format.name in WRITERS:
        subtitle = f"Version {version.number}" * bool(version.number)
        cover = Cover(handout.title, subtitle, handout.paper, handout.instructions)
        format = replace(format, write=partial(WRITERS[format.name].write_exam, cover=cover))
    omissions = write_stream(version.bank, stream, format, name)
    if version.same_as:
        omissions.warn(f"is the same as version {version.same_as}, because the bank has too few orders")
    return omissions.notices()


def _write_key(
    bank: Sequence[Passage], version: Version, kind: Writer, name: str, handout: Handout, stream: BinaryIO
) -> list[str]:
    subtitle = KEY_SUBTITLE + f" to version {version.number} (shuffle number {handout.seed})" * bool(version.number)
    blocks, omissions = layout.key(version.bank, _key_notes(bank, version, handout)), Omissions(name)
    kind.write(Cover(handout.title, subtitle, handout.paper).above(blocks), stream, omissions)
    return omissions.notices()


def outputs(bank: Iterable[Passage], name: str, format: OutputFormat, handout: Handout) -> Iterator[Output]:
    """Each version's exam, followed by its key if the exam is for printing."""
    passages = as_bank(bank)
    questions = questions_of(passages)
    has_keys = bool(handout.notes) or any(question.key or question.key_as_written for question in questions)
    as_it_is = [Version(0, passages, range(len(questions)))]
    free = freedom(passages, printed_numbers(passages), handout.instructions) if handout.versions else None
    for version in versions(passages, handout.versions, handout.seed, free) if handout.versions else as_it_is:
        exam_name = _named(name, format, f"-v{version.number}" * bool(version.number))
        yield Output(exam_name, partial(_write_exam, version, format, exam_name, handout))
        if kind := WRITERS.get(format.name):
            key_name = _named(exam_name, format, ".key")
            write_key = partial(_write_key, passages, version, kind, key_name, handout)
            yield Output(key_name, write_key if has_keys else None, is_key=True)
    for number in range(handout.versions + 1, MOST_VERSIONS + 1) if handout.versions else ():
        yield Output(exam_name := _named(name, format, f"-v{number}"), None)
        yield Output(_named(exam_name, format, ".key"), None, is_key=True)


def files(bank: Iterable[Passage], name: str, handout: Handout, *, format: str | None = None) -> Iterator[File]:
    """The files in memory, one at a time."""
    planned = outputs(bank, name, format_to_write(name, format), handout)
    return (output.in_memory() for output in planned if output.write)


def write(
    bank: Iterable[Passage],
    path: str | os.PathLike[str],
    *,
    format: str | None = None,
    title: str | None = None,
    instructions: str = "",
    paper: str = "a4",
    versions: int | None = None,
    seed: int = 0,
    audit: Iterable[object] | str | os.PathLike[str] | None = None,
) -> None:
    """Write a bank in the format that the path's suffix stands for, unless `format` names one.

    Word, PDF, HTML, Markdown and plain text are laid out as an exam, under `title` and `instructions`, on "a4" or
    "letter" `paper`. Their keys go to NAME.key.EXT, with supporting sentences from `audit`: the findings of one, or
    its .jsonl report.

    `versions` writes that many shuffled copies, in any format, as NAME-v1.EXT and so on; a `seed` always gives the
    same ones. The logger "whichone.formats" gets a WARNING for each kind of thing that the format has no place for.
    """
    written, handout = format_to_write(path, format), Handout(title, paper, versions, seed, instructions=instructions)
    passages = as_bank(bank)
    if audit is not None:
        handout = handout.with_evidence(passages, audit)
    report = audit if isinstance(audit, str | os.PathLike) else None
    save(list(outputs(passages, os.fspath(path), written, handout)), [report])
