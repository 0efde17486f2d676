"""An exam's findings, as the teacher sees them. Only what has changed is checked again."""

from __future__ import annotations

import functools
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from whichone.analysis.audit import check_rules
from whichone.analysis.audit.checks import CHECKS, ONE_QUESTION, RULES, priority
from whichone.analysis.audit.finding import Finding, Severity
from whichone.analysis.audit.rules.duplicates import DuplicateFinder, duplicate_question
from whichone.analysis.audit.rules.reading import had_options, kept_as
from whichone.core.remarks import with_earlier_key_noted
from whichone.core.schema import Question
from whichone.formats.summary import Notice, Summary
from whichone.printing.matching import key_moved
from whichone.web.exams.records import ExamState, QuestionRecord, digest
from whichone.web.exams.verdicts import Verdict

_KEY_IS_MISSING = ("no-key", "several-keys", "key-not-an-option")
_OF_READING = frozenset({"skipped", "reading-warning"})
_OF_ONE_QUESTION = (ONE_QUESTION | {"not-english"}) - _OF_READING  # What no other question has a bearing on.


@dataclass(frozen=True)
class ShownFinding:
    """A finding in the page. It is dismissed while the teacher's record holds one of its `marks`.

    One mark is made from its message and one from the question's wording. So it stays dismissed through an edit that
    has no bearing on it and through a change of model, and comes back when an edit makes it say something new.
    `notice` is what reading said, if the finding comes from there. `kept_as` is the text of the block as which the
    exam holds a skipped item, such as an essay question.
    """

    finding: Finding
    marks: tuple[str, ...]
    dismissed: bool = False
    notice: Notice | None = None
    kept_as: str = ""

    @property
    def heading(self) -> str:
        return "Kept as text, and not checked" if self.kept_as else CHECKS[self.finding.check].heading

    @property
    def severity(self) -> Severity | None:
        """None for one that is not counted, because it is dismissed or only advice."""
        return None if self.dismissed or self.finding.severity == "advice" else self.finding.severity


@dataclass(frozen=True)
class Card:
    """A question with all that is known of it. `as_read` is None for one that the teacher added.

    `proposed` is the unconfirmed key, which is always the model's answer to the question as it now stands.
    """

    id: str
    name: str
    record: QuestionRecord
    findings: list[ShownFinding]
    verdict: Verdict | None
    proposed: str | None
    as_read: Question | None
    passage_changed: bool

    @functools.cached_property
    def edited(self) -> bool:
        return self.as_read not in (None, self.record.question)

    @functools.cached_property
    def changed(self) -> bool:
        return self.passage_changed or self.as_read != self.record.question

    @functools.cached_property
    def earlier_key(self) -> str | None:
        """The option that its explanation was written for, if the key has moved since and the explanation has not."""
        was, now = self.as_read, self.record.question
        if was is None or was is now or was.key_index is None or was.extra != now.extra or not key_moved(was, now):
            return None
        right = was.options[was.key_index]
        is_still_right = now.key_index is not None and now.options[now.key_index] == right
        return None if is_still_right or with_earlier_key_noted(now.extra, right, None) == now.extra else right

    @property
    def explanation_mark(self) -> str:
        """What the record holds once the teacher has said that the explanation fits the present key."""
        asked = self.record.question
        return digest("explanation", asked.key_index is not None and asked.options[asked.key_index])

    @property
    def explanation_still_holds(self) -> bool:
        return self.earlier_key is not None and self.explanation_mark in self.record.dismissed

    @functools.cached_property
    def counted(self) -> list[ShownFinding]:
        return [each for each in self.findings if each.severity]

    @functools.cached_property
    def reason(self) -> ShownFinding | None:
        """Why it is on the ranked list. A missing key or answer has a line of its own, and could fill the list."""
        return next((each for each in self.counted if each.finding.check not in ("no-key", "not-checked")), None)

    @functools.cached_property
    def severity(self) -> Severity | None:
        return self.counted[0].severity if self.counted else None

    @property
    def doubted(self) -> dict[str, Severity | None]:
        """The letters of the options that a finding is about, each with its worst severity."""
        return {letter: each.severity for each in reversed(self.counted) for letter in each.finding.options}

    @property
    def may_be_proposed(self) -> bool:
        return bool(self.record.lacks_key and self.verdict and self.verdict.answer and not self.proposed)


