"""What the model made of each wording of a question, and which questions still wait for it."""

from __future__ import annotations

import functools
import hashlib
import time
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import whichone
from whichone.analysis.audit import Checked
from whichone.analysis.audit.finding import Finding
from whichone.readers.reader import Reader
from whichone.report.terminal import runner_up
from whichone.web.exams.exam_file import ExamFile
from whichone.web.exams.records import ExamState, digest

_DECIDING = ("analysis", "readers", "backends", "core")  # The packages whose code has a say in a verdict.


@dataclass(frozen=True)
class Verdict:
    """It has no `answer` to a question that the model did not answer, and a `rival` in a toss-up."""

    findings: list[Finding]
    answer: str | None = None
    rival: str | None = None
    evidence: str = ""

    @classmethod
    def of(cls, checked: Checked) -> Verdict:
        flagged = [finding for finding in checked.findings if finding.flagged]
        if (read := checked.answer) is None:
            return cls(flagged)
        return cls(flagged, read.label, runner_up(read), read.evidence[0].text if read.evidence else "")

    @property
    def is_unanswered(self) -> bool:
        """A server that refused the question may answer it another time, so such a verdict is not stored."""
        return self.answer is None and any(finding.check == "not-checked" for finding in self.findings)

    def supports(self, key: str | None) -> bool:
        """Whether its `evidence` may be printed as the sentence behind this key. In a toss-up it shows nothing."""
        return bool(self.evidence) and self.answer == key and self.rival is None

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"findings": [finding.to_dict() for finding in self.findings]}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> Verdict:
        findings = [Finding.from_dict(finding) for finding in fields["findings"]]
        return cls(findings, fields["answer"], fields["rival"], fields["evidence"])


def judge_of(reader: Reader) -> str:
    """A name for all that decides a verdict besides the question: the model, what it runs on, and the checks' code."""
    return digest(reader.name, reader.fingerprint, reader.backend, _code_digest())


@functools.cache
def _code_digest() -> str:
    root = Path(whichone.__file__).parent
    files = [path for name in _DECIDING for kind in ("*.py", "*.json") for path in (root / name).rglob(kind)]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted([*files, Path(__file__)]))).hexdigest()


class VerdictQueue:
    """One exam's verdicts by wording, and the ids of the questions that wait for theirs, the next first."""

    def __init__(self, file: ExamFile) -> None:
        self.by_wording: dict[str, Verdict] = {}
        self.waiting: dict[str, None] = {}
        self.failure = ""  # Why the model gave up.
        self.queued_at = 0.0
        self._file = file
        self._judge = ""

    def use(self, reader: Reader, exam: ExamState) -> None:
        """Take in the stored verdicts, once it is known which model reads."""
        if not self._judge:
            self._judge = judge_of(reader)
            stored = self._file.verdicts(self._judge) if reader.resumable else {}
            self.by_wording = {wording: Verdict.from_json(fields) for wording, fields in stored.items()}
            self.put_first([], exam)

    def put_first(self, ids: list[str], exam: ExamState) -> None:
        """Queue these questions, and forget any that has gone or has its verdict."""
        wordings, known = exam.wordings, self.by_wording
        self.waiting = {id: None for id in [*ids, *self.waiting] if id in wordings and wordings[id] not in known}
        self.queued_at = time.monotonic()
        if ids:
            self.failure = ""

    def prefer(self, ids: Iterable[str]) -> None:
        """Have these read before the others, if they wait."""
        self.waiting = {id: None for id in ids if id in self.waiting} | self.waiting

    def add(self, id: str, wording: str, verdict: Verdict, exam: ExamState) -> None:
        if not verdict.is_unanswered:
            self._file.add_verdict(self._judge, wording, verdict.to_json())
        self.by_wording[wording] = verdict
        if exam.wordings.get(id) == wording:  # It was not edited while the model read it.
            self.waiting.pop(id, None)

    def forget_unanswered(self) -> None:
        self.by_wording = {wording: each for wording, each in self.by_wording.items() if not each.is_unanswered}

    def stop(self, why: str = "") -> None:
        self.waiting, self.failure = {}, why
