"""The sentences that support a bank's keys, from the findings of an audit."""

from __future__ import annotations

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from pydantic import BaseModel, TypeAdapter, ValidationError

from whichone.core.schema import InputError, Passage

_REMEDY = "Give the file that whichone audit BANK -o REPORT.jsonl writes."


class _Sentence(BaseModel):
    text: str


class _Finding(BaseModel):
    """The part of a finding that matters here. Older reports have no `id`."""

    check: str
    index: int | None
    id: str | None = None
    answer: str | None = None
    evidence: _Sentence | None = None


def _in_report(path: Path) -> list[_Finding]:
    try:
        lines = path.read_bytes().splitlines()
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", _REMEDY, str(path)) from error
    findings = []
    for number, line in enumerate(lines, 1):
        try:
            findings += [_Finding.model_validate_json(line)] if line.strip() else []
        except ValidationError as error:
            raise InputError("this is no finding of an audit", _REMEDY, f"{path}, line {number}") from error
    return findings


def _findings(audit: Iterable[object] | str | os.PathLike[str]) -> list[_Finding]:
    if isinstance(audit, str | os.PathLike):
        return _in_report(Path(audit))
    try:
        return TypeAdapter(list[_Finding]).validate_python(audit, from_attributes=True)
    except ValidationError as error:
        raise InputError("the audit is not a list of findings", "Give what whichone.audit returns.") from error


def supporting_sentences(bank: Sequence[Passage], audit: Iterable[object] | str | os.PathLike[str]) -> dict[int, str]:
    """The sentences by their questions' 0-based places, from an audit's findings or its .jsonl report.

    A model's evidence is for its own answer, so it is taken only where that answer is the key, and only if the
    passage still holds it.
    """
    asked = [(passage.text, question) for passage in bank for question in passage.questions]
    places = {question.stable_id: index for index, (_, question) in enumerate(asked)}
    sentences: dict[int, str] = {}
    for finding in _findings(audit):
        index = finding.index if finding.id is None else places.get(finding.id)
        if finding.evidence and index is not None and 0 <= index < len(asked):
            passage, question = asked[index]
            if question.key and finding.answer == question.key and finding.evidence.text in passage:
                sentences.setdefault(index, finding.evidence.text)
    return sentences
