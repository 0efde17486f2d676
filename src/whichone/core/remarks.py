"""The explanations and feedback that speak of a question's key, and must follow it when it changes."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any

from whichone.core.schema import LETTERS

REMARKS = ("explanation", "feedback")  # The further fields that a printed key shows.
EARLIER_KEY = "[Written for the earlier key, "

_ABOUT_THE_KEY = re.compile("expla|feedback|rationale|reason|解析", re.I)
_LETTER = r"(?<![\w'’-])[A-H](?![\w'’-])"
_SURELY_A_LETTER = re.compile(rf"(?!A (?!(?:is|was|and|or|but|because)\b)\w){_LETTER}|(?<=[a-z,] ){_LETTER}")


def with_earlier_key_noted(extra: Mapping[str, Any], was: str, now: str | None) -> dict[str, Any]:
    """A question's further fields after its key has moved from the option `was` to the option `now`.

    Each explanation and feedback says which answer it was written for, until the key returns to that answer.
    """

    def noted(remark: object) -> object:
        if isinstance(remark, list):
            return list(map(noted, remark))
        if not isinstance(remark, str) or not remark.strip():
            return remark
        if remark.startswith(EARLIER_KEY):
            return remark.removeprefix(f"{EARLIER_KEY}“{now}”.] ")
        return f"{EARLIER_KEY}“{was}”.] {remark}"

    return {name: noted(it) if _ABOUT_THE_KEY.search(name) else it for name, it in extra.items()}


def without_key_note(remark: str) -> str:
    return remark.partition("”.] ")[2] if remark.startswith(EARLIER_KEY) else remark


def _with_new_letters(remark: object, order: Sequence[int]) -> object:
    """An explanation such as "B is right", followed by where the options that it names have gone.

    To keep those options in place instead would give every version the same key.
    """
    if not isinstance(remark, str) or not _SURELY_A_LETTER.search(remark):
        return remark
    named, now = set(re.findall(_LETTER, remark)), {LETTERS[old]: LETTERS[new] for new, old in enumerate(order)}
    moves = [f"{letter} is now {now[letter]}" for letter in sorted(named) if now.get(letter, letter) != letter]
    return f"{remark} (The options were shuffled: {', '.join(moves)}.)" if moves else remark


def with_order_noted(extra: Mapping[str, Any], order: Sequence[int]) -> dict[str, Any]:
    """A question's further fields after option `order[0]` has come first, and so on."""
    noted = {name: _with_new_letters(it, order) if _ABOUT_THE_KEY.search(name) else it for name, it in extra.items()}
    if isinstance(feedback := extra.get("option_feedback"), list):
        followed = (feedback[old] if old < len(feedback) else "" for old in order)
        noted["option_feedback"] = [_with_new_letters(remark, order) for remark in followed]
    return noted
