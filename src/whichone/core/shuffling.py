"""Putting a question's options in another order without changing what any of them means.

No text is ever rewritten, because "A and C" may as well name two vitamins as two options. What refers to other
options, and what it refers to, keeps its place instead.
"""

from __future__ import annotations

import random
import re
from collections.abc import Sequence
from dataclasses import replace

from whichone.core.schema import LETTERS, Question

REMARKS = ("explanation", "feedback")  # The further fields of a question that speak of its key.

_CHOICES = r"(?:answers?|options?|choices?|alternatives?|responses?|statements?)"
_SOME = r"(?:all|none|both|neither|either|any|each|every\w*|nothing|no|not|only|more than one|one|two|three)"
_VERDICT = r"(?:(?:is|are)\s+)?(?:not\s+)?(?:correct|right|true|wrong|false|incorrect|possible|appl(?:y|ies))"
_THE_REST = rf"(?:the|these|them|those|two|three|four|above|following|others|{_CHOICES})"
_ABOUT_THE_OTHERS = re.compile(
    rf"\b(?:the|of|as|all|mentioned|listed|given|stated|{_CHOICES})\s+(?:aboves?|below)"
    r"(?=\W*$|\s+(?:is|are|and|but|except|two|three|four)\b)"
    rf"|\b{_SOME}\s+(?:of\s+)?the\s+(?:above|below|foregoing|preceding)\b"
    r"|\b(?:all|none|both|neither|any)\s+(?:of\s+)?the\s+(?:\w+\s+){1,2}above\W*$"
    rf"|\b(?:above|previous|preceding)[\s-]+(?:mentioned|{_CHOICES})\b"
    rf"|\b(?:the|all)\s+other\s+(?:(?:two|three|four)\s+)?{_CHOICES}\b"
    rf"|^\W*(?:all|none|both|neither|either|{_SOME}(?:\s+of)?(?:\s+{_THE_REST})+|(?:{_SOME}\s+)?other\s+{_CHOICES})"
    rf"(?:\s+(?:listed|given))?(?:\s+{_VERDICT})?\W*$"
    r"|(?:以上|上述)[都皆均全答选選说說各]|\b(?:las|los|as)\s+anteriores\b|\bci-dessus\b|\bces réponses\b"
    r"|\boben\s*genannten\b|\bdelle precedenti\b|(?:выше)?перечисленн|вышеуказанн",
    re.I,
)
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
_LETTER = r"(?<![\w'’-])[A-H](?![\w'’-])"
_SURELY_A_LETTER = re.compile(rf"(?!A (?!(?:is|was|and|or|but|because)\b)\w){_LETTER}|(?<=[a-z,] ){_LETTER}")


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


def movable_groups(question: Question) -> list[list[int]]:
    """The options' places in groups, within each of which the options may go in any order. The rest must stay."""
    count = len(question.options)
    if question.key_as_written:  # Its letters would no longer say what its author meant.
        return []
    fixed = referring_options(question).union(
        _named_in_prose(question.text, count), *(_named_by(option, question) for option in question.options)
    )
    groups: list[list[int]] = [[]]
    for place, option in enumerate(question.options):
        if speaks_of_the_rest(option):  # Nothing crosses it, so that the same options stay above it.
            groups.append([])
        elif place not in fixed and option.strip():
            groups[-1].append(place)
    return [group for group in groups if len(group) > 1]


def shuffled(places: Sequence[int], chance: random.Random) -> list[int]:
    """Of a generator's methods, only `random` is promised to give the same numbers in every release of Python."""
    return sorted(places, key=lambda _: chance.random())


def shuffled_order(question: Question, chance: random.Random) -> list[int]:
    """A random order for `reordered` that keeps every option's meaning."""
    order = list(range(len(question.options)))
    for group in movable_groups(question):
        for place, old in zip(group, shuffled(group, chance), strict=True):
            order[place] = old
    return order


def _with_new_letters(remark: object, order: Sequence[int]) -> object:
    """An explanation such as "B is right", followed by where the options that it names have gone.

    To keep those options in place instead would give every version the same key.
    """
    if not isinstance(remark, str) or not _SURELY_A_LETTER.search(remark):
        return remark
    named, now = set(re.findall(_LETTER, remark)), {LETTERS[old]: LETTERS[new] for new, old in enumerate(order)}
    moves = [f"{letter} is now {now[letter]}" for letter in sorted(named) if now.get(letter, letter) != letter]
    return f"{remark} (The options were shuffled: {', '.join(moves)}.)" if moves else remark


def reordered(question: Question, order: Sequence[int]) -> Question:
    """The question with option `order[0]` first, and so on. The key and the options' feedback follow."""
    if sorted(order) != list(range(len(question.options))):
        raise ValueError(f"{list(order)} is no order of {len(question.options)} options")
    key = None if question.key_index is None else LETTERS[order.index(question.key_index)]
    extra = {name: _with_new_letters(it, order) if name in REMARKS else it for name, it in question.extra.items()}
    if isinstance(feedback := extra.get("option_feedback"), list):
        followed = (feedback[old] if old < len(feedback) else "" for old in order)
        extra["option_feedback"] = [_with_new_letters(remark, order) for remark in followed]
    return replace(question, options=[question.options[old] for old in order], key=key, extra=extra)
