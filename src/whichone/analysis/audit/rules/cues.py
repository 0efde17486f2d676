"""Wording that lets a student find the key without reading.

The numbers are those of the guidelines in Haladyna, Downing and Rodriguez (2002).
"""

from __future__ import annotations

import re
from collections.abc import Iterator

from whichone.analysis.audit.exam import Entry, Fault
from whichone.analysis.audit.rules.stems import negation
from whichone.analysis.audit.rules.words import BLANK, WORD, article, is_plural, listed, roots, telling_words
from whichone.core.shuffling import speaks_of_the_rest
from whichone.formats.summary import counted

LONGER_THAN_ANY, LONGER_THAN_MEAN, MORE_WORDS = 1.5, 1.9, 3
LONGEST_ECHO = 16  # Words of a key for each one that it repeats. In a longer key the echo is not heard.
TOPIC = 6  # A word that the passage uses this often is its topic.
CLAIM = range(4, 26)  # Words. In a shorter option "only" is a plain answer, and a longer one has it by chance.

_THEN_THE_OPTION = rf"(?:\s*{BLANK}|\s*[:?]?\s*$)"
_ARTICLE = re.compile(rf"(?<![\w/(\"“'‘-])(an?|An?(?=\s*_)){_THEN_THE_OPTION}")
_WANTS_PLURAL = re.compile(
    rf"\b(are|were|these|those|several|many|both|two|three|four){_THEN_THE_OPTION}"
    r"|\b(?:which|what|who) (two|three|(?:are|were)(?= the \w+(?: \w+)?s\b))\b",
    re.IGNORECASE,
)
_WANTS_SINGULAR = re.compile(rf"\b(is|was){_THEN_THE_OPTION}")
_ONE_THING = re.compile(r"(?:an?|one|the|his|her|its|their) ", re.IGNORECASE)
_VERBS = ({"is", "was", "has", "does"}, {"are", "were", "have", "do"})
_ABSOLUTE = re.compile(
    r"\b(?:always|never|completely|entirely|totally|absolutely|definitely|impossible|invariably|forever|solely|"
    r"exclusively|without exception)\b",
    re.IGNORECASE,
)
_SWEEPING = re.compile(
    r"(?<!not )(?<!at )\b(?:all(?! over| day| kinds)|every(?! (?:day|week|month|year|morning|evening|night)\b)|"
    r"everyone|everybody|everything|everywhere|none|nobody|no one|nothing|only(?! \d)|ever)\b",
    re.IGNORECASE,
)


def _key_and_distractors(entry: Entry) -> tuple[str, dict[str, str]] | None:
    """Leaves out options that are empty or like "None of the above", which have checks of their own."""
    options = {letter: text for letter, text in entry.options.items() if text.strip() and not speaks_of_the_rest(text)}
    key = options.pop(entry.question.key or "", None)
    return (key.strip(), {letter: text.strip() for letter, text in options.items()}) if key and options else None


def long_key(entry: Entry) -> Iterator[Fault]:
    """Guideline 24. A writer qualifies the right answer until it is safe, and students learn to pick the longest."""
    if not (found := _key_and_distractors(entry)):
        return
    key, distractors = found
    lengths = [len(text) for text in distractors.values()]
    words, most = len(key.split()), max(len(text.split()) for text in distractors.values())
    stands_out = len(key) >= max(LONGER_THAN_ANY * max(lengths), LONGER_THAN_MEAN * sum(lengths) / len(lengths))
    if stands_out and words >= most + MORE_WORDS:
        message = f"The key has {words} words, and no other option has more than {counted(most, 'word')}."
        yield Fault(message=message, score=1 - max(lengths) / len(key), options=[entry.question.key or ""])


def grammar_cue(entry: Entry) -> Iterator[Fault]:
    """Guideline 28c. An option that does not fit the question's grammar can be ruled out unread."""
    if found := _misfit_article(entry) or _misfit_number(entry):
        cue, misfits = found
        verb = "does" if len(misfits) == 1 else "do"
        yield Fault(message=f"{listed(misfits)} {verb} not fit {cue}.", options=misfits)


