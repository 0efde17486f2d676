"""Habits of a whole bank that let a pupil score without reading."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence

from whichone.analysis.audit.exam import Exam, Fault
from whichone.core.schema import LETTERS

SIGNIFICANCE = 0.01
WORTH_SAYING = 0.05  # In a large bank a trifle is significant too, so the excess must reach five points.


def _at_least(hits: int, trials: int, chance: float) -> float:
    """The binomial distribution's upper tail. Its terms are made as logarithms, as a large bank overflows a float."""

    def log_term(k: int) -> float:
        ways = math.lgamma(trials + 1) - math.lgamma(k + 1) - math.lgamma(trials - k + 1)
        return ways + k * math.log(chance) + (trials - k) * math.log1p(-chance)

    return math.fsum(math.exp(log_term(k)) for k in range(hits, trials + 1))


def _excess(trials: Sequence[tuple[bool, int]], tests: int = 1) -> tuple[float, str] | None:
    """Whether hits, each among so many options, exceed chance, by a one-sided binomial test that is one of `tests`.

    With mixed numbers of options the test takes the mean chance, which errs on the side of silence.
    """
    if not trials:
        return None
    hits, chance = sum(hit for hit, _ in trials), sum(1 / options for _, options in trials) / len(trials)
    if hits / len(trials) < chance + WORTH_SAYING:
        return None
    if (p_value := tests * _at_least(hits, len(trials), chance)) >= SIGNIFICANCE:
        return None
    shown = "p < 0.001" if p_value < 0.001 else f"p = {p_value:.3f}"
    return (
        1 - p_value,
        f"{hits:,} of {len(trials):,} questions ({hits / len(trials):.0%}; chance is {chance:.0%}, {shown})",
    )


def key_skew(exam: Exam) -> Iterator[Fault]:
    keyed = [entry.question for entry in exam.entries if entry.question.key is not None]
    letters = LETTERS[: max((len(question.options) for question in keyed), default=0)]
    for place, letter in enumerate(letters):
        if found := _excess([(q.key == letter, len(q.options)) for q in keyed if place < len(q.options)], len(letters)):
            yield Fault(message=f"The key is {letter} in {found[1]}.", score=found[0])


def longest_option(exam: Exam) -> Iterator[Fault]:
    trials = []
    for question in (entry.question for entry in exam.entries if entry.question.key is not None):
        lengths = [len(option.strip()) for option in question.options]
        if lengths.count(max(lengths)) == 1:
            trials.append((lengths.index(max(lengths)) == question.key_index, len(lengths)))
    if found := _excess(trials):
        yield Fault(message=f"The longest option is the key in {found[1]}.", score=found[0])
