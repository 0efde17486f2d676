"""Putting a question's options in another order without changing what any of them means.

No text is ever rewritten, because "A and C" may as well name two vitamins as two options. What refers to other
options, and what it refers to, keeps its place instead. `referring_options` finds the options that surely refer to
others. `movable_groups` is more careful, and also holds those that only might.
"""

from __future__ import annotations

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from whichone.core.references import bare_labels, is_understood
from whichone.core.remarks import with_order_noted
from whichone.core.schema import LETTERS, Question

_CHOICES = r"(?:answers?|options?|choices?|alternatives?|responses?|statements?)"
_SOME = r"(?:all|none|both|neither|either|any|each|every\w*|nothing|no|not|only|more than one|one|two|three)"
_VERDICT = r"(?:(?:is|are)\s+)?(?:not\s+)?(?:correct|right|true|wrong|false|incorrect|possible|appl(?:y|ies))"
_THE_REST = rf"(?:the|these|them|those|two|three|four|above|following|others|{_CHOICES})"
_ABOUT_THE_OTHERS = re.compile(
    rf"\b(?:the|of|as|all|mentioned|listed|given|stated|{_CHOICES})\s+(?:aboves?|below)"
    r"(?=\W*$|\s+(?:is|are|and|but|except|two|three|four)\b)"
    rf"|\b{_SOME}\s+(?:of\s+)?the\s+(?:above|below|foregoing|preceding|previous|aforementioned)\b"
    r"|\b(?:all|none|both|neither|any)\s+(?:of\s+)?the\s+(?:\w+\s+){1,2}above\W*$"
    rf"|\b(?:above|previous|preceding)[\s-]+(?:mentioned|{_CHOICES})\b"
    r"|^\W*(?:all|none|both|neither|any|each)\s+(?:of\s+)?th[eo]se\s+\w+\W*$"
    rf"|\b(?:the|all)\s+other\s+(?:(?:two|three|four)\s+)?{_CHOICES}\b"
    rf"|^\W*(?:all|none|both|neither|either|{_SOME}(?:\s+of)?(?:\s+{_THE_REST})+|(?:{_SOME}\s+)?other\s+{_CHOICES})"
    rf"(?:\s+(?:listed|given))?(?:\s+{_VERDICT})?\W*$"
    r"|(?:以上|上述)[都皆均全答选選说說各]|\b(?:las|los|as)\s+anteriores\b|\bci-dessus\b|\bces réponses\b"
    r"|\boben\s*genannten\b|\bdelle precedenti\b|(?:выше)?перечисленн|вышеуказанн",
    re.I,
)
# "All", "none", "both" and "above" in the languages that exams are often written in.
_MAY_SUM_UP = re.compile(
    r"^\W*(?:all|none|both|neither|either|any|each|every(?:thing)?|nothing|same|more than one|not (?:all|any)"
    r"|tod[ao]s|ningun[ao]|amb[ao]s|nenhuma?|tou(?:te)?s|aucune?|les deux|alle[s]?|keine[rs]?|beides?|geen|tutt[ei]"
    r"|nessun[ao]|entramb[ei]|wszystk\w+|żadn\w+|вс[её]|ни|об[ае]|hepsi|hiçbiri|semua\w*|tất cả|cả|không có|lahat)\b"
    rf"|\b(?:above|below|previous|preceding|foregoing|aforementioned|listed|mentioned|these|the others|{_CHOICES})\b"
    r"|\b(?:all|none|both|neither|any|each|one|two|three) of (?:them|those)\b"
    r"|以上|上述|都|皆|全部|上記|すべて|全て|いずれ|모두|없음|جميع|كل ما|सभी|कोई नहीं|ทุกข้อ",
    re.I,
)
_POINTING = frozenset(
    [
        "all",
        "both",
        "each",
        "every",
        "any",
        "either",
        "neither",
        "none",
        "nothing",
        "everything",
        "something",
        "other",
        "others",
        "another",
        "else",
        "rest",
        "these",
        "those",
        "them",
        "first",
        "second",
        "third",
        "last",
        "former",
        "latter",
        "same",
        "correct",
        "right",
        "wrong",
        "true",
        "false",
        "answer",
        "answers",
        "aota",
        "nota",
    ]
)
_WITHOUT_CONTENT = _POINTING.union(
    [
        "a",
        "an",
        "the",
        "of",
        "for",
        "to",
        "as",
        "than",
        "in",
        "and",
        "or",
        "nor",
        "but",
        "not",
        "no",
        "some",
        "one",
        "ones",
        "two",
        "three",
        "four",
        "more",
        "only",
        "it",
        "they",
        "there",
        "is",
        "are",
        "were",
        "was",
        "be",
        "can",
        "could",
        "may",
        "would",
        "do",
        "given",
        "here",
        "this",
        "that",
        "reason",
        "reasons",
        "thing",
        "things",
        "ways",
        "sort",
        "together",
        "apply",
    ]
)
_COUNTS_AND_POINTS = re.compile(
    r"\b(?:all|both|none|neither|each|every|any)\b.*\b(?:(?:are|is) (?:all |both )?(?:right|correct|true|wrong|false)"
    r"|(?:before|after) this|earlier|the ones)\b|\bthe one (?:before|after|above|below|under|over)\b",
    re.I,
)
_ORDINAL = re.compile(r"\b(?:first|second|third|fourth|1st|2nd|3rd|4th|last)\b(?=\W*(?:$|and|n?or|one|two|the))", re.I)
_BY_POSITION = re.compile(
    rf"\b(?:first|second|third|fourth|last)\s+(?:(?:two|three)\s+)?{_CHOICES}\b|\b(?:option|choice)s?\s+\(?[1-8]\b"
    r"|^\W*(?:only\s+)?the\s+(?:(?:first|last)\s+(?:two|three)|former|latter)(?:\s+only)?\W*$",
    re.I,
)
_SIGN = r"(?<![^\W_])(?<!['’])(?:[A-Za-z]|[1-8])(?![^\W_]|['’])"
_JOINING = re.compile(
    rf"\b(?:both|and|or|nor|neither|either|only|but|not|all|of|except|as well as|the|same|as|{_CHOICES}|{_VERDICT}"
    r"|et|und|ou|oder|ambas)\b|[\W_]|[和与與或都对對]",
    re.I,
)
_NAMED_IN_PROSE = re.compile(
    rf"(?i:\b{_CHOICES}|\bboth|\bn?either)\s+(?:is\s+)?(\(?[A-Z]\b\)?(?:\s*(?:,|and|n?or|&|/)\s*\(?[A-Z]\b\)?)*)"
    rf"|\b([A-Z](?:\s*(?:,|and|n?or|&|/)\s*[A-Z])*)\)?\s+(?=is\b|are\b){_VERDICT}\b"
)


