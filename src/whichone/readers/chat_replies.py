"""Finding the option that a chat model's reply gives as its answer.

"Not A, the answer is B" gives B. "I cannot choose between A and B" gives none, and so does reasoning that was cut off.
A wrong letter does more harm than none, so a reply in a form that is not known here gives none.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from whichone.core.schema import LETTERS

# A capital that stands alone. "A" before a word is the article, unless that word is one such as "is" or "or".
LETTER = re.compile(
    r"(?<![^\W_])(?<!['’]\w)(?!A +(?!(?:is|because|since|as|or|and|would|seems)\b)\w)[A-H](?![^\W_]|-\w|['’]\w)"
)
_MARKS = r"""[\s*_#`"'“”(){}\[\]<>$\\]*"""
_CLAUSE_END = re.compile(r"[.!?;,]\s|\b(?:but|so|therefore|thus|hence)\b", re.I)
_ANNOUNCED = re.compile(
    rf"(?:\b(?:answer|(?:correct|right|best) (?:option|choice|letter|one))\b{_MARKS}"
    r"(?:(?:[\w' ]{0,40} )?(?:is|be)\b(?: \w+ly)?:?|[:=>-])"
    r"|\b(?:I(?:['’]d|['’]ll| would| will)? (?:choose|pick|select|say|go with)|it(?: is|['’]s| must be)|boxed)\b)"
    rf"{_MARKS}(?:(?:option|choice|letter|text){_MARKS})?$",
    re.I,
)
_ALONE = re.compile(rf"(?:^|[:\n]){_MARKS}(?:option{_MARKS})?$", re.I)
_CALLED_RIGHT = re.compile(rf"{_MARKS}(?:is|would be) (?:the )?(?:correct|right|best|answer)\b", re.I)
_DOUBTED = re.compile(r"n['’]t\b|\b(?:not|cannot|never|if|whether|unless|suppose|wrong|incorrect|unsure)\b", re.I)
_TAKEN_BACK = re.compile(
    rf"{_MARKS}(?:\?|[,/&]?{_MARKS}(?:(?:or|and)\b{_MARKS}(?:\w+ )?)?(?-i:[A-H])(?:\s*$|[^\w\s]| or\b| and\b)"
    r"|(?:is|would be) (?:not|wrong|incorrect)\b)",
    re.I,
)
_SECOND_THOUGHTS = re.compile(r"\b(?:but|however|wait|actually|although|let me|let['’]s)\b", re.I)
_RULED_OUT = re.compile(
    r"[^.]*(?:\.\W*(?:this|that|it) is )?\b(?:wrong|incorrect|not (?:correct|right|the answer))\b|no\b", re.I
)
_LONGEST_CLAUSE = 200  # Characters.


def without_thinking(text: str) -> str:
    """What follows the model's thoughts. It is empty if they never end."""
    return text.rpartition("</think>")[2].partition("<think>")[0]


def stated_letter(text: str, options: Sequence[str], cut_off: bool = False) -> re.Match[str] | None:
    """Where the reply gives one option's letter as its answer."""
    named = [found for found in LETTER.finditer(text) if found[0] in LETTERS[: len(options)]]
    stated = [found for found in named if _is_stated(found)]
    if stated and "final answer" in _clause_before(stated[-1]).lower():
        stated = stated[-1:]
    if len({found[0] for found in stated}) > 1:
        return None
    if stated:
        return None if cut_off and _SECOND_THOUGHTS.search(text, stated[-1].end()) else stated[-1]
    if cut_off or not named:
        return None
    return _closing(named, options) or _opening(named, options)


def whole_reply(text: str, options: Sequence[str]) -> str | None:
    """The letter of the option whose own words, or whose small letter, are all that the reply says."""
    said = _plain(text)
    same = [
        letter for letter, option in zip(LETTERS, options, strict=False) if said in (_plain(option), letter.lower())
    ]
    return same[0] if said and len(same) == 1 else None


def _plain(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def _clause_before(found: re.Match[str]) -> str:
    return _CLAUSE_END.split(found.string[max(found.start() - _LONGEST_CLAUSE, 0) : found.start()])[-1]


def _is_stated(found: re.Match[str]) -> bool:
    """As in "The answer is B" and "B is correct"."""
    before = _clause_before(found)
    if _DOUBTED.search(before) or _TAKEN_BACK.match(found.string, found.end()):
        return False
    one_of_several = re.search(rf"\b(?:or|and|nor){_MARKS}$", before)
    return bool(_ANNOUNCED.search(before) or (_CALLED_RIGHT.match(found.string, found.end()) and not one_of_several))


def _closing(named: Sequence[re.Match[str]], options: Sequence[str]) -> re.Match[str] | None:
    """A letter that ends the reply, where any other was denied, as in "Not A, but B"."""
    last = named[-1]
    before, after = _clause_before(last), last.string[last.end() :]
    ends_it = _plain(after) in ("", _plain(options[LETTERS.index(last[0])])) and not after.startswith("?")
    others_denied = all(found[0] == last[0] or _DOUBTED.search(_clause_before(found)) for found in named)
    in_a_list = re.search(rf"\b[A-H]{_MARKS},{_MARKS}$", last.string[: last.start()][-20:])
    alone = _ALONE.search(before) and not _DOUBTED.search(before) and not in_a_list
    return last if ends_it and others_denied and alone else None


def _opening(named: Sequence[re.Match[str]], options: Sequence[str]) -> re.Match[str] | None:
    """A letter that opens the reply, as in "B. The ferry was late", unless the reply goes through the options."""
    first, text = named[0], named[0].string
    if not re.fullmatch(rf"{_MARKS}(?:option{_MARKS})?", text[: first.start()], re.I):
        return None
    rest = text[first.end() :].replace(options[LETTERS.index(first[0])], "", 1)
    set_apart = re.match(r"[*_]*(?:[.):\]]|\s*\n| [-–—] |,? (?:because|since)\b)", text[first.end() :])
    other_labels = any(
        found[0] != first[0] and re.match(r"[*_]*[.):]", rest[found.end() :]) for found in LETTER.finditer(rest)
    )
    return (
        first
        if set_apart and not other_labels and not _RULED_OUT.match(rest.partition("\n")[0].lstrip(" .):]*_-–—"))
        else None
    )
