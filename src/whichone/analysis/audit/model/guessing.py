"""What a student could get right without reading. Measures are log-odds, as in `doubts`."""

from __future__ import annotations

import math
import re
from collections.abc import Iterator

from whichone.analysis.audit.exam import Fault
from whichone.analysis.audit.model import probes
from whichone.analysis.audit.model.asked_question import AskedQuestion, as_score, lead, log_odds, percent
from whichone.analysis.audit.rules.words import roots, telling_words
from whichone.core.schema import LETTERS
from whichone.core.shuffling import referring_options
from whichone.formats.summary import excerpt

COMMON_KNOWLEDGE = 5.0
SURE_WITHOUT_PASSAGE = 0.9  # For a reader that cannot say what kind of question it has.
OUT_OF_PLACE, WORTH_ASKING = 5.4, 2.0
NOT_ABSURD = 0.02  # A probability.

_ABOUT_THE_TEXT = re.compile(
    r"\bth(?:e|is) (?:author|writer|narrator|passage|text|article|story|chart|table|notice)\b(?! of [A-Z\"“])"
    r"|\bparagraph\b|\b(?:main (?:idea|point)|mainly about|best title)\b"
)
_PRONOUN = re.compile(r"\b(?:he|she|him)\b", re.I)
_DEFINITE = re.compile(r"\b(?:[Tt]he|[Tt]his) (?!following|opposite)([a-z]+)\b(?!(?: [a-z]+)? (?:of|that|which)\b)")


def _speaks_of_the_passage(stem: str, passage: str) -> bool:
    """ "When was the lighthouse built?" means the passage's lighthouse, though a model takes it for a quiz question."""
    things = " ".join(_DEFINITE.findall(stem))
    return bool(
        _ABOUT_THE_TEXT.search(stem[0].lower() + stem[1:])
        or _PRONOUN.search(stem)
        or set(roots(things)) & set(roots(passage))
    )


def answerable_without_passage(asked: AskedQuestion) -> Iterator[Fault]:
    """A model guesses many a sound question too. So the question must also read as one of general knowledge, and its
    key as a well-known fact.
    """
    entry, key = asked.entry, asked.entry.question.key_index
    if asked.answer is None or key is None or not entry.passage.strip() or entry.question.gap:
        return
    if asked.understands_probes:
        alone = probes.standing_alone(entry.question)
        if not alone.text or _speaks_of_the_passage(alone.text, entry.passage):
            return
        general = log_odds(asked.ask(probes.is_it_general(alone.text), passage=False)[0])
        if general < 0:
            return
        guess = asked.ask(alone, passage=False)
        if guess[key] <= 0.5:
            return
        known = log_odds(guess[key]) + math.log((len(guess) - 1) / 3)  # As if it had four options.
        famous = log_odds(asked.ask(probes.does_everyone_know(alone.text, alone.options[key]), passage=False)[0])
        score = as_score(general + 0.35 * min(known, 6) + 2 * min(famous, 1.5) - COMMON_KNOWLEDGE)
        flagged, message = score >= 0.5, "It reads as a question of general knowledge. "
    else:
        guess = asked.ask(entry.question, passage=False)
        score, flagged, message = guess[key], guess[key] >= SURE_WITHOUT_PASSAGE, ""
    message += f"With the passage taken away, the model still picks the key, {LETTERS[key]} ({percent(guess[key])})."
    if flagged:
        yield Fault(
            entry=entry,
            message=message,
            score=score,
            answer=LETTERS[key],
            confidence=guess[key],
            evidence=asked.evidence_for(key),
        )


def implausible_distractor(asked: AskedQuestion) -> Iterator[Fault]:
    """Guideline 29 of Haladyna, Downing and Rodriguez (2002). No one sign is enough, so five are added up.

    None of its words is the passage's. Beside the other distractors it is a poor guess, comic, ridiculous and odd.
    """
    entry, question = asked.entry, asked.entry.question
    if asked.answer is None or not entry.passage.strip() or question.gap:
        return
    passed_over = {question.key_index, asked.answer.index, *referring_options(question)}
    wrong = [place for place, option in enumerate(question.options) if option.strip() and place not in passed_over]
    comic = probes.which_is_funny(question.options)
    used = {*roots(entry.passage), *roots(question.text), *roots(comic.text)}  # "Funny" itself is no joke.
    words = {place: telling_words(question.options[place]).keys() for place in wrong}
    strange = {place: min(len(own), 3) for place, own in words.items() if own and not own & used}
    if question.key is None or len(wrong) < 2 or not strange or not asked.understands_probes:
        return
    guess = asked.ask(probes.standing_alone(question), passage=False)
    funny = asked.ask(comic, passage=False)
    odd = {
        place: own + 0.5 * lead(funny, place, wrong) - 0.6 * lead(guess, place, wrong) for place, own in strange.items()
    }
    if max(odd.values()) < WORTH_ASKING:
        return
    for probe in (probes.which_is_ridiculous(question), probes.which_is_odd(question.options)):
        reply = asked.ask(probe, passage=False)
        odd = {place: own + 0.5 * lead(reply, place, wrong) for place, own in odd.items()}
    oddness, place = max((own, place) for place, own in odd.items())
    if oddness < OUT_OF_PLACE:
        return
    # Made to choose, a very sure reader names some option in every question. So it may take its choice back.
    if asked.ask(probes.is_it_absurd(question.text, question.options[place]), passage=False)[0] > NOT_ABSURD:
        option = f"Option {LETTERS[place]}, {excerpt(question.options[place].rstrip('. '))},"
        message = f"{option} is so far from the passage and the other options that few students would pick it."
        yield Fault(entry=entry, message=message, score=as_score(oddness - OUT_OF_PLACE), options=[LETTERS[place]])