@dataclass(frozen=True)
class Review:
    """`general` is about the whole exam or its file."""

    cards: list[Card]
    general: list[ShownFinding]

    @functools.cached_property
    def findings(self) -> list[Finding]:
        """Those that are not dismissed, each with its question's present place."""
        placed = [
            _placed(each.finding, index, card.record.question)
            for index, card in enumerate(self.cards)
            for each in card.findings
            if not each.dismissed
        ]
        return [each.finding for each in self.general if not each.dismissed] + placed

    @functools.cached_property
    def unread(self) -> int:
        return sum(card.verdict is None for card in self.cards)

    @functools.cached_property
    def proposals_digest(self) -> str:
        return digest([(card.id, card.proposed) for card in self.cards if card.proposed])


class IncrementalChecker:
    """Reviews one exam again and again. It remembers what the rules said of each wording, and each question's card."""

    def __init__(self, as_read: ExamState, summary: Summary) -> None:
        self._as_read = as_read
        self._from_the_file: dict[str | None, list[ShownFinding]] = {}
        for id, shown in _reading_findings(summary, as_read):
            self._from_the_file.setdefault(id, []).append(shown)
        self._by_wording: dict[str, list[Finding]] = {}
        self._across: dict[int | None, list[Finding]] = {}
        self._rules_across = [
            replace(check, find=DuplicateFinder()) if check.find is duplicate_question else check
            for check in RULES
            if check.name not in _OF_ONE_QUESTION | _OF_READING
        ]
        self._checked: list[tuple[str, str]] | None = None
        self._cards: dict[str, tuple[object, Card]] = {}  # Each with what it was made from.

    def review(self, exam: ExamState, verdicts: Mapping[str, Verdict]) -> Review:
        self._apply_rules(exam)
        patterns = [ShownFinding(finding, (finding.check,)) for finding in self._across.get(None, [])]
        of_the_file = [_with_kept_text(each, exam) for each in self._from_the_file.get(None, [])]
        general = _sorted(of_the_file + patterns, exam.outline.dismissed)
        cards = []
        for index, (id, wording) in enumerate(exam.wordings.items()):
            across, verdict = self._across.get(index, []), verdicts.get(wording)
            made_from = (wording, exam.names[id], [each.message for each in across], verdict)
            was_from, card = self._cards.get(id, (None, None))
            if card is None or card.record is not exam.by_id[id] or was_from != made_from:
                card = self._card(exam, id, across, verdict)
                self._cards[id] = made_from, card
            cards.append(card)
        return Review(cards, general)

    def _apply_rules(self, exam: ExamState) -> None:
        if (wordings := list(exam.wordings.items())) == self._checked:
            return
        new = {wording: id for id, wording in wordings if wording not in self._by_wording}
        asked = ((exam.passage_record(exam.passage_ids[id]).passage, exam.question(id)) for id in new.values())
        bank = [replace(passage, questions=[question]) for passage, question in asked]
        own = _by_index(check_rules(bank, skip=set(CHECKS) - _OF_ONE_QUESTION))
        self._by_wording |= {wording: own.get(index, []) for index, wording in enumerate(new)}
        across = [finding for check in self._rules_across for finding in check.findings(exam.as_checked)]
        self._across, self._checked = _by_index(across), wordings

    def _card(self, exam: ExamState, id: str, across: list[Finding], verdict: Verdict | None) -> Card:
        record, wording = exam.question_record(id), exam.wordings[id]
        proposed = _proposed(record, wording, verdict)
        shown = [
            ShownFinding(
                _with_answer(found, proposed, verdict),
                (digest(found.check, found.message), digest(found.check, wording)),
            )
            for found in (*self._by_wording[wording], *across, *(verdict.findings if verdict else []))
        ]
        as_read, passage_changed = None, False
        if id in self._as_read.passage_ids:
            as_read = self._as_read.question(id)
            was, now = (each.passage_record(each.passage_ids[id]) for each in (self._as_read, exam))
            passage_changed = was.passage.text != now.passage.text
        for each in self._from_the_file.get(id, []):  # Once a question is edited, how it was read no longer matters.
            if as_read == record.question or (each.notice and each.notice.reason in record.question.notices):
                shown.append(each)
        shown = _sorted(shown, record.dismissed)
        return Card(id, exam.names[id], record, shown, verdict, proposed, as_read, passage_changed)


