"""A finished audit, with what it covered. Every report is made from one."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from whichone.analysis.audit.checks import CHECKS, UNCHECKED, WITH_MODEL
from whichone.analysis.audit.finding import Finding
from whichone.core import banks
from whichone.core.schema import Passage
from whichone.formats.summary import Summary, counted

CANNOT_SEE = (
    "Whether the passage is true, fair to every student, or right for your class and syllabus.",
    "How hard a question is, or whether it tells strong readers from weak ones. Only students' answers show that.",
    "Pictures, recordings, layout and spelling.",
    "Every wrong key or second right answer. The model misses some, most of all where the answer must be inferred or "
    "worked out.",
)


@dataclass(frozen=True)
class Coverage:
    """Whether a check ran. `note` says why it did not, or which questions it had to pass over."""

    check: str
    heading: str
    ran: bool
    found: int
    note: str


@dataclass(frozen=True)
class Outcome:
    """`name` is the bank's file name, and `model` the reader's name, or None if no model was asked.

    `skip` names the checks that were turned off. `pending` counts the questions that the model has yet to read.
    `beyond_model` names the checks that this model cannot run.
    """

    name: str
    bank: Sequence[Passage]
    findings: Sequence[Finding]
    model: str | None = None
    summary: Summary | None = None
    skip: Collection[str] = ()
    pending: int = 0
    beyond_model: Collection[str] = ()

    def coverage(self) -> list[Coverage]:
        """A row for every check."""
        flagged = [finding.check for finding in self.findings if finding.flagged]
        rows = []
        for name, check in CHECKS.items():
            obstacle = self._obstacle(name)
            rows.append(Coverage(name, check.heading, not obstacle, flagged.count(name), obstacle or self._gaps(name)))
        return rows

    @property
    def _unanswered(self) -> int:
        return len({finding.index for finding in self.findings if finding.check in UNCHECKED})

    def _obstacle(self, name: str) -> str:
        check = CHECKS[name]
        if name in self.skip:
            return "It was turned off."
        if check in WITH_MODEL and self.model is None:
            return "No model was asked."
        if check in WITH_MODEL and name != "not-checked" and 0 < self._unanswered == banks.count(self.bank):
            return "The model answered no question."
        if name in self.beyond_model:
            return "This model can choose among options, but cannot judge one alone."
        if check.needs_key and all(question.key is None for passage in self.bank for question in passage.questions):
            return "No question has a key."
        if check.needs_passage and not any(passage.text.strip() for passage in self.bank):
            return "No question has a passage."
        return ""

    def _gaps(self, name: str) -> str:
        check, gaps = CHECKS[name], {}
        if check.needs_key:
            gaps["with no key"] = sum(question.key is None for passage in self.bank for question in passage.questions)
        if check.needs_passage:
            gaps["with no passage"] = sum(len(passage.questions) for passage in self.bank if not passage.text.strip())
        if check in WITH_MODEL:
            gaps["that the model did not answer"] = self._unanswered * (name != "not-checked")
            gaps["that the model has not reached"] = self.pending
        passed = [f"{counted(count, 'question')} {why}" for why, count in gaps.items() if count]
        return f"Not run on {', or on '.join(passed)}." if passed else ""
