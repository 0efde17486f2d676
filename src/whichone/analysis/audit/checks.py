"""The table of checks. To add one, write its function in `rules` or `model`, and give it a row here."""

from __future__ import annotations

import difflib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Generic, TypeVar

from whichone.analysis.audit.exam import Entry, Exam, Fault
from whichone.analysis.audit.finding import Finding, Severity
from whichone.analysis.audit.model import doubts, guessing
from whichone.analysis.audit.model.asked_question import AskedQuestion
from whichone.analysis.audit.rules import (
    cues,
    duplicates,
    keys,
    language,
    options,
    patterns,
    pointers,
    reading,
    references,
    stems,
)
from whichone.core.schema import InputError

Subject = TypeVar("Subject", Exam, AskedQuestion)


@dataclass(frozen=True)
class Check(Generic[Subject]):
    """`heading` names the fault, and `remedy` says what to do about it. Both are for a teacher."""

    name: str
    severity: Severity
    find: Callable[[Subject], Iterable[Fault]]
    heading: str
    remedy: str
    needs_key: bool = False
    needs_passage: bool = False
    needs_probes: bool = False  # It finds nothing with a reader that fails `model.understanding`.
    strict: bool = True  # Whether `--strict` fails on it. Advice never fails.

    def findings(self, subject: Subject) -> Iterator[Finding]:
        for fault in self.find(subject):
            question = fault.entry.question if fault.entry else None
            yield Finding(
                self.name,
                fault.entry.index if fault.entry else None,
                question.source if question else fault.source,
                fault.score,
                fault.message,
                fault.flagged,
                fault.answer,
                fault.confidence,
                fault.evidence,
                severity="advice" if fault.is_advice else "look-at" if fault.is_a_doubt else self.severity,
                label=question.label if question else fault.label,
                id=question.stable_id if question else None,
                remedy=fault.remedy or self.remedy,
                options=tuple(fault.options),
                suggested_key=fault.suggested_key,
                chance=fault.chance,
                row=question.row if question else fault.row,
            )


@dataclass(frozen=True)
class _Each:
    """A rule about one question, as a rule about the bank.

    A rule about the wording of a `stem` passes over cloze gaps, whose text is a sentence of the passage.
    """

    rule: Callable[[Entry], Iterable[Fault]]
    stem: bool = False

    def __call__(self, exam: Exam) -> Iterator[Fault]:
        entries = (entry for entry in exam.entries if not (self.stem and entry.question.gap))
        return (replace(fault, entry=entry) for entry in entries for fault in self.rule(entry))


# fmt: off
RULES: list[Check[Exam]] = [
    Check("no-key", "must-fix", _Each(keys.no_key), "No key",
          "Mark the right option, or give a separate list of keys."),
    Check("several-keys", "must-fix", _Each(keys.several_keys), "Several keys",
          "Keep one key, and make sure that the other options are wrong."),
    Check("key-not-an-option", "must-fix", _Each(keys.key_not_an_option), "The key is no option",
          "Correct the key, or add the option that is missing."),
    Check("empty-option", "must-fix", _Each(options.empty_option), "An empty option",
          "Write the option, or remove it."),
    Check("empty-question", "must-fix", stems.empty_question, "An empty question",
          "Write the question, or remove it."),
    Check("duplicate-option", "must-fix", _Each(options.duplicate_option), "Repeated options",
          "Rewrite or remove one of them."),
    Check("skipped", "must-fix", reading.skipped, "Left out when the file was read",
          "It was not checked. If it belongs in the exam, mend it in your file and check again."),
    Check("reading-warning", "look-at", reading.warning, "May have been misread",
          "Compare what was read with your file, and correct whichever is wrong."),
    Check("duplicate-question", "look-at", duplicates.duplicate_question, "Repeated questions",
          "Remove one of the two, or ask about something else."),
    Check("missing-passage", "look-at", references.missing_passage, "Missing passage",
          "Put its passage before it, unless it is meant to stand alone."),
    Check("lost-reference", "advice", _Each(references.lost_reference, stem=True),
          "Points at something that the text does not show",
          "Make sure that the students' copy shows it, or quote the words in the question.", needs_passage=True),
    Check("bad-reference", "look-at", _Each(pointers.bad_reference, stem=True),
          "Points at something that the passage lacks",
          "Correct the question, or put back what was cut from the passage.", needs_passage=True, strict=False),
    Check("not-english", "look-at", language.not_english, "Not English",
          "Check its key and wording yourself."),
    Check("key-skew", "look-at", patterns.key_skew, "Keys lean to one letter",
          "Shuffle the options.", needs_key=True),
    Check("longest-option", "look-at", patterns.longest_option, "The longest option is too often right",
          "Even out the options' lengths.", needs_key=True),
    Check("long-key", "advice", _Each(cues.long_key), "The key is much the longest option",
          "Shorten the key, or give the other options as much detail.", needs_key=True),
    Check("grammar-cue", "advice", _Each(cues.grammar_cue), "Grammar rules out some options",
          'Make every option fit, for instance by moving "a" or "an" into the options.'),
    Check("stem-gives-away", "advice", _Each(cues.stem_gives_away, stem=True), "The question gives its key away",
          "Put the key in other words, or use the same word in a wrong option too.", needs_key=True),
    Check("absolute-words", "advice", _Each(cues.absolute_words), 'Only wrong options say "always" or "never"',
          "Soften those options, so that it takes reading to rule them out.", needs_key=True),
    Check("all-or-none-of-the-above", "advice", _Each(options.all_or_none), '"All of the above" or the like',
          "Replace it with an answer of its own, or remove it."),
    Check("negative-stem", "advice", _Each(stems.negative_stem, stem=True), "A negative that does not stand out",
          "Ask for what is true, or put the word in capitals or in bold."),
]

