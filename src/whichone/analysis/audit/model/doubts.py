"""Whether a question has one right option, and whether that is the key.

`_doubt` decides whether a question is worth a look, and for which one reason. The default model goes by the chance in
`dispute`. No other model has been calibrated, so it must be very sure.

A choice among options must name one, even where two are right or none is. So the key and its nearest rival are each
judged alone too, as yes/no questions. An option's support is the log-odds of "yes".
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from whichone.analysis.audit.exam import Fault
from whichone.analysis.audit.model import dispute, probes
from whichone.analysis.audit.model.asked_question import LEAST, AskedQuestion, as_score, log_odds, percent
from whichone.analysis.audit.rules.stems import negation
from whichone.core.schema import LETTERS, Explanation
from whichone.core.shuffling import referring_options
from whichone.readers.option_order import in_order

SUSPECT_KEY = 0.9  # The probability that the answer is not the key, for a model that is not calibrated.
SURE_ALONE = 2.0  # Support above this is a sure yes, and below its negative a sure no.
REJECTED = -1.3  # A support.
HAS_A_RIVAL = 3.0  # Above these log-odds for the key, the default model is not asked about a second right option.
CLEAR_RIVAL = 0.88  # Nor is it unless the rival has this share of what the key leaves.
EVEN_SPLIT = 0.8  # Four times the product of the top two probabilities.

# Asked for the best of several, the others are meant to be partly right.
_ASKS_FOR_THE_BEST = re.compile(r"\b(?:main (?:idea|point|purpose)|mainly about|best title|primary purpose)\b", re.I)


def not_checked(asked: AskedQuestion) -> Iterator[Fault]:
    if why := asked.why_unanswered:
        yield Fault(entry=asked.entry, message=f"{why[0].upper()}{why[1:].rstrip('.')}.")


def _choice(answer: Explanation) -> int:
    return answer.probabilities.index(answer.confidence)


def _key(answer: Explanation) -> int:
    """The model's own choice stands in for a missing key."""
    return _choice(answer) if answer.question.key_index is None else answer.question.key_index


@dataclass(frozen=True)
class _Contest:
    """The key against the likeliest other option."""

    asked: AskedQuestion
    key: int
    rival: int

    def support(self, place: int) -> float:
        question = self.asked.entry.question
        return log_odds(self.asked.ask(probes.is_it_correct(question.text, question.options[place]))[0])

    @property
    def supports(self) -> tuple[float, float]:
        return self.support(self.key), self.support(self.rival)


def _contest(asked: AskedQuestion, answer: Explanation) -> _Contest | None:
    """None where options cannot be judged alone. Asked which is NOT true, a model says yes to the true ones."""
    question, key = answer.question, _key(answer)
    if not answer.passage.strip() or not question.text.strip() or (negation(question.text) and not question.gap):
        return None
    referring = referring_options(question)
    said = [" ".join(option.casefold().split()).rstrip(".") for option in question.options]
    others = [place for place, option in enumerate(said) if option not in ("", said[key]) and place not in referring]
    if key in referring or not said[key] or len(others) < 2 or not asked.understands_probes:
        return None
    shares = [answer.probabilities[place] for place in others]
    if max(shares) < LEAST**2:  # A reader that is certain shows no second choice until its first is taken away.
        shares = asked.ask(in_order(question, others))
    return _Contest(asked, key, others[shares.index(max(shares))])


@dataclass(frozen=True)
class _Doubt:
    """`reason` names the check that flags the question, if one does. `score` is the probability that the answer is not
    the key. `again` says whether the model chose the same in another order of the options, if it was asked."""

    score: float
    reason: str | None
    contest: _Contest | None
    chance: float | None = None
    again: bool | None = None


def _doubt(asked: AskedQuestion, answer: Explanation) -> _Doubt:
    return asked.once(_by_chance if asked.is_calibrated else _by_certainty, answer)


def signs(asked: AskedQuestion, answer: Explanation) -> tuple[dispute.Signs, _Contest | None]:
    key_odds = log_odds(answer.probabilities[_key(answer)])
    contest = _contest(asked, answer) if key_odds < dispute.WORTH_ASKING else None
    return dispute.signs(asked.entry, key_odds, contest.supports if contest else None), contest


def _by_chance(asked: AskedQuestion, answer: Explanation) -> _Doubt:
    measured, contest = signs(asked, answer)
    score, chance = 1 - answer.probabilities[_key(answer)], dispute.chance(measured)
    doubt = _Doubt(score, None, contest, None if answer.question.key is None else chance)
    if asked.threshold is not None:
        return replace(doubt, reason="suspect-key") if answer.correct is False and score >= asked.threshold else doubt
    if chance < dispute.WORTH_A_LOOK:
        return doubt
    if contest and "no-right-option" in asked.checks and _may_all_be_wrong(contest):
        return replace(doubt, reason="no-right-option")
    if contest and "ambiguous" in asked.checks and min(contest.supports) > 0 and score < SUSPECT_KEY:
        return replace(doubt, reason="ambiguous")
    return replace(doubt, reason="suspect-key")


def _may_all_be_wrong(contest: _Contest, below: float = REJECTED) -> bool:
    has_a_way_out = bool(referring_options(contest.asked.entry.question))  # Such as "None of the above".
    return not has_a_way_out and contest.support(contest.key) < below and contest.support(contest.rival) < below


