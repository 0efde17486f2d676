"""Words of a PDF that stand above or below the line to which they belong."""

from __future__ import annotations

import re
import unicodedata
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from statistics import median

from whichone.formats.common.emphasis import HIDDEN, Piece
from whichone.formats.extract.pdf_page import Box, Page, Phrase, phrases_of, rows_of, without
from whichone.formats.extract.word_formulas import grouped

_INITIAL = re.compile(r"[“\"‘]?[^\W\d]|\d{1,3}[.)]?")
_RING = re.compile("\u20dd([A-Ha-h]?)")
_MOST_BARS = 60  # A page with more short level lines has a drawing or a table.


def with_stops(words: list[Phrase]) -> list[Phrase]:
    """In a very narrow cell, the stop after a label or a number wraps onto a line of its own. It goes back."""
    kept = words[:1]
    for above, word in pairwise(words):
        is_under = 0 < word.base - above.base < 2 * word.size and abs(word.left - above.left) < word.size
        if is_under and word.text in (".", ")") and len(above.text) < 3 and above.text.isalnum():
            above.pieces = [*above.pieces, *word.pieces]
        else:
            kept.append(word)
    return kept


def raise_initials(words: list[Phrase]) -> None:
    """A large first letter or question number reaches down several lines, and belongs to the first of them."""
    usual = median(word.size for word in words) if words else 0
    for word in (each for each in words if each.size > 1.6 * usual and _INITIAL.fullmatch(each.text)):
        near = [each for each in words if -0.8 * word.size < each.base - word.base < 2 and each is not word]
        beside = [each for each in near if -2 < each.left - word.right < 100]
        if beside and all(each.size < 0.7 * word.size for each in beside):
            first = rows_of(beside)[0][0]
            word.base, word.size = first.base, first.size
            if word.text.isalpha() and first.text[0].islower() and first.left - word.right < first.size:
                word.right = first.left if word.text not in "AI" or len(first.text) < 3 else word.right


def mend_tex_signs(words: list[Phrase]) -> None:
    """TeX's tick hangs from the top of its line, and its ring is a sign that goes with the letter after it."""
    for word in words:
        if word.text == "√":
            beside = (each for each in words if -1 < each.left - word.right < word.size)
            word.base = next((each.base for each in beside if 0.5 < (each.base - word.base) / word.size < 1), word.base)
        elif ring := _RING.fullmatch(word.text):
            sign = unicodedata.lookup(f"CIRCLED LATIN CAPITAL LETTER {ring[1].upper()}") if ring[1] else "○"
            word.pieces = [Piece(sign.lower() if ring[1].islower() else sign, word.pieces[0].style)]


def join_numbers(pages: list[list[Phrase]]) -> None:
    """A word that stands over numbers that run on, as "Question" may in the margin, goes with each on one line."""
    stacks = defaultdict(list)
    for phrases in pages:
        words = [each for each in phrases if 2 < len(each.text) < 12 and each.text.isalpha()]
        for number in [each for each in phrases if len(each.text) < 4 and each.text.isdecimal()] if words else ():
            area = Box(number.left, number.base - 3 * number.size, number.right, number.base - 0.45 * number.size)
            for word in (each for each in words if area.meets(Box(each.left, each.base, each.right, each.base))):
                stacks[word.text].append((phrases, word, number))
    for own in stacks.values():
        steps = [int(later.text) - int(number.text) for (_, _, number), (_, _, later) in pairwise(own)]
        runs_on = steps.count(1) > max(1, len(own) / 2) and len({id(word) for _, word, _ in own}) == len(own)
        for phrases, word, number in own if runs_on else ():
            word.pieces, word.right = [*word.pieces, Piece(" ", 0), *number.pieces], max(word.right, number.right)
            phrases[:] = [each for each in phrases if each is not number]


def _fraction(bar: Box, words: list[Phrase]) -> tuple[list[Phrase], Phrase] | None:
    """The words over and under a bar, and their fraction. The bar is as long as they are, and level with a line."""
    near = [each for each in words if -1.1 * each.size < each.base - bar.top < 1.5 * each.size]
    own = [each for each in near if each.left < bar.right - 1 and bar.left + 1 < each.right]
    over, under = [each for each in own if each.base < bar.bottom], [each for each in own if each.base >= bar.bottom]
    if not (over and under):
        return None
    size, others = max(each.size for each in own), without(near, own)
    room = min(each.left for each in own) - bar.left, bar.right - max(each.right for each in own)
    beside = [each for each in others if bar.left - 3 * each.size < each.right and each.left < bar.right + each.size]
    line = next((each for each in beside if 0.1 < (each.base - bar.top) / each.size < 0.45), None)
    if not line or not all(-0.2 * size < each < 0.6 * size for each in room) or bar.top - over[0].base < 0.05 * size:
        return None
    parts = [[*phrases_of([replace(each, pieces=[*each.pieces]) for each in part], [])] for part in (over, under)]
    if any(part[1:] or part[0].pieces[0].style & HIDDEN for part in parts):
        return None
    text = "/".join(grouped(part[0].text) for part in parts)
    return own, Phrase([Piece(text, 0)], bar.left, bar.right, line.base, line.size, min(each.order for each in own))


def join_fractions(page: Page) -> None:
    """A fraction goes on its line as `a/b`. Its two halves would otherwise fall to the options around it."""
    bars = sorted((box for box in page.walls if 100 > box.width > 2 * box.height), key=lambda box: box.width)
    for bar in bars if len(bars) < _MOST_BARS else ():
        if found := _fraction(bar, page.words):
            page.words = [*without(page.words, found[0]), found[1]]
            page.rules = [rule for rule in page.rules if not rule.meets(bar)]
