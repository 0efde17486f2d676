"""An audit's findings arranged for a person: each question once, with everything that was found in it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from whichone.analysis.audit.checks import CHECKS, UNCHECKED, priority
from whichone.analysis.audit.exam import Entry, entries, name_of
from whichone.analysis.audit.finding import Finding
from whichone.analysis.audit.levels import Level
from whichone.core import banks
from whichone.core.schema import Passage
from whichone.formats.summary import MANY, counted, excerpt, some

FROM_THE_FILE = ("skipped", "reading-warning")
SECTIONS = {"must-fix": "Must fix", "look-at": "Look at", "not-checked": "Not checked by the model", "advice": "Advice"}
GRADE_NOTE = "The reading level is a US school grade, from the lengths of words and sentences (Coleman-Liau)."


@dataclass(frozen=True)
class FlaggedQuestion:
    """A question's flagged findings, the worst first. A finding about the file or the whole bank has no entry."""

    entry: Entry | None
    findings: list[Finding]

    @property
    def name(self) -> str:
        first = self.findings[0]
        if self.entry is not None:
            return self.entry.name
        if first.label:
            return name_of(first.label)
        return "In the file" if first.check in FROM_THE_FILE else "The whole exam"

    def new_evidence(self, finding: Finding) -> str:
        """A finding's sentence, unless one before it has shown the same."""
        shown = [each.evidence.text for each in self.findings[: self.findings.index(finding)] if each.evidence]
        return finding.evidence.text if finding.evidence and finding.evidence.text not in shown else ""

    @property
    def source(self) -> str:
        return self.findings[0].source

    @property
    def section(self) -> str:
        first = self.findings[0]
        return "not-checked" if first.check in UNCHECKED else first.severity


@dataclass(frozen=True)
class Section:
    """One of `SECTIONS`. The model's doubts come likeliest first, and other items in the exam's order."""

    name: str
    items: list[FlaggedQuestion]

    @property
    def heading(self) -> str:
        return SECTIONS[self.name]


def heading(finding: Finding) -> str:
    return CHECKS[finding.check].heading


def chance_words(finding: Finding) -> str:
    """The chance in tenths, since it is no more exact than that."""
    if finding.chance is None:
        return ""
    return f"People dispute about {min(max(round(10 * finding.chance), 1), 9)} in 10 questions like this."


def _missing_keys_as_one(findings: Sequence[Finding], bank: Sequence[Passage]) -> Sequence[Finding]:
    """A student's copy has no keys at all. That is said once, and not of every question."""
    missing = [finding for finding in findings if finding.check == "no-key"]
    if not 1 < len(missing) == banks.count(bank):
        return findings
    message = f"None of the {len(missing):,} questions has a key."
    whole = replace(missing[0], index=None, source="", label=None, message=message, suggested_key=None)
    return [whole, *(finding for finding in findings if finding.check != "no-key")]


def said_once(findings: Sequence[Finding], bank: Sequence[Passage]) -> Sequence[Finding]:
    """A doubt about the reading that many questions share is shown on the first of them, and names the others."""
    shared, questions = defaultdict[str, list[int]](list), entries(bank)
    for finding in findings:
        if finding.check == "reading-warning" and finding.index is not None:
            shared[finding.message].append(finding.index)
    kept = []
    for finding in _missing_keys_as_one(findings, bank):
        indices = shared.get(finding.message, []) if finding.index is not None else []
        if len(indices) < MANY:
            kept.append(finding)
        elif finding.index == indices[0]:
            names = some([questions[index].name.removeprefix("Question ") for index in indices[1:]], 20)
            kept.append(replace(finding, message=f"{finding.message} The same holds for questions {names}."))
    return kept


def sections(findings: Sequence[Finding], bank: Sequence[Passage]) -> list[Section]:
    questions = entries(bank)
    by_question: dict[int, FlaggedQuestion] = {}
    items = []
    for finding in sorted((each for each in findings if each.flagged), key=priority):
        if finding.index is None:
            items.append(FlaggedQuestion(None, [finding]))
        else:
            by_question.setdefault(finding.index, FlaggedQuestion(questions[finding.index], []))
            by_question[finding.index].findings.append(finding)
    items += [by_question[index] for index in sorted(by_question)]
    items.sort(key=lambda item: priority(item.findings[0]))
    made = [Section(each, [item for item in items if item.section == each]) for each in SECTIONS]
    return [section for section in made if section.items]


def tally(findings: Sequence[Finding], questions: int) -> str:
    """The audit in a sentence or two. Advice is counted apart."""
    serious = [finding for finding in findings if finding.flagged and finding.severity != "advice"]
    listed = {finding.index for finding in serious} - {None}
    advised = {finding.index for finding in findings if finding.flagged} - listed - {None}
    unchecked = len({finding.index for finding in serious if finding.check in UNCHECKED})
    unplaced = [finding.check for finding in serious if finding.index is None]
    skipped, warnings = map(unplaced.count, FROM_THE_FILE)
    patterns = len(unplaced) - skipped - warnings
    parts = [f"{len(listed):,} of {counted(questions, 'question')} to look at again"]
    parts[0] += f" ({unchecked:,} not checked by the model)" * bool(unchecked)
    parts += [f"{counted(skipped, 'item')} left out when the file was read"] * bool(skipped)
    parts += [f"{counted(warnings, 'warning')} about the file"] * bool(warnings)
    parts += [f"{counted(patterns, 'pattern')} in the whole bank"] * bool(patterns)
    advice = f" There is advice on {counted(len(advised), 'more question' if listed else 'question')}." * bool(advised)
    return (f"{', '.join(parts[:-1])}, and " if parts[1:] else "") + f"{parts[-1]}.{advice}"


def level_cells(level: Level) -> tuple[str, str, int, float | str]:
    """A passage's opening, its questions, its words and its grade."""
    first, last = level.entries[0], level.entries[-1]
    span = first.name if first is last else f"{first.name} to {last.name.removeprefix('Question ')}"
    return excerpt(first.passage, 40), span, level.words, "" if level.grade is None else level.grade


LEVEL_HEADER = ("Passage", "Questions", "Words", "Reading level")