def _misfit_article(entry: Entry) -> tuple[str, list[str]] | None:
    if not (found := _ARTICLE.search(entry.question.text)):
        return None
    options = {letter: text for letter, text in entry.options.items() if article(text) and not speaks_of_the_rest(text)}
    ends_the_sentence = not WORD.search(entry.question.text, found.end())
    misfits = [
        letter
        for letter, text in options.items()
        if article(text) != found[1].lower() or (ends_the_sentence and len(text.split()) == 1 and is_plural(text))
    ]
    return (f'after "{found[1]}"', misfits) if 0 < len(misfits) < len(options) else None


def _misfit_number(entry: Entry) -> tuple[str, list[str]] | None:
    """Telling nouns from other words takes a parser, so this speaks only where the key alone agrees."""
    if not (found := _key_and_distractors(entry)) or len(found[1]) < 2:
        return None
    (key, distractors), stem = found, entry.question.text
    others = list(distractors.values())
    if (cue := _WANTS_PLURAL.search(stem)) and is_plural(key) and not any(map(is_plural, others)):
        word = cue[1] or cue[2]
        if word.lower() not in ("are", "were") or any(map(_ONE_THING.match, others)):
            return f'with the plural "{word}"', list(distractors)
    if (cue := _WANTS_SINGULAR.search(stem)) and _ONE_THING.match(key) and not is_plural(key):  # noqa: SIM102
        if all(map(is_plural, others)):
            return f'with the singular "{cue[1]}"', list(distractors)
    verb, verbs = key.split()[0], {text.split()[0] for text in others}
    if any(verb in one and verbs <= other for one, other in (_VERBS, _VERBS[::-1])):
        return f'the subject, which takes "{verb}"', list(distractors)
    return None


def stem_gives_away(entry: Entry) -> Iterator[Fault]:
    """Guideline 28b. Students pick the option that echoes the question. A name is no echo, nor the passage's topic."""
    if not (found := _key_and_distractors(entry)) or len(found[1]) < 2 or negation(entry.question.text):
        return
    key, distractors = found
    asked = {stem: word for stem, word in telling_words(entry.question.text).items() if word.islower()}
    in_key = asked.keys() & telling_words(key)
    in_others = [asked.keys() & telling_words(text) for text in distractors.values()]
    echoed = in_key.difference(*in_others)
    if not echoed or len(in_key) <= max(map(len, in_others)):
        return
    lost_in_the_key = len(key.split()) > LONGEST_ECHO * len(echoed)
    if not lost_in_the_key and (len(echoed) > 1 or roots(entry.passage).count(*echoed) < TOPIC):
        words = listed(f'"{word}"' for stem, word in asked.items() if stem in echoed)
        message = f"Only the key repeats {words} from the question."
        yield Fault(message=message, score=1 - 0.5 ** len(echoed), options=[entry.question.key or ""])


def _absolute_word(option: str) -> str | None:
    is_claim = len(option.split()) in CLAIM
    found = _ABSOLUTE.search(option) or (_SWEEPING.search(option) if is_claim else None)
    return found[0].lower() if found else None


def absolute_words(entry: Entry) -> Iterator[Fault]:
    """Guideline 28a. A sweeping statement is seldom true, and students know it. One such option is no pattern."""
    if not (found := _key_and_distractors(entry)) or re.search(r"\bhow often\b", entry.question.text, re.IGNORECASE):
        return
    key, distractors = found
    if _ABSOLUTE.search(key) or _SWEEPING.search(key):
        return
    words = {letter: word for letter, text in distractors.items() if (word := _absolute_word(text))}
    if len(words) >= 2:
        shown = listed(f'{letter} ("{word}")' for letter, word in words.items())
        message = f"{shown} make sweeping claims, and the key does not."
        yield Fault(message=message, score=len(words) / len(distractors), options=words)