def _by_certainty(asked: AskedQuestion, answer: Explanation) -> _Doubt:
    """A key is flagged only if the model names the same other option under two orders of the options."""
    question, key, choice = answer.question, _key(answer), _choice(answer)
    belief, again = answer.probabilities[key], None
    order = probes.other_order(question)
    if choice != key and order != sorted(order):
        shown = asked.ask_in_full(in_order(question, order))
        if shown:
            belief, again = (belief + shown[order.index(key)]) / 2, order[shown.index(max(shown))] == choice
    contest = _contest(asked, answer) if {"ambiguous", "no-right-option"} & set(asked.checks) else None
    doubt = _Doubt(1 - belief, None, contest, again=again)
    if contest and "no-right-option" in asked.checks and _surely_all_wrong(contest):
        return replace(doubt, reason="no-right-option")
    threshold = SUSPECT_KEY if asked.threshold is None else asked.threshold
    if choice != key and again is not False and doubt.score >= threshold:
        return replace(doubt, reason="suspect-key")
    if contest and "ambiguous" in asked.checks and _both_hold(contest, SURE_ALONE):
        return replace(doubt, reason="ambiguous")
    return doubt


def _surely_all_wrong(contest: _Contest) -> bool:
    """Offered "None of the above", the model takes it."""
    asked = contest.asked
    return _may_all_be_wrong(contest, -SURE_ALONE) and asked.ask(probes.with_none(asked.entry.question))[-1] > 0.5


def _both_hold(contest: _Contest, above: float) -> bool:
    if _ASKS_FOR_THE_BEST.search(contest.asked.entry.question.text):
        return False
    return contest.support(contest.rival) > above and contest.support(contest.key) > above


def _fault(asked: AskedQuestion, answer: Explanation, message: str, score: float, evidence_for: int) -> Fault:
    return Fault(
        entry=asked.entry,
        message=message,
        score=score,
        answer=answer.label,
        confidence=answer.confidence,
        evidence=asked.evidence_for(evidence_for),
    )


def suspect_key(asked: AskedQuestion) -> Iterator[Fault]:
    """Every key has a finding, flagged or not."""
    answer, key = asked.answer, asked.entry.question.key_index
    if answer is None or key is None:
        return
    doubt, chosen = _doubt(asked, answer), f"{answer.label} ({percent(answer.confidence)})"
    flagged = doubt.reason == "suspect-key"
    if not answer.correct:
        message = f"prefers {chosen} to the key, {LETTERS[key]} ({percent(answer.probabilities[key])})"
        if doubt.again is not None:
            message += f", {'and does so again' if doubt.again else 'but not'} with the options in another order"
    elif flagged:
        second, rival = max((share, LETTERS[at]) for at, share in enumerate(answer.probabilities) if at != key)
        message = f"is unsure between the key, {chosen}, and {rival} ({percent(second)})"
    else:
        message = f"agrees with the key, {chosen}"
    message = " ".join([asked.speaker, f"{message}.", *(f"Note: {warning}." for warning in answer.warnings)])
    is_clear = flagged and not answer.correct and answer.confidence > 0.5 and doubt.score >= SUSPECT_KEY
    yield replace(
        _fault(asked, answer, message, doubt.score, _choice(answer)),
        flagged=flagged,
        chance=doubt.chance,
        suggested_key=answer.label if is_clear else None,
    )


def ambiguous(asked: AskedQuestion) -> Iterator[Fault]:
    """Good wrong options are near misses, which a small model accepts too. So that sign alone is only advice."""
    if (answer := asked.answer) is None:
        return
    doubt = _doubt(asked, answer)
    contest, is_advice = doubt.contest, doubt.reason is None
    if is_advice and not asked.understands_probes:
        yield from _even_split(asked, answer)
    elif is_advice and asked.is_calibrated and log_odds(1 - doubt.score) < HAS_A_RIVAL:
        contest = _contest(asked, answer)
        if contest and answer.probabilities[contest.rival] > CLEAR_RIVAL * doubt.score and _both_hold(contest, 0):
            yield replace(_both_accepted(contest, answer), is_advice=True)
    elif doubt.reason == "ambiguous" and contest:
        yield replace(_both_accepted(contest, answer), chance=doubt.chance)


def _both_accepted(contest: _Contest, answer: Explanation) -> Fault:
    key, rival = LETTERS[contest.key], LETTERS[contest.rival]
    accepted = f"{rival} as well as {'the key, ' * (answer.question.key is not None)}{key}"
    message = f"Asked about each option alone, the model accepts {accepted}."
    fault = _fault(contest.asked, answer, message, as_score(min(contest.supports)), contest.rival)
    return replace(fault, options=sorted([key, rival]))


def _even_split(asked: AskedQuestion, answer: Explanation) -> Iterator[Fault]:
    """A weak sign, for a reader that can only choose. With no third option it would mean mere ignorance."""
    (first, one), (second, other) = sorted(zip(answer.probabilities, LETTERS, strict=False), reverse=True)[:2]
    if len(answer.probabilities) > 2 and 4 * first * second >= EVEN_SPLIT and answer.question.key in (None, one, other):
        message = f"The model finds support for both {one} ({percent(first)}) and {other} ({percent(second)})."
        fault = _fault(asked, answer, message, 4 * first * second, _choice(answer))
        yield replace(fault, options=sorted([one, other]), is_advice=True)


def no_right_option(asked: AskedQuestion) -> Iterator[Fault]:
    if (answer := asked.answer) is None:
        return
    doubt = _doubt(asked, answer)
    if doubt.reason == "no-right-option" and (contest := doubt.contest):
        first = f"{'the key' if answer.question.key else 'the likeliest option'}, {LETTERS[contest.key]}"
        rival = f"the best of the others, {LETTERS[contest.rival]}"
        message = f"Asked about each option alone, the model doubts {first}, and {rival}."
        fault = _fault(asked, answer, message, as_score(-max(contest.supports)), _choice(answer))
        yield replace(fault, chance=doubt.chance)
