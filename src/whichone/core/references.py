"""The signs, in any language, that a text may point at an option, a question or a passage."""

from __future__ import annotations

import re
import unicodedata
from functools import cache

_ALPHABETS = ("ABCDEFGHIJKLMNOPQRSTUVWXYZ", "АБВГДЕ", "ΑΒΓΔΕ", "أبجد", "กขคง")
_LETTER = r"A-Za-zÀ-ɏΆ-ӿء-يก-๎Ḁ-ỿ"  # Chinese, Japanese and Korean put no space around a label.
_ALONE = re.compile(rf"(?<![{_LETTER}\d°])(?<![{_LETTER}]['’])[{_LETTER}](?![{_LETTER}\d]|['’]\w|-\w\w)")
_NO_LABEL = re.compile(r"\ba\. ?m\b|\ba ?[(/]a?n\b|\ba +_", re.I)
_RUN_TOGETHER = re.compile(r"\b(?=[A-E]{2})A?B?C?D?E?\b")  # "AB" and "ACD".
_ARTICLE = re.compile(r"""[AaАаВв] +(?!(?:only|alone|is|was|and|or|but|says|means)\b)["“'‘$£]?\w""")
_SMALL_NUMBER = re.compile(r"(?<![\w.,:$£€])(?:[1-8]|i{1,3}|iv|I{1,3}|IV)(?![\w%]|[.,:]\d)")
_ROMAN = {"i": 1, "ii": 2, "iii": 3, "iv": 4}
_WORD = re.compile(r"[^\W\d_]+")
_ENDINGS = ("", "s", "es", "d", "ed", "ing", "ly", "er", "est")


def _place(letter: str) -> int:
    return next((letters.index(letter.upper()) for letters in _ALPHABETS if letter.upper() in letters), 99)


def bare_labels(text: str, count: int, *, numbers: bool = False) -> set[int]:
    """The 0-based places, among `count`, whose labels stand alone in a text: {0, 1} for "A y B".

    The "A" of "A storm" counts only beside another label. With `numbers`, so do "(2)" and the two of "1 and 2".
    """
    text = unicodedata.normalize("NFKC", re.sub("[①-⑨]", r"(\g<0>)", _NO_LABEL.sub(" ", text)))
    letters = [match for match in _ALONE.finditer(text) if _place(match[0]) < count]
    is_sure = any(
        not _ARTICLE.match(text, match.start())
        or (match[0] == "A" and re.fullmatch("[a-z] ", text[: match.start()][-2:]))
        for match in letters
    )
    places = {_place(match[0]) for match in letters if is_sure}
    places.update(_place(letter) for run in _RUN_TOGETHER.findall(text) for letter in run)
    signs = set(_SMALL_NUMBER.findall(text)) if numbers else set()
    if len(signs) > 1 or any(f"{sign})" in text for sign in signs):
        places.update((_ROMAN.get(sign.lower()) or int(sign)) - 1 for sign in signs)
    return {place for place in places if place < count}


@cache
def _common_english() -> frozenset[str]:
    from readability.langdata import basicwords_en  # Dale and Chall's 3,000 familiar words.

    return frozenset(basicwords_en)


def is_understood(text: str, context: str = "") -> bool:
    """Whether the words are mostly English, or all from `context`. Our phrases can judge no other text."""
    words, common = _WORD.findall(text.casefold()), _common_english()
    unknown = [word for word in words if common.isdisjoint(map(word.removesuffix, _ENDINGS))]
    if 2 * len(unknown) <= len(words) or {"the", "of", "and", "with", "from"} & set(words):
        return True
    context = context.casefold()
    return all(word[:6] in context for word in unknown)
