"""Faults among a question's options."""

from __future__ import annotations

import re
from collections.abc import Iterator

from whichone.analysis.audit.exam import Entry, Fault
from whichone.core.schema import LETTERS
from whichone.core.shuffling import referring_options
from whichone.formats.summary import excerpt

# A bare "None" or "Both" is left alone: it is as often a plain answer.
_ALL_OR_NONE = re.compile(
    r"\b(?:all|none|both|neither|any|no)\b.*\b(?:above|below|these|those|answers?|options?|choices?|correct|(?-i:[A-H]))\b",
    re.IGNORECASE,
)


def empty_option(entry: Entry) -> Iterator[Fault]:
    for letter, option in entry.options.items():
        if not option.strip():
            message = f"Option {letter} is empty." + " It is the key." * (letter == entry.question.key)
            yield Fault(message=message, options=[letter])


def duplicate_option(entry: Entry) -> Iterator[Fault]:
    """Options that differ only in case or a full stop score lower: a question may be about just that."""
    alike: dict[str, dict[str, str]] = {}
    for letter, option in entry.options.items():
        if spaced := " ".join(option.split()):
            alike.setdefault(spaced.casefold().rstrip(". ") or spaced, {})[letter] = spaced
    for group in (group for group in alike.values() if len(group) > 1):
        same = len(set(group.values())) == 1
        message = f"Options {' and '.join(group)} are the same{'' if same else ' but for capitals or a full stop'}."
        message += " One of them is the key." * (entry.question.key in group)
        yield Fault(message=message, score=1.0 if same else 0.7, options=group)


def all_or_none(entry: Entry) -> Iterator[Fault]:
    """Guidelines 25 and 26 of Haladyna, Downing and Rodriguez (2002). Such an option rewards partial knowledge."""
    suspects = {letter: option for letter, option in entry.options.items() if _ALL_OR_NONE.search(option[:200])}
    referring = referring_options(entry.question) if suspects else ()
    if letters := [letter for letter in suspects if LETTERS.index(letter) in referring]:
        said = " ".join(f"Option {letter} is {excerpt(suspects[letter].rstrip('. '))}." for letter in letters)
        yield Fault(message=f"{said} A student can judge that without knowing the answer.", options=letters)
