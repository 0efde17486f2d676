"""The signs of the fonts that keep them in the places of letters."""

from __future__ import annotations

import re
from collections import Counter
from functools import lru_cache
from itertools import groupby

_PRIVATE = 0xF000  # Word and PDF files often add this to a sign's place.


def _table(*runs: tuple[int, str]) -> dict[int, str]:
    """Each run gives the signs from a place on. A space stands for one that is not read."""
    places = {start + step: sign for start, signs in runs for step, sign in enumerate(signs) if sign != " "}
    return places | {_PRIVATE + place: sign for place, sign in places.items()} | {_PRIVATE + 0x20: " "}


_FONTS = {
    "symbol": _table(
        (0x21, "!∀#∃%&∋()*+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"),
        (0x61, "αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}~"),
        (0xA2, "′≤/∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…"),
        (0xC4, "⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√·¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑"),
        (0xF1, "〉∫"),
    ),
    "wingdings": _table(
        (0x6C, "●○■☐☐☐☐•◆◆❖•☒"),
        (0x81, "①②③④⑤⑥⑦⑧⑨⑩ ❶❷❸❹❺❻❼❽❾❿"),
        (0x9E, "••▪○○○◉◎○▪☐"),
        (0xD8, "•"),
        (0xDF, "←→↑↓    ←→"),
        (0xF0, "⇒"),
        (0xFB, "✗✓☒☑"),
    ),
    "wingdings2": _table((0x4F, "✗✓☒☑☒☒"), (0x6A, "①②③④⑤⑥⑦⑧⑨⑩ ❶❷❸❹❺❻❼❽❾❿"), (0x97, "•●○"), (0xA3, "☐")),
}
_ICONS = {_PRIVATE + place: sign for places, sign in (((0x0C, 0x58), "✓"), ((0x0D, 0x57), "✗")) for place in places}
# Where no font is named, the signs that are most often meant.
_LIKELY = {_PRIVATE + place: _FONTS["wingdings"][place] for place in b"\xa7\xfc\xfe\xa8\x6f\x71\xd8\xe0"}
_LIKELY |= {_PRIVATE + place: _FONTS["symbol"][place] for place in b"+-=\xb0\xb1\xb4\xb7\xb8"}
CURRENCIES = {"N": "₦", "P": "₱"}  # Before a sum, these are typed as a letter that is struck through.
_OLD_FONT = re.compile(r"(?:[A-Z]{6}\+)?(?:(?P<latin>\.?Vn[A-Z]|VNI-)|Kruti ?Dev|DevLys|Preeti|Sutonny)")
OLD_FONT_WARNING = (
    "some text is in an old font that keeps its letters in the places of others, so it is read garbled; "
    "convert the paper to Unicode first"
)


def is_garbled(text: str, font: str | None) -> bool:
    """Whether a text is in a font for Vietnamese, Hindi, Nepali or Bengali from before Unicode."""
    old = _OLD_FONT.match(font or "")
    return old is not None and bool(re.search("[\xa1-\xff]" if old["latin"] else "[a-z]", text))


def private_labels(text: str) -> dict[int, str]:
    """For `str.translate`: private signs that come round in turn, as options' letters do, become Ⓐ, Ⓑ and so on."""
    codes = map(ord, re.findall("[\ue000-\uefff]", text))
    rising = (tuple(code for _, code in run) for _, run in groupby(enumerate(codes), lambda pair: pair[1] - pair[0]))
    lists = Counter(run for run in rising if 2 < len(run) < 7)
    signs, count = max(lists.items(), key=lambda pair: pair[1], default=((), 0))
    return {code: chr(ord("Ⓐ") + place) for place, code in enumerate(signs)} if count > 3 else {}


@lru_cache(maxsize=256)
def table_for(font: str | None, *, private_only: bool = False) -> dict[int, str]:
    """For `str.translate`. A PDF's name for a font, such as "ABCDEF+Wingdings-Regular", will do."""
    name = (font or "").rpartition("+")[2].lower().replace(" ", "").partition(",")[0]
    usual = _ICONS if name.startswith("fontawesome") else _LIKELY  # Moodle marks an attempt's options in that font.
    table = _FONTS.get(name.removesuffix("-regular").removesuffix("mt"), usual)
    return {place: sign for place, sign in table.items() if place > _PRIVATE} if private_only else table