def _places(signs: Sequence[str], count: int) -> set[int]:
    """The options that these letters or numbers stand for. Empty if one of them stands for none."""
    places = {int(sign) - 1 if sign.isdigit() else LETTERS.index(sign.upper()) for sign in signs}
    return places if all(place < count for place in places) else set()


def _named_in_prose(text: str, count: int) -> set[int]:
    """The options named in a sentence such as "Why is option B wrong?"."""
    if _BY_POSITION.search(text):
        return set(range(count))
    lists = (match[1] or match[2] for match in _NAMED_IN_PROSE.finditer(text))
    return {place for letters in lists for place in _places(re.findall("[A-Z]", letters), count)}


def _named_by(option: str, question: Question) -> set[int]:
    """The options that this one names, as "Both A and B" does."""
    count = len(question.options)
    spaced = re.sub(r"(?<=[A-Z])(?=and|[一-鿿])|(?:(?<=and)|(?<=[一-鿿]))(?=[A-Z])", " ", option)
    signs = re.findall(_SIGN, spaced)
    if not signs or _JOINING.sub("", re.sub(_SIGN, " ", spaced)):
        return _named_in_prose(option, count)
    if any(sign.isdigit() for sign in signs):
        # Among options that are all numbers, "1 and 2" is about paragraphs or statements, and a lone "2" is an amount.
        is_worded = sum(not re.search(r"\d", other) for other in question.options) >= 2
        return _places(signs, count) if is_worded and re.search(r"\b(?:and|n?or)\b|&", option, re.I) else set()
    if span := re.fullmatch(r"\W*([A-Za-z])\s*[-–]\s*([A-Za-z])\W*", option):
        signs += LETTERS[LETTERS.index(span[1].upper()) : LETTERS.index(span[2].upper())]
    return _places(signs, count)


