"""Whether a question has one right option, and whether that is the key.

A choice among options must name one, even where two are right or none is. So the key and its nearest rival are each
judged alone too. Measures are log-odds, and their weights and thresholds were chosen on benchmarks/exams.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from whichone.analysis.audit.exam import Fault
from whichone.analysis.audit.model import probes
from whichone.analysis.audit.model.asked_question import LEAST, AskedQuestion, as_score, log_odds, percent
from whichone.analysis.audit.rules.stems import negation
from whichone.core.schema import LETTERS, Explanation
from whichone.core.shuffling import referring_options
from whichone.readers.option_order import in_order

SUSPECT_KEY = 0.9  # The probability that the answer is not the key.
SECOND_RIGHT, KEY_HOLDS = 1.9, -0.5
NOTHING_RIGHT, RIVAL_FAILS, RIVAL_REFUTED = 3.0, -0.3, 1.5
EVEN_SPLIT = 0.8  # Four times the product of the top two probabilities.
PLAINLY_RIGHT, PLAINLY_WRONG = 1.0, -1.5  # Past these, the key and its rival are not asked about in other words.

# Asked for the best of several, the others are meant to be partly right.
_ASKS_FOR_THE_BEST = re.compile(r"\b(?:main (?:idea|point|purpose)|mainly about|best title|primary purpose)\b", re.I)


def not_checked(asked: AskedQuestion) -> Iterator[Fault]:
    if why := asked.why_unanswered:
        yield Fault(entry=asked.entry, message=f"{why[0].upper()}{why[1:].rstrip('.')}.")


def _in_other_order(asked: AskedQuestion, read: Explanation) -> list[float]:
    """The options' probabilities, in their own order, when they were shown in another."""
    order = probes.other_order(read.question)
    if order == sorted(order):
        return read.probabilities
    shown = asked.ask_in_full(in_order(read.question, order))
    return [shown[order.index(place)] for place in range(len(order))] if shown else read.probabilities


def _belief(asked: AskedQuestion, read: Explanation, place: int) -> float:
    """An option's probability. If it was not chosen, that is the mean of two orders."""
    again = read.probabilities if place == read.index else _in_other_order(asked, read)
    return (read.probabilities[place] + again[place]) / 2


def suspect_key(asked: AskedQuestion) -> Iterator[Fault]:
    """Every key has a score. It is flagged only if the model names the same other option under both orders."""
    read, key = asked.answer, asked.entry.question.key_index
    if read is None or key is None:
        return
    score, flagged = 1 - _belief(asked, read, key), False
    message = f"agrees with the key, {read.label} ({percent(read.confidence)})."
    if not read.correct:
        again = _in_other_order(asked, read)
        confirmed = again.index(max(again)) == read.index
        flagged = confirmed and score >= (SUSPECT_KEY if asked.threshold is None else asked.threshold)
        chosen, keyed = percent(read.confidence), percent(read.probabilities[key])
        message = f"prefers {read.label} ({chosen}) to the key, {LETTERS[key]} ({keyed})"
        if again is read.probabilities:
            message += "."
        else:
            message += f", {'and does so again' if confirmed else 'but not'} with the options in another order."
    if flagged and "no-right-option" in asked.checks and (found := _nothing_right(asked)):
        flagged = found.rival_fails < RIVAL_REFUTED
        message += f" Judged alone, {read.label} does not seem right either."
    yield Fault(
        entry=asked.entry,
        message=" ".join([asked.speaker, message, *(f"Note: {warning}." for warning in read.warnings)]),
        score=score,
        flagged=flagged,
        answer=read.label,
        confidence=read.confidence,
        evidence=asked.evidence_for(read.index),
        suggested_key=read.label if flagged else None,
    )


@dataclass(frozen=True)
class _Contest:
    """The key, or the model's answer where there is none, and the likeliest other option.

    `clear_by` is how far that rival stands above the remaining options together.
    """

    asked: AskedQuestion
    read: Explanation
    key: int
    rival: int
    clear_by: float

    def support(self, place: int) -> float:
        """How far the passage bears an option out when it is judged alone, over two wordings."""
        stem, option = self.read.question.text, self.read.question.options[place]
        first = log_odds(self.asked.ask(probes.is_it_correct(stem, option))[0])
        if first > PLAINLY_RIGHT if place == self.key else first < PLAINLY_WRONG:
            return first
        return (first + log_odds(self.asked.ask(probes.does_it_follow(stem, option))[0])) / 2


