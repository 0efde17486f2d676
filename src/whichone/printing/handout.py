"""All the files that come of writing a bank: the exam, its key, and the versions of both."""

from __future__ import annotations

import os
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from whichone.core.banks import as_bank
from whichone.core.question_order import Freedom, freedom
from whichone.core.remarks import with_earlier_key_noted
from whichone.core.schema import InputError, Passage
from whichone.formats.containers import zip_file, zip_names
from whichone.formats.family import OutputFormat
from whichone.formats.omissions import Omissions
from whichone.formats.printed.blocks import KEY_SUBTITLE
from whichone.formats.source import Source
from whichone.formats.summary import log
from whichone.formats.writing import write_stream
from whichone.printing import layout
from whichone.printing.anchoring import anchored
from whichone.printing.document import PAPERS, Cover
from whichone.printing.giveaways import check_questions, unread_keys, without_giveaways
from whichone.printing.matching import key_moved, matched
from whichone.printing.mixing import has_one_key, mixed
from whichone.printing.numbering import known_numbers, printed_numbers, questions_of, renumbered, with_questions
from whichone.printing.output_formats import format_to_write
from whichone.printing.saving import File, Output, StrPath
from whichone.printing.versions import MOST_VERSIONS, Version, versions
from whichone.printing.writers import WRITERS

if TYPE_CHECKING:
    from whichone.printing.own_document.copies import Copy, Original


@dataclass(frozen=True)
class Handout:
    """How a bank is handed out. With no `versions` it keeps its order.

    The key prints `evidence`, which is the sentence that supports a key, and any `notes`. Both name a question by its
    0-based place in the bank.

    `before` is the bank as it was read, before any edits. `source` is the name and content of the file that it was read
    from. If that is a Word file and one is asked for, a copy of it is edited, and `with_answers` keeps its answers in.
    `explained` has the places of the questions whose explanations still hold, though their keys were changed.
    """

    title: str | None = None
    paper: str = "a4"
    versions: int | None = None
    seed: int = 0
    evidence: Mapping[int, str] = field(default_factory=dict)
    notes: Mapping[int, str] = field(default_factory=dict)
    instructions: str = ""  # For the student's copy, in place of the standard line.
    before: Sequence[Passage] = ()
    source: tuple[str, bytes] | None = None
    with_answers: bool = False
    explained: Collection[int] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.title, str | None):
            raise InputError("the title is not text", "Give a string.")
        if not isinstance(self.instructions, str):
            raise InputError("the instructions are not text", "Give a string.")
        if self.paper not in PAPERS:
            raise InputError(f"there is no paper size {self.paper!r}", f"Choose from {', '.join(PAPERS)}.")
        if self.versions is not None and not (isinstance(self.versions, int) and 1 <= self.versions <= MOST_VERSIONS):
            raise InputError(f"cannot make {self.versions!r} versions", f"Ask for 1 to {MOST_VERSIONS}.")
        if self.with_answers and self.versions:
            raise InputError(
                "shuffled versions are for students, and have no answers in them", "Ask for one or the other."
            )

    def with_evidence(self, bank: Sequence[Passage], audit: Iterable[object] | str | os.PathLike[str]) -> Handout:
        from whichone.printing.evidence import supporting_sentences  # It imports pydantic, which is slow.

        if not (sentences := supporting_sentences(bank, audit)):
            log.warning("No sentence in the audit supports a key. Is it an audit of this bank, made with a model?")
        return replace(self, evidence=sentences)


def _named(name: str, format: OutputFormat, addition: str) -> str:
    """The name with something added before its suffix, which may be a double one such as ".gift.txt"."""
    length = max((len(each) for each in format.suffixes if name.lower().endswith(each)), default=len(Path(name).suffix))
    return name[: len(name) - length] + addition + name[len(name) - length :]


def can_edit(name: str, content: bytes) -> bool:
    """Whether a file is a Word document that can be edited in place. One with another file merged into it cannot."""
    source = Source(name, content)
    return "word/document.xml" in zip_names(source) and b":altChunk " not in zip_file(source, "word/document.xml")


def own_document(*paths: StrPath | None) -> tuple[str, bytes] | None:
    """The name and content of the first of these that is a Word file that can be edited."""
    for path in (Path(each).expanduser() for each in paths if each and each != "-"):
        if os.path.isfile(path) and zipfile.is_zipfile(path) and can_edit(str(path), content := path.read_bytes()):  # noqa: PTH113
            return str(path), content
    return None


def _with_earlier_keys_noted(bank: Sequence[Passage], handout: Handout) -> list[Passage]:
    """An explanation that stayed the same while its key changed says which answer it was written for."""
    were, are = questions_of(handout.before), questions_of(bank)
    for index, was in matched(were, are).items() if were else ():
        old, new = were[was], are[index]
        if old.key_index is None or not old.extra or index in handout.explained:
            continue
        right, now = old.options[old.key_index], None if new.key_index is None else new.options[new.key_index]
        if right != now and key_moved(old, new):
            same = {name: text for name, text in new.extra.items() if old.extra.get(name) == text}
            are[index] = replace(new, extra={**new.extra, **with_earlier_key_noted(same, right, now)})
    return with_questions(bank, are)