def speaks_of_the_rest(option: str) -> bool:
    """Whether an option is like "All of the above", "None of these" or "Neither"."""
    return len(option) < 200 and bool(_ABOUT_THE_OTHERS.search(option.strip()))


def referring_options(question: Question) -> set[int]:
    """The places of the options that mean nothing without the others: "All of the above", "Both A and B"."""
    return {
        place
        for place, option in enumerate(question.options)
        if speaks_of_the_rest(option) or _named_by(option, question)
    }


def _might_name(option: str, question: Question) -> set[int]:
    """The options that this one could mean: by their labels, as in "A y B" or "Passage A", or by their places."""
    count = len(question.options)
    if len(_ORDINAL.findall(option)) > 1 or len(re.findall(r"\b[FGHJ]\b", option)) > 1:  # Some papers letter from F.
        return set(range(count))
    # Where most options hold numbers, those are amounts, paragraphs or statements.
    by_number = sum(not re.search(r"\d|\b[IV]+\b|[①-⑨]", other) for other in question.options) >= 2
    return _named_by(option, question) | bare_labels(option, count, numbers=by_number)


def _has_no_subject(option: str) -> bool:
    """Whether an option only counts, points and judges, as "The rest are wrong" does, or counts what it points at."""
    words = re.findall(r"[^\W\d_]+", option.casefold())
    is_empty = _WITHOUT_CONTENT.issuperset(words) and not _POINTING.isdisjoint(words)
    return is_empty or bool(_COUNTS_AND_POINTS.search(option))


def _might_sum_up(question: Question, passage: str | None) -> set[int]:
    """The options that could speak of the others, in any language."""
    *others, last = question.options
    places = {
        place
        for place, option in enumerate(question.options)
        if len(_MAY_SUM_UP.findall(option)) > (len(option.split()) > 7)
        or _has_no_subject(option)  # A long one needs two.
    }
    if passage is not None and not is_understood(last, " ".join([passage, question.text, *others])):
        is_a_word = len(last.split()) == 1 and last.isascii()
        places |= set() if is_a_word and is_understood(question.text) else {len(others)}
    return places if len(others) > 1 else set()


def movable_groups(question: Question, passage: str | None = None) -> list[list[int]]:
    """The options' places in groups, within each of which the options may go in any order. The rest must stay.

    Give the passage's text where a mistake would reach students. A last option then also stays if its words are
    neither common English nor the passage's, since nothing shows that it is free.
    """
    count = len(question.options)
    if question.key_as_written:  # Its letters would no longer say what its author meant.
        return []
    fixed = _named_in_prose(question.text, count) | bare_labels(question.text, count)
    for place, option in enumerate(question.options):
        if named := _might_name(option, question):
            fixed |= {place, *named}
    summing_up = _might_sum_up(question, passage)
    groups: list[list[int]] = [[]]
    for place, option in enumerate(question.options):
        if place in summing_up or speaks_of_the_rest(option):  # Nothing crosses it, so the same options stay above it.
            groups.append([])
        elif place not in fixed and option.strip():
            groups[-1].append(place)
    return [group for group in groups if len(group) > 1]


def may_shuffle(question: Question, passage: str = "") -> bool:
    """Whether a learning platform may show the options in any order at all."""
    return movable_groups(question, passage) == [list(range(len(question.options)))]


def shuffled(places: Sequence[int], chance: random.Random) -> list[int]:
    """Of a generator's methods, only `random` is promised to give the same numbers in every release of Python."""
    return sorted(places, key=lambda _: chance.random())


def shuffled_order(question: Question, chance: random.Random, passage: str = "") -> list[int]:
    """A random order for `reordered` that keeps every option's meaning."""
    order = list(range(len(question.options)))
    for group in movable_groups(question, passage):
        for place, old in zip(group, shuffled(group, chance), strict=True):
            order[place] = old
    return order


def reordered(question: Question, order: Sequence[int]) -> Question:
    """The question with option `order[0]` first, and so on. The key and the options' feedback follow."""
    if sorted(order) != list(range(len(question.options))):
        raise ValueError(f"{list(order)} is no order of {len(question.options)} options")
    key = None if question.key_index is None else LETTERS[order.index(question.key_index)]
    extra = with_order_noted(question.extra, order)
    return replace(question, options=[question.options[old] for old in order], key=key, extra=extra)