def _reading_findings(summary: Summary, as_read: ExamState) -> Iterator[tuple[str | None, ShownFinding]]:
    """What reading skipped or warned of, each with the id of the question that it is about, if any."""
    others, ids = set(CHECKS) - _OF_READING, list(as_read.passage_ids)
    said = {(notice.question, notice.reason) for notice in summary.warnings}
    kept_in_the_bank = [
        Notice(question.source, reason, question=index)
        for index, question in enumerate(map(as_read.question, ids))
        for reason in question.notices
        if (index, reason) not in said
    ]
    for kind, notices in (("skipped", summary.skipped), ("warnings", summary.warnings + kept_in_the_bank)):
        for number, notice in enumerate(notices):
            alone = Summary(summary.name)
            getattr(alone, kind).append(replace(notice, question=None))
            for finding in check_rules([], alone, skip=others):
                id = None if notice.question is None else ids[notice.question]
                yield id, ShownFinding(finding, (f"{kind}-{number}",), notice=notice)


def _with_kept_text(shown: ShownFinding, exam: ExamState) -> ShownFinding:
    """A paper keeps what reading skipped. Unless that had options, it is most likely a task of another type."""
    if shown.finding.check != "skipped" or (notice := shown.notice) is None:
        return shown
    if not (kept := kept_as(notice, exam.other_questions)):
        return shown
    severity: Severity = "must-fix" if had_options(notice) else "look-at"
    remedy = "It is printed as it stands. If that is right, dismiss this."
    return replace(shown, finding=replace(shown.finding, severity=severity, remedy=remedy), kept_as=kept)


def _by_index(findings: list[Finding]) -> dict[int | None, list[Finding]]:
    grouped: dict[int | None, list[Finding]] = {}
    for finding in findings:
        if finding.flagged:
            grouped.setdefault(finding.index, []).append(finding)
    return grouped


def _sorted(shown: list[ShownFinding], dismissed: tuple[str, ...]) -> list[ShownFinding]:
    """The worst first, and the dismissed last."""
    marked = [replace(each, dismissed=True) if set(each.marks).intersection(dismissed) else each for each in shown]
    return sorted(marked, key=lambda each: (each.dismissed, priority(each.finding)))


def _placed(finding: Finding, index: int, question: Question) -> Finding:
    return replace(
        finding, index=index, source=question.source, label=question.label, id=question.stable_id, row=question.row
    )


def _proposed(record: QuestionRecord, wording: str, verdict: Verdict | None) -> str | None:
    """Between an edit and the model's new answer, nothing is proposed."""
    if not (record.proposed and record.lacks_key):
        return None
    if verdict is not None:
        return verdict.answer
    return record.proposed if record.proposed_for in (wording, "") else None


def _with_answer(finding: Finding, proposed: str | None, verdict: Verdict | None) -> Finding:
    """Where there is no key to use, suggest the model's answer, unless that is a toss-up."""
    if finding.check not in _KEY_IS_MISSING:
        return finding
    if proposed:
        message = f"{proposed} is proposed by the model, and unconfirmed."
        if verdict and verdict.rival:
            message += f" It is a toss-up between {verdict.answer} and {verdict.rival}."
        remedy = "Read the passage, then accept it or choose another."
        return replace(finding, message=message, remedy=remedy, severity="look-at", suggested_key=proposed)
    return replace(finding, suggested_key=verdict.answer) if verdict and not verdict.rival else finding