WITH_MODEL: list[Check[AskedQuestion]] = [
    Check("not-checked", "look-at", doubts.not_checked, "Not checked by the model",
          "Check its key yourself, or remove the cause and check again."),
    Check("suspect-key", "look-at", doubts.suspect_key, "The key may be wrong",
          "Answer it afresh from the passage. If another option is right, or can be defended, change the key or the "
          "wording.", needs_key=True),
    Check("ambiguous", "look-at", doubts.ambiguous, "Two options may be right",
          "If both can be defended, rewrite one so that the passage rules it out."),
    Check("no-right-option", "look-at", doubts.no_right_option, "No option may be right",
          "Find the answer in the passage. If no option says it, rewrite the key so that it does.",
          needs_passage=True, needs_probes=True),
    Check("answerable-without-passage", "advice", guessing.answerable_without_passage,
          "Can be answered without reading", "Ask about something that only the passage tells.",
          needs_key=True, needs_passage=True),
    Check("implausible-distractor", "advice", guessing.implausible_distractor, "An option that nobody would choose",
          "Replace it with a mistake that a hasty reader might make.",
          needs_key=True, needs_passage=True, needs_probes=True),
]
# fmt: on

CHECKS: dict[str, Check[Exam] | Check[AskedQuestion]] = {
    check.name: check for table in (RULES, WITH_MODEL) for check in table
}
ONE_QUESTION = frozenset(check.name for check in RULES if isinstance(check.find, _Each))  # Blind to other questions.
ABOUT_THE_KEY = ("suspect-key", "ambiguous", "no-right-option")  # The reasons for which a model doubts a question.
UNCHECKED = ("not-checked", "not-english")  # The reasons for which it gives no view of one.


def check_names(names: Collection[str]) -> None:
    """Refuse a name that no check has."""
    if isinstance(names, str):
        raise InputError("the checks to skip are not a list", f"Write [{names!r}].")
    for name in names:
        if name not in CHECKS:
            hint = "".join(f"Did you mean {close}? " for close in difflib.get_close_matches(name, CHECKS, 1))
            raise InputError(f"there is no check called {name!r}", f"{hint}The checks are {', '.join(CHECKS)}.")


def ranked(findings: Iterable[Finding]) -> list[Finding]:
    """Check by check, in the table's order, the most suspect first."""
    order = {name: place for place, name in enumerate(CHECKS)}
    return sorted(findings, key=lambda found: (order[found.check], -found.score, found.index or 0))


def priority(finding: Finding) -> tuple[int, float]:
    """Sorts findings as a person should meet them. The model's doubts come likeliest first; the others are equals."""
    if finding.severity != "look-at":
        return (0 if finding.severity == "must-fix" else 4), 0
    if finding.check in ABOUT_THE_KEY:
        return 1, -(finding.score if finding.chance is None else finding.chance)
    return (3 if finding.check in UNCHECKED else 2), 0


def fails_strict(finding: Finding) -> bool:
    return finding.flagged and finding.severity != "advice" and CHECKS[finding.check].strict
