"""Putting questions, and the probes that the checks want, to a reader."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter

from whichone.analysis.audit.checks import ABOUT_THE_KEY, WITH_MODEL, Check
from whichone.analysis.audit.exam import Entry, passages
from whichone.analysis.audit.finding import Finding
from whichone.analysis.audit.model.asked_question import AskedQuestion, NotYetAsked, Probe
from whichone.analysis.audit.rules.language import foreign
from whichone.core import banks, progress
from whichone.core.schema import InputError, Passage
from whichone.readers.reader import Reader

AT_ONCE = 6  # Questions on one passage. More would keep a caller who cancels waiting.
SECOND_LOOK_SHARE, SECOND_LOOK_AT_LEAST = 0.2, 5
KEY = "suspect-key"

Judged = tuple[AskedQuestion, list[Finding]]


def judged(
    entries: Sequence[Entry],
    reader: Reader,
    checks: Sequence[Check[AskedQuestion]],
    threshold: float | None,
    speaker: str = "The model",
) -> Iterator[Judged]:
    """Each question's findings, in order."""
    names = [check.name for check in checks]
    bar = progress.Progress(f"Checking with {reader.name}", len(entries))
    for _, group in itertools.groupby(entries, lambda entry: entry.passage):
        while part := list(itertools.islice(group, AT_ONCE)):
            questions = _answered([AskedQuestion(entry, reader, threshold, names, speaker=speaker) for entry in part])
            findings = _settle(questions, checks)
            bar.advance(len(part))
            yield from zip(questions, findings, strict=True)


def with_second_look(first: Sequence[Judged], reader: Reader, threshold: float | None) -> list[Judged]:
    """Another reader's verdict takes the place of the first's on the most suspect keys, where it answers them."""
    scored = [(found.score, asked) for asked, findings in first for found in findings if found.check == KEY]
    count = max(math.ceil(SECOND_LOOK_SHARE * len(scored)), SECOND_LOOK_AT_LEAST)
    top = [asked.entry for _, asked in sorted(scored, key=lambda pair: -pair[0])[:count]]
    checks = [check for check in WITH_MODEL if check.name == KEY]
    second = judged(
        sorted(top, key=attrgetter("index")), reader, checks, threshold, f"{reader.name}, the second model,"
    )
    again = {asked.entry.index: findings for asked, findings in second if findings}
    return [
        (asked, [*again[asked.entry.index], *(found for found in findings if found.check not in ABOUT_THE_KEY)])
        if asked.entry.index in again
        else (asked, findings)
        for asked, findings in first
    ]


def _past_limits(reader: Reader, bank: Sequence[Passage]) -> str:
    try:
        reader.check(bank)
    except InputError as error:
        return str(InputError(error.cause, error.remedy))
    return ""


def _why_not_asked(reader: Reader, entry: Entry) -> str:
    if entry.lacks_its_gap:
        return f"gap {entry.question.gap} was not found in the passage, so the model was not asked"
    return _past_limits(reader, passages([entry]))


def _answered(blank: Sequence[AskedQuestion]) -> list[AskedQuestion]:
    """A question that the reader cannot take, or does not answer, does not stop the others."""
    reader, not_english = blank[0].reader, {entry.index for entry in foreign([each.entry for each in blank])}
    questions = {each.entry.index: replace(each, why_unanswered=_why_not_asked(reader, each.entry)) for each in blank}
    readable = [each for index, each in questions.items() if not each.why_unanswered and index not in not_english]
    answers = reader.explain_each(passages([each.entry for each in readable]), progress=False)
    for each, answer in zip(readable, answers, strict=True):
        why = "" if answer.answered else "; ".join(answer.warnings) or "the model gave no answer"
        questions[each.entry.index] = replace(each, answer=answer if answer.answered else None, why_unanswered=why)
    return list(questions.values())


def _settle(questions: Sequence[AskedQuestion], checks: Sequence[Check[AskedQuestion]]) -> list[list[Finding]]:
    """Run the checks, answer what they ask, and run them again, until none asks for more."""
    while True:
        findings: list[list[Finding]] = [[] for _ in questions]
        wanted: dict[Probe, list[AskedQuestion]] = {}
        for (asked, found), check in itertools.product(zip(questions, findings, strict=True), checks):
            try:
                found += check.findings(asked)
            except NotYetAsked as missing:
                wanted.setdefault(missing.probe, []).append(asked)
        if not wanted:
            return findings
        # A reader remembers the last passage that it read, so probes without one wait until the others are done.
        now = [probe for probe in wanted if probe.passage] or list(wanted)
        for probe, reply in _replies([probe for probe in now if probe.reader is now[0].reader]):
            for asked in wanted[probe]:
                asked.replies[probe] = reply


def _replies(probes: Sequence[Probe]) -> Iterator[tuple[Probe, list[float] | None]]:
    """A probe has no reply if the model gave none, or if rewording took the question past the reader's limits."""
    reader = probes[0].reader
    possible = [probe for probe in probes if not _past_limits(reader, [Passage(probe.passage, [probe.question])])]
    bank = banks.grouped((probe.passage, probe.question) for probe in possible)
    answers = dict(zip(possible, reader.answer_each(bank, progress=False), strict=True))
    for probe in probes:
        yield probe, answers[probe].probabilities if probe in answers and answers[probe].answered else None