class _Printing:
    """A bank on its way to paper: numbered, and mixed if its keys would give themselves away."""

    def __init__(
        self, bank: Sequence[Passage], format: OutputFormat, handout: Handout, original: Original | None
    ) -> None:
        self.given, self.format, self.handout, self.original = bank, format, handout, original
        self.copies: dict[int, Copy] = {}
        bank = anchored(bank, handout.before)
        bank, self.is_mixed = (bank, False) if original else mixed(bank)
        self.bank, self.warnings = renumbered(bank, handout.before, is_paper=bool(original))
        if not original:
            check_questions(self.bank)
            self.bank, warnings = without_giveaways(self.bank)
            self.warnings += warnings
        self.warnings += [] if handout.with_answers else unread_keys(bank)
        if handout.source and format.name == "docx" and not original:
            self.warnings.append("your own document cannot be made into a student's copy, so this is a fresh layout")
        if self.is_mixed:
            self.warnings.append("nearly every key was the same letter, so the options are mixed: use the printed key")
        elif not handout.versions and has_one_key(questions_of(bank)):
            self.warnings.append("nearly every key is the same letter; a shuffled version would hide that")

    def freedom(self) -> Freedom:
        if self.original:
            return Freedom(False, [False] * len(self.bank))
        return freedom(self.bank, printed_numbers(self.bank), self.handout.instructions)

    def _copy(self, original: Original, version: Version) -> Copy:
        """A version's key needs its copy too, so the last is kept."""
        if version.number not in self.copies:
            make = original.with_answers if self.handout.with_answers else original.for_students
            lines = [version.name, *self.handout.instructions.splitlines()]
            self.copies = {version.number: make(version.bank, self.handout.title, lines)}
        return self.copies[version.number]

    def write_exam(self, version: Version, name: str, stream: BinaryIO) -> list[str]:
        handout, omissions = self.handout, Omissions(name, warnings=[*self.warnings, *version.warnings])
        if self.original:
            copy = self._copy(self.original, version)
            stream.write(copy.content)
            omissions.warnings += copy.warnings
        else:
            omissions.add_for_bank(self.given, self.format.restores, self.format.lacks)
            cover = Cover(handout.title, version.name, handout.paper, handout.instructions)
            WRITERS[self.format.name].write_exam(version.bank, stream, omissions, cover)
        return omissions.notices()

    def _key_notes(self, version: Version) -> Iterator[list[str]]:
        questions, numbers, is_moved = (
            questions_of(self.given),
            known_numbers(self.given),
            version.number or self.is_mixed,
        )
        for origin in version.origins:
            key, sentence = questions[origin].key, self.handout.evidence.get(origin)
            lines = [
                sentence and key and f"Supporting sentence: “{sentence.strip()}”",
                self.handout.notes.get(origin),
                is_moved and f"In the original: question {numbers[origin]}" + f", option {key}" * bool(key),
            ]
            yield [line for line in lines if isinstance(line, str) and line]

    def write_key(self, version: Version, name: str, stream: BinaryIO) -> list[str]:
        handout, omissions = self.handout, Omissions(name)
        subtitle = KEY_SUBTITLE + f" to version {version.number} (shuffle number {handout.seed})" * bool(version.number)
        own = layout.own_title(self.bank)
        cover = Cover(handout.title or (own.text if own else None), subtitle, handout.paper)
        bank, notes = version.bank, list(self._key_notes(version))
        if self.original:
            _, _, labels, signs = self._copy(self.original, version)
            notes = [
                [f"On the paper, this option is {sign}"] * bool(sign) + rest
                for sign, rest in zip(signs, notes, strict=True)
            ]
            bank = with_questions(
                bank, (replace(each, label=it) for each, it in zip(questions_of(bank), labels, strict=True))
            )
        document = cover.above(layout.key(bank, notes))
        WRITERS[self.format.name].write(document, stream, omissions)
        return omissions.notices()


def _write_data(version: Version, format: OutputFormat, name: str, title: str, stream: BinaryIO) -> list[str]:
    omissions = write_stream(version.bank, stream, format, name, title)
    omissions.warnings += version.warnings
    return omissions.notices()


def outputs(bank: Iterable[Passage], name: str, format: OutputFormat, handout: Handout) -> Iterator[Output]:
    """Each version's exam, followed by its key if the exam is for printing."""
    original = None
    if handout.source and format.name == "docx" and can_edit(*handout.source):
        from whichone.printing.own_document.copies import Original

        original = Original(*handout.source, handout.before)
        handout = replace(handout, before=original.bank)
        original = None if original.lists_the_key_apart() and not handout.with_answers else original
    elif handout.with_answers:
        raise InputError("only your own Word document can be given back with its answers in it")
    passages = _with_earlier_keys_noted(as_bank(bank), handout)
    questions = questions_of(passages)
    has_keys = bool(handout.notes) or any(question.key or question.key_as_written for question in questions)
    printing = _Printing(passages, format, handout, original) if format.name in WRITERS else None
    passages = printing.bank if printing else passages
    made: Iterable[Version] = [Version(0, passages, range(len(questions)))]
    if handout.versions:
        made = versions(
            passages,
            handout.versions,
            handout.seed,
            printing.freedom() if printing else None,
            original.fixed(passages) if original else (),
        )
    for version in made:
        exam_name = _named(name, format, f"-v{version.number}" * bool(version.number))
        if not printing:
            yield Output(exam_name, partial(_write_data, version, format, exam_name, handout.title or ""))
            continue
        yield Output(exam_name, partial(printing.write_exam, version, exam_name))
        key_name = _named(exam_name, format, ".key")
        write_key = partial(printing.write_key, version, key_name)
        yield Output(key_name, write_key if has_keys and not handout.with_answers else None, is_key=True)
    for number in range(handout.versions + 1, MOST_VERSIONS + 1) if handout.versions else ():
        yield Output(exam_name := _named(name, format, f"-v{number}"), None)
        yield Output(_named(exam_name, format, ".key"), None, is_key=True)


def files(bank: Iterable[Passage], name: str, handout: Handout, *, format: str | None = None) -> Iterator[File]:
    """The files in memory, one at a time."""
    planned = outputs(bank, name, format_to_write(name, format), handout)
    return (output.in_memory() for output in planned if output.write)
