"""`whichone convert`."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from whichone.cli.reading import Columns, Encoding, Format, Keys, KeyStyle
from whichone.core.banks import keyed
from whichone.core.schema import InputError, Passage
from whichone.formats.containers import contents_of
from whichone.formats.family import OutputFormat
from whichone.formats.reading import read_with_summary
from whichone.formats.summary import counted, log, some
from whichone.printing import changes as change_list
from whichone.printing.handout import Handout, files, outputs, own_document
from whichone.printing.numbering import blocks_around
from whichone.printing.output_formats import OUTPUT_FORMATS, format_to_write
from whichone.printing.own_document import CannotEdit
from whichone.printing.saving import save
from whichone.printing.writers import WRITERS

_NAMES = ", ".join(format.name for format in OUTPUT_FORMATS)
_SUFFIXES = ", ".join(dict.fromkeys(suffix for format in OUTPUT_FORMATS for suffix in format.suffixes[:1]))


def _option(flag: str, metavar: str, help: str) -> Any:
    return typer.Option(flag, metavar=metavar or None, help=help, rich_help_panel="Writing the exam")


Source = Annotated[
    str, typer.Argument(metavar="IN", help="A file, a folder, a part of an archive (RACE.tar.gz:test), or -.")
]
Target = Annotated[str, typer.Argument(metavar="OUT", help=f"A file ending in one of {_SUFFIXES}; - prints the bank.")]
To = Annotated[str | None, _option("--to", "NAME", f"OUT's format, if its suffix does not say: {_NAMES}.")]
Title = Annotated[str | None, _option("--title", "TEXT", "The title of a printed exam, in place of IN's own.")]
Instructions = Annotated[str, _option("--instructions", "TEXT", "What a printed exam tells the students to do.")]
Paper = Annotated[str | None, _option("--paper", "SIZE", "Lay the exam out afresh on a4 (the default) or letter.")]
Versions = Annotated[int | None, _option("--versions", "N", "Write N shuffled versions: OUT-v1, OUT-v2 and so on.")]
Seed = Annotated[int | None, _option("--seed", "S", "The same seed gives the same versions. The default is 0.")]
Audit = Annotated[
    Path | None, _option("--audit", "FILE", "An audit's .jsonl report, whose supporting sentences go in the key.")
]
Changes = Annotated[
    Path | None, _option("--changes", "FILE", "List here what --keys changed, or how IN differs from --original.")
]
Original = Annotated[
    str | None, _option("--original", "BANK", "The bank before it was edited. A Word file gets IN's edits.")
]
Fresh = Annotated[bool, _option("--fresh", "", "Lay a Word exam out afresh, and not as your own Word file.")]
WithAnswers = Annotated[
    bool, _option("--with-answers", "", "Write your own Word file corrected, with its answers in it.")
]


def _check_flags(
    target: str, written: OutputFormat, versions: int | None, seed: int | None, audit: Path | None
) -> None:
    if seed is not None and versions is None:
        raise InputError("--seed alone shuffles nothing", "Add --versions N; --versions 1 gives one shuffled copy.")
    if target == "-" and (versions or audit):
        raise InputError("--versions and --audit write several files", "Give OUT a name in place of -.")
    if audit and written.name not in WRITERS:
        raise InputError("--audit is for the key of a printed exam", "Write a .docx, .pdf, .html, .md or .txt file.")


def _check_changes(changes: Path | None, keys: Path | None, original: str | None) -> None:
    if changes and not (keys or original):
        raise InputError("--changes has nothing to compare", "Add --keys FILE, or --original BANK.")
    if changes:
        change_list.writer_for(str(changes))


def _print(bank: Sequence[Passage], written: OutputFormat, handout: Handout) -> None:
    """Of an exam, only the student's copy is printed."""
    file = next(files(bank, "stdout", handout, format=written.name))
    typer.echo(file.content, nl=False)
    for warning in file.warnings:
        log.warning("%s", warning)
    if written.name in WRITERS and keyed(bank):
        log.warning("stdout: the key is left out. Give OUT a name to have it written beside the exam")


def convert(
    source: Source,
    target: Target,
    keys: Keys = None,
    format: Format = None,
    encoding: Encoding = None,
    columns: Columns = None,
    key_style: KeyStyle = None,
    to: To = None,
    title: Title = None,
    paper: Paper = None,
    versions: Versions = None,
    seed: Seed = None,
    audit: Audit = None,
    changes: Changes = None,
    original: Original = None,
    instructions: Instructions = "",
    fresh: Fresh = False,
    with_answers: WithAnswers = False,
) -> None:
    """Read a question bank in any format, say what was read, and write it in another.

    Word, PDF, HTML, Markdown and plain text are laid out as an exam, with the key in NAME.key.EXT beside it.
    From Word to Word, the exam is a copy of your own document without its answers.
    """
    written = format_to_write(target, to or ("jsonl" if target == "-" else None))
    handout = Handout(title, paper or "a4", versions, seed or 0, instructions=instructions)
    inputs = [source, keys, audit, original]
    _check_flags(target, written, versions, seed, audit)
    _check_changes(changes, keys, original)
    piped = contents_of(sys.stdin.buffer)[1] if source == "-" and keys else None  # It is read twice.
    name = source if piped is None else "stdin"
    read = partial(
        read_with_summary, name, content=piped, format=format, encoding=encoding, columns=columns, key_style=key_style
    )
    bank, summary = read(keys=keys)
    summary.log()
    if title is None and not Path(source).is_dir():
        handout = replace(handout, title=summary.title)
    if audit:
        handout = handout.with_evidence(bank, audit)
        log.info("Read %s: sentences for %s of %s", audit, len(handout.evidence), counted(summary.with_keys, "key"))
    # The flags that say how IN is read need not fit the original.
    before, as_read = read_with_summary(original) if original else (bank, summary)
    if keys and not original:
        with suppress(InputError):  # The key file may be what made the file's own keys readable.
            before, as_read = read()
    fresh = fresh or paper is not None
    own = own_document(source, original) if written.name == "docx" and not fresh else None
    if with_answers and (versions or not own):
        raise InputError(
            "--with-answers gives your own Word file back",
            "Convert Word to Word, without --fresh, --paper or --versions.",
        )
    if written.name == "docx" and not (own or fresh) and source.lower().endswith(".docx"):
        log.warning(
            "%s: has another file merged into it, so it is laid out afresh. Saving it in Word mends that", source
        )
    handout = replace(handout, before=() if own else before, source=own, with_answers=with_answers)
    beside = []
    if changes:
        titles = (as_read.title, handout.title or as_read.title)
        listed = change_list.compare(before, bank, title=titles, instructions=("", instructions))
        beside.append(change_list.changes_output(listed, str(changes), handout.title, handout.paper))
    try:
        if target == "-":
            _print(bank, written, handout)
        planned = [] if target == "-" else outputs(bank, target, written, handout)
        names = save([*planned, *beside], inputs)
    except CannotEdit as error:
        raise InputError(error.cause, "Mend that in Word, or add --fresh for a new layout.", error.place) from error
    if written.name in WRITERS and any(block.kind == "other question" for block in blocks_around(bank)):
        log.info("Questions that are not multiple-choice are printed too, and have no place in the key")
    if names:
        log.info("Wrote %s", some(names))
