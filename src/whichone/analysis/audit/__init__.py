"""Auditing a question bank: a ranked list of the items that deserve a second look."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace

from whichone.analysis.audit import asking
from whichone.analysis.audit.checks import RULES, WITH_MODEL, check_names, ranked
from whichone.analysis.audit.exam import Exam, entries
from whichone.analysis.audit.finding import Finding
from whichone.analysis.audit.model.understanding import understands_probes
from whichone.analysis.journal import resuming
from whichone.core import banks
from whichone.core.schema import Explanation, InputError, Passage
from whichone.formats.summary import ReadBank, Summary
from whichone.readers.reader import Reader, check_reader


@dataclass(frozen=True)
class Checked:
    """A question's index, the model's findings in it, and its answer if it gave one."""

    index: int
    findings: list[Finding]
    answer: Explanation | None


def audit(
    reader: Reader | None,
    bank: Iterable[Passage],
    *,
    second_look: Reader | None = None,
    threshold: float | None = None,
    on_progress: Callable[[float], None] | None = None,
    skip: Collection[str] = (),
) -> list[Finding]:
    """Check a bank. Findings come check by check, the most suspect first; those to review have `flagged` set.

    With no `reader`, only the checks that need no model run. `second_look` is another reader, which judges the most
    suspect fifth of the keys again. `threshold`, if given, is the `suspect-key` score from which a key is flagged.
    `on_progress` is called with the share of the model's work that is done; an error that it raises stops the audit.
    `skip` names checks to leave out. What `read` skipped or warned of is found too, in the bank that it returned.
    Called again after an interruption, it resumes.
    """
    check_threshold(threshold)
    if reader is None and second_look is not None:
        raise InputError("a second look needs a first", "Give a reader too.")
    for each in (reader, second_look):
        if each is not None:
            check_reader(each)
    summary = _summary_of(bank) if isinstance(bank, ReadBank) else None
    bank = banks.as_bank(bank)
    findings = check_rules(bank, summary, skip=skip)
    if reader is not None:
        with resuming(reader, bank) as journalled:
            checked = check_with_model(
                journalled, bank, second_look=second_look, threshold=threshold, skip=skip, on_progress=on_progress
            )
            findings += [finding for each in checked for finding in each.findings]
    return ranked(findings)


def _summary_of(bank: ReadBank) -> Summary:
    """The list may have been sorted or cut since it was read, so each warning is given to its question anew."""
    left = {question.source for passage in banks.as_bank(bank) for question in passage.questions}
    warnings = [each for each in bank.summary.warnings if each.question is None or each.place in left]
    summary = replace(bank.summary, warnings=warnings, changed_keys=[])
    summary.count(bank)
    return summary


def check_threshold(threshold: float | None) -> None:
    if threshold is not None and not 0 <= threshold <= 1:
        raise InputError(f"the threshold cannot be {threshold}", "Give a number from 0 to 1.")


def check_rules(
    bank: Iterable[Passage], summary: Summary | None = None, *, skip: Collection[str] = ()
) -> list[Finding]:
    """The checks that need no model. Given the `summary` of reading, what it skipped or warned of is found too."""
    check_names(skip)
    exam = Exam(banks.as_bank(bank), summary)
    return ranked(finding for check in RULES if check.name not in skip for finding in check.findings(exam))


def check_with_model(
    reader: Reader,
    bank: Iterable[Passage],
    *,
    only: Collection[int] | None = None,
    second_look: Reader | None = None,
    threshold: float | None = None,
    skip: Collection[str] = (),
    on_progress: Callable[[float], None] | None = None,
) -> Iterator[Checked]:
    """Yield what the model makes of each question, as it is ready. `only` chooses questions by index.

    No more than a few questions are read ahead, so a caller cancels by asking for no more. A question's findings depend
    on its passage, stem, options and key, and on no other question. A second look is the exception to both: it waits
    for every first verdict.
    """
    check_names(skip)
    chosen = [entry for entry in entries(banks.as_bank(bank)) if only is None or entry.index in only]

    def first_look() -> Iterator[asking.Judged]:
        checks = [check for check in WITH_MODEL if check.name not in skip]
        for done, each in enumerate(asking.judged(chosen, reader, checks, threshold), 1):
            if on_progress is not None:
                on_progress(done / len(chosen))
            yield each

    judged = first_look() if second_look is None else asking.with_second_look([*first_look()], second_look, threshold)
    for asked, findings in judged:
        yield Checked(asked.entry.index, findings, asked.answer)


def beyond(reader: Reader) -> list[str]:
    """The checks that this reader cannot run, for `Outcome`."""
    return [check.name for check in WITH_MODEL if check.needs_probes and not understands_probes(reader)]