def _contest(asked: AskedQuestion) -> _Contest | None:
    """None where options cannot be judged alone. Asked which is NOT true, a model says yes to the true ones."""
    read, question = asked.answer, asked.entry.question
    if read is None or not asked.entry.passage.strip() or not question.text.strip() or negation(question.text):
        return None
    key, referring = read.index if question.key_index is None else question.key_index, referring_options(question)
    said = [" ".join(option.casefold().split()).rstrip(".") for option in question.options]
    others = [place for place, option in enumerate(said) if option not in ("", said[key]) and place not in referring]
    if key in referring or not said[key] or len(others) < 2 or not asked.understands_probes:
        return None
    shares = [read.probabilities[place] for place in others]
    if max(shares) < LEAST**2:  # A reader that is certain shows no second choice until its first is taken away.
        shares = asked.ask(in_order(question, others))
    clear_by = min(max(log_odds(max(shares) / sum(shares)), 0), 4)
    return _Contest(asked, read, key, others[shares.index(max(shares))], clear_by)


def ambiguous(asked: AskedQuestion) -> Iterator[Fault]:
    if (contest := _contest(asked)) is None:
        yield from _even_split(asked)
        return
    support = contest.support(contest.rival)
    needed = SECOND_RIGHT + bool(_ASKS_FOR_THE_BEST.search(contest.read.question.text))
    margin = support + contest.clear_by / 2 - needed
    if margin >= 0 and support > 0 and contest.support(contest.key) > KEY_HOLDS:
        key, rival = LETTERS[contest.key], LETTERS[contest.rival]
        accepted = f"{rival} as well as {'the key, ' * (asked.entry.question.key is not None)}{key}"
        yield Fault(
            entry=asked.entry,
            message=f"Asked about each option alone, the model accepts {accepted}.",
            score=as_score(margin),
            options=sorted([key, rival]),
            answer=contest.read.label,
            confidence=contest.read.confidence,
            evidence=asked.evidence_for(contest.rival),
        )


def _even_split(asked: AskedQuestion) -> Iterator[Fault]:
    """A far weaker sign, for a reader that can only choose. With no third option it would mean mere ignorance."""
    if (read := asked.answer) is None or len(read.probabilities) < 3:
        return
    (first, one), (second, other) = sorted(zip(read.probabilities, LETTERS, strict=False), reverse=True)[:2]
    if 4 * first * second >= EVEN_SPLIT and read.question.key in (None, one, other) and not asked.understands_probes:
        yield Fault(
            entry=asked.entry,
            message=f"The model finds support for both {one} ({percent(first)}) and {other} ({percent(second)}).",
            score=4 * first * second,
            options=sorted([one, other]),
            answer=read.label,
            confidence=read.confidence,
            evidence=asked.evidence_for(read.index),
        )


@dataclass(frozen=True)
class _NothingRight:
    contest: _Contest
    margin: float
    rival_fails: float


def _nothing_right(asked: AskedQuestion) -> _NothingRight | None:
    """The key must fail, and then its rival too: if that holds, the fault is a wrong key."""
    if (contest := _contest(asked)) is None or referring_options(contest.read.question):
        return None
    if (key_support := contest.support(contest.key)) > 0:
        return None
    belief = min(max(log_odds(_belief(asked, contest.read, contest.key)), -6), 6)
    rival_support = contest.support(contest.rival)
    if (margin := -key_support - 0.3 * (belief + rival_support) - NOTHING_RIGHT) < 0:
        return None
    none = log_odds(asked.ask(probes.with_none(contest.read.question))[-1])
    rival_fails = 2 - 0.8 * rival_support + 0.35 * (belief + none)
    return _NothingRight(contest, margin, rival_fails) if rival_fails >= RIVAL_FAILS else None


def no_right_option(asked: AskedQuestion) -> Iterator[Fault]:
    if found := _nothing_right(asked):
        read, key, rival = found.contest.read, LETTERS[found.contest.key], LETTERS[found.contest.rival]
        first = f"the key, {key}" if read.question.key else f"the likeliest option, {key}"
        yield Fault(
            entry=asked.entry,
            message=f"Asked about each option alone, the model doubts {first}, and the best of the others, {rival}.",
            score=as_score(found.margin),
            answer=read.label,
            confidence=read.confidence,
            evidence=asked.evidence_for(read.index),
        )
