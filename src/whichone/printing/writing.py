"""`whichone.write`."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from whichone.core.banks import as_bank
from whichone.core.remarks import REMARKS
from whichone.core.schema import InputError, Passage
from whichone.formats.reading import read_with_summary
from whichone.formats.summary import ReadBank
from whichone.printing.handout import Handout, outputs, own_document
from whichone.printing.numbering import has_layout, questions_of
from whichone.printing.output_formats import format_to_write
from whichone.printing.own_document import CannotEdit
from whichone.printing.saving import StrPath, save
from whichone.printing.writers import WRITERS


def _as_it_was(bank: Sequence[Passage], name: str) -> Sequence[Passage]:
    """The bank in the file behind this one. It is empty if the file no longer holds these questions."""
    with suppress(InputError):
        before = read_with_summary(name)[0]
        ids = {question.stable_id for question in questions_of(before)}
        return before if all(each.stable_id in ids for each in questions_of(bank) if each.source) else ()
    return ()


def write(
    bank: Iterable[Passage],
    path: StrPath,
    *,
    format: str | None = None,
    title: str | None = None,
    instructions: str = "",
    paper: str | None = None,
    versions: int | None = None,
    seed: int = 0,
    audit: Iterable[object] | StrPath | None = None,
    original: StrPath | None = None,
    fresh: bool = False,
    with_answers: bool = False,
) -> None:
    """Write a bank in the format that the path's suffix stands for, unless `format` names one.

    Word, PDF, HTML, Markdown and plain text are laid out as an exam, under `title` and `instructions`, on "a4" or
    "letter" `paper`. Their keys go to NAME.key.EXT, with supporting sentences from `audit`: the findings of one, or
    its .jsonl report.

    The list that `read` gave for a Word file goes back to Word as a copy of that file, with any edits and without its
    answers, unless it is `with_answers`. For any other list, `original` names the file that it was before its edits.
    `fresh`, or a `paper`, lays the exam out anew.

    `versions` writes that many shuffled copies, in any format, as NAME-v1.EXT and so on; a `seed` always gives the
    same ones. The logger "whichone.formats" gets a WARNING for each kind of thing that the format has no place for.
    An older file that whichone did not write is kept, as "NAME (earlier).EXT".
    """
    written, passages = format_to_write(path, format), as_bank(bank)
    handout = Handout(title, paper or "a4", versions, seed, instructions=instructions, with_answers=with_answers)
    name = bank.summary.name if isinstance(bank, ReadBank) and written.name in WRITERS else ""
    behind = name if os.path.isfile(name) else None  # noqa: PTH113
    own = own_document(original or behind) if written.name == "docx" and not (fresh or paper) else None
    if original:
        handout = replace(handout, before=read_with_summary(original)[0], source=own)
    elif behind and (
        own or has_layout(passages) or any(name in each.extra for each in questions_of(passages) for name in REMARKS)
    ):
        handout = replace(handout, before=(before := _as_it_was(passages, behind)), source=own if before else None)
    if audit is not None:
        handout = handout.with_evidence(passages, audit)
    report = audit if isinstance(audit, str | os.PathLike) else None
    try:
        save(list(outputs(passages, os.fspath(path), written, handout)), [report], keep=[original, behind])
    except CannotEdit as error:
        raise InputError(error.cause, "Mend that in Word, or pass fresh=True for a new layout.", error.place) from error
