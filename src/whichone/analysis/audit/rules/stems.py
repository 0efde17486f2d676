"""Faults in a question's own wording."""

from __future__ import annotations

import re
from collections.abc import Iterator

from whichone.analysis.audit.exam import Entry, Exam, Fault
from whichone.analysis.audit.rules.words import QUOTED

# A negative that turns the choice round. That of "Why did she not go?" or "What if it does not rain?" is only content.
_NEW_CLAUSE = r"\b(?:why|how|if|when|because|although|but|who|that|means?|shows?|so|since|reasons?(?! (?:is|was)))\b"
_SAME_CLAUSE = rf"(?:(?!{_NEW_CLAUSE})[^.?!\"“]){{0,150}}?"
# "Least likely" turns it round too. "Costs the least" and "the least time" only compare amounts.
_LEAST = r"(?<!at )least(?![\W_]*$| (?:money|time|amount|number|expensive)\b)"
_NOT = rf"(?<![^\W_])((?<!for )not(?! only| to )|cannot|\w+n['’]t|never|{_LEAST}|false|untrue|incorrect)(?![^\W_])"
_NEGATIVE = re.compile(
    r"(?:\b(?:which|what)\b(?: [^.?!]{0,40}?\b(?:is|was) (?:an? \w+|something) that)?"
    r"|^\W*(?:who|where|when(?= (?:is|are|was|were|do|does|did|can)\b))\b)"
    rf"{_SAME_CLAUSE}{_NOT}"
    r"|(?<![^\W_])(except)(?![^\W_])"
    r"|\b(?:passage|text|article|story|author|writer) (?:does |did )?(not|doesn['’]t|didn['’]t) "
    r"(?:mention|say|tell|state|give|discuss|include|list|describe)\b(?!.{0,40}\bbut\b)"
    r"|\bit is (not) (?:true|stated|mentioned)\b"
    rf"|^(?:one \w+ that)?{_SAME_CLAUSE}{_NOT}"
    r"(?: (?:include|contain|mention|offer|need|have)| \w+ (?:is|was))?[\s_.:…]*$",
    re.IGNORECASE,
)
_PASSED_OVER = re.compile(rf"{QUOTED.pattern}|, (?:who|which) [^,]{{1,80}},")


def negation(stem: str) -> re.Match[str] | None:
    """Where a question asks for the option that is false. Quotations and asides are passed over."""
    return _NEGATIVE.search(_PASSED_OVER.sub(lambda found: f" {'x' * (len(found[0]) - 2)} ", stem))


def negative_stem(entry: Entry) -> Iterator[Fault]:
    """Guideline 17 of Haladyna, Downing and Rodriguez (2002). A student who misses the word gives the opposite."""
    stem = entry.question.text
    if found := negation(stem):
        start, end = found.span(found.lastindex or 0)
        word = stem[start:end]
        in_capitals = word.isupper() or word.endswith(("NOT", "N'T", "N’T"))
        marked = stem[:start].endswith(tuple("*_>")) or any(
            word in part and len(part) < len(stem) / 2 for part in entry.question.emphasised
        )
        if not in_capitals and not marked:
            yield Fault(message=f'The question turns on "{word}", which is easy to miss.')


def empty_question(exam: Exam) -> Iterator[Fault]:
    """A bank of story endings has passages and no questions, on purpose. A cloze question never has its own."""
    if any(entry.question.text.strip() or not entry.passage.strip() for entry in exam.entries):
        empty = (entry for entry in exam.entries if not entry.question.text.strip() and not entry.question.gap)
        yield from (Fault(entry=entry, message="There are options, but no question.") for entry in empty)
