"""How one paper writes its labels, learnt from what it repeats: their letters, punctuation, bullets and ticks."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from whichone.formats.common import alphabets
from whichone.formats.extract.lines import Line
from whichone.formats.papers import numbers
from whichone.formats.papers.marks import setting_at

TICKS = "*✓✔√✅☒☑"
KEY_BULLETS = "+=●■►▶➤→✓✔√✅"  # One of these among other bullets marks the key.
BOX = r"[(\[] {0,3}[)\]]|[☐□○◯❑❏❒◻▢⬜⚪🔘〇]"

_LINES = 3000  # Those that are learnt from.
_SIGN = r"(?P<sign>[ivx]{2,4}|[IVX]{2,4}|الف|\d\d|[^\W_])"
# A sign with whatever punctuation stands around it, and one that follows a word or two, as in "Option 1:".
_FRAMED = re.compile(
    rf"(?<!\S)[+{TICKS}]?(?P<before>(?:(?:{BOX}|_{{2,9}}|O(?= )|[^\w\s{TICKS}]) ?){{0,2}}?){_SIGN}"
    r"(?P<after>\( ?\)|(?: ?[.)\]}>】=;_/:,、．）–-](?:[.)_-](?![.\d]))?)?)(?:(?<!\w)|(?=\s|$))"
)
_NAMED = re.compile(rf"\s*(?P<before>[^\W\d]{{2,12}}(?: [^\W\d]{{2,12}})?(?: |(?=\d))){_SIGN}(?P<after> ?[:.)–-])\s*\S")
_TICKED = re.compile(r"(?<!\S)(?P<tick>[^\w\s(\[（,;:/&–—-]{1,2}|[xX])? ?\(?(?P<sign>[A-Ea-e])[.)]")
_SYMBOL = re.compile(r"""\s*([^\w\s(\[{}"'“‘„«（¿¡$.…/<])(?!\1)\s*\S""")
_EMPTY_BOX = re.compile(r"(?<!\S)[☐□○◯] ?\w|(?m:^\s*o\s+[A-Z])")
_ALPHABETS = (tuple("ABCDE"), tuple("abcde"), *alphabets.ALPHABETS)
_BY_FIRST = {first: [letters for letters in _ALPHABETS if letters[0] == first] for first, *_ in _ALPHABETS}
_OPENINGS = {letters[:3] for letters in _ALPHABETS} | {tuple("123"), tuple("ACB"), tuple("acb")}
_LOOK_ALIKES = {"В": 1, "С": 2, "Д": 3, "Е": 4, "в": 1, "с": 2, "д": 3, "е": 4}  # Cyrillic, in a Latin list.

Frame = tuple[str, str]  # What stands before a sign, and after it.
Signs = tuple[str, ...]


class _Found(NamedTuple):
    line: int
    sign: str
    frame: Frame


@dataclass(frozen=True)
class Habits:
    """`places` are the signs' places in a list, from 0. A frame's cycle is the signs that come round in it."""

    places: dict[str, int]
    frames: list[Frame]
    cycles: dict[Frame, Signs]
    ticks: list[str]
    bullets: str
    is_bulleted: bool  # Whether few lists have letters, so that one after a bullet is text.
    has_boxes: bool  # Whether many options have an empty box, so that a tick stands for a filled one.


def _found(lines: Sequence[str]) -> Iterator[_Found]:
    for index, line in enumerate(lines):
        for match in _FRAMED.finditer(line):
            start = match.start()
            if match["sign"] == "Q" and (number := numbers.first_number(index, line)) and number.value:
                continue
            if match["after"] or not line[:start].strip() or setting_at(line, start) == "apart":
                yield _Found(index, match["sign"], (match["before"], match["after"]))


def _spellings(found: Sequence[_Found]) -> Iterator[tuple[Frame, Signs]]:
    """From each sign on, the next few that are framed alike."""
    for index, (first, second) in enumerate(pairwise(found)):
        signs = tuple(each.sign for each in found[index : index + 5] if each.frame == first.frame)
        if len(signs) > 2 and second.frame == first.frame:
            yield first.frame, signs


def _known_places(spellings: Counter[tuple[Frame, Signs]], seen: Counter[str]) -> dict[str, int]:
    """The letters' places in the alphabets that the paper's lists keep to. `seen` counts the signs with punctuation."""
    counts = Counter[Signs]()
    for (_, signs), count in spellings.items():
        for letters in _BY_FIRST.get(signs[0], ()):
            length = max((n for n in (3, 4, 5) if n <= len(signs) and set(signs[:n]) == set(letters[:n])), default=0)
            counts[letters] += count * length
    is_latin = counts[_ALPHABETS[0]] + counts[_ALPHABETS[1]] > 8
    places = dict(_LOOK_ALIKES) if is_latin and not any(each[1] in "Бб" for each in +counts) else {}
    for letters in sorted(+counts, key=lambda letters: (counts[letters], -_ALPHABETS.index(letters))):
        is_sure = counts[letters] > 8 or not "".join(letters).isascii()
        latin = _ALPHABETS[letters[0] == "a"]
        has_a_c = latin[2] not in letters and 2 * seen[latin[2]] > seen[latin[1]]  # Some lists only seem to skip it.
        is_beaten = letters[0] in "Aa" and (counts[letters] <= counts[latin] or has_a_c)
        places |= {letter: place for place, letter in enumerate(letters)} if is_sure and not is_beaten else {}
    return places


def _cycle(found: Sequence[_Found]) -> tuple[Signs, int]:
    """The list of signs that comes round most often, and how often. It starts with the one under the widest gaps."""
    counts = Counter(each.sign for each in found)
    often = max(2, max(counts.values()) / 2)
    usual = [each for each in found if counts[each.sign] > often]
    gaps = defaultdict[str, list[int]](list)
    for above, each in pairwise(usual):
        gaps[each.sign].append(each.line - above.line)
    if len(gaps) < 3:
        return (), 0
    first = max(gaps, key=lambda sign: (median(gaps[sign]), sign == usual[0].sign))
    starts = [index for index, each in enumerate(usual) if each.sign == first]
    lists = (usual[start:end] for start, end in pairwise([*starts, len(usual)]))
    close = Counter(tuple(each.sign for each in own) for own in lists if own[-1].line - own[0].line < 3 * len(own))
    signs, count = max(close.items(), key=lambda pair: pair[1], default=((), 0))
    return (signs, count) if len(set(signs)) == len(signs) > 2 and count > max(2, len(starts) / 3) else ((), 0)


def _is_one_list(signs: Signs) -> bool:
    """A matching task's A P B Q, and the parts a, i, ii, b, are two lists in one. Digits must count up."""
    if any(map(str.isdecimal, signs)):
        return all(map(str.isdecimal, signs)) and [*map(int, signs)] in ([*range(n, n + len(signs))] for n in (0, 1))
    are_numerals = [not sign.strip("ivxIVX") for sign in signs]
    is_mixed = len({sign.islower() for sign in signs}) > 1 or ("i" in map(str.lower, signs) and not all(are_numerals))
    return not is_mixed and not (signs[2] in "Bb" and signs[1].isascii())


def _cycles(found: Sequence[_Found], openings: Counter[Frame]) -> Iterator[tuple[Frame, Signs]]:
    """Lists in signs of the paper's own, such as A B S D or 0 1 2 3, count if it has few in the usual ones."""
    by_frame = defaultdict[Frame, list[_Found]](list)
    for each in found:
        by_frame[each.frame].append(each)
    for frame, own in by_frame.items():
        signs, count = _cycle(own)
        is_named = frame[0][:2].isalpha() and signs[:3] in _OPENINGS
        is_known = any(set(signs) <= set(letters) for letters in (*_ALPHABETS, "ABCDEFGHIJK", "abcdefghijk"))
        others = openings.total() - openings[frame]
        if signs and _is_one_list(signs) and (is_named or (not is_known and count > others + 2 * bool(others))):
            yield frame, signs


def _ticks(lines: Sequence[str]) -> list[str]:
    """The signs that stand before about one label in each list, and not always before the same one."""
    found = [match for line in lines for match in _TICKED.finditer(line)]
    lists, ticked = sum(match["sign"] in "Bb" for match in found), defaultdict[str, list[str]](list)
    for match in found:
        ticked[match["tick"]].append(match["sign"])
    return [tick for tick, own in ticked.items() if tick and lists / 3 < len(own) < 1.5 * lists and len(set(own)) > 1]


def _bulleted(lines: Sequence[str]) -> list[str]:
    """The symbols that begin the lines of each short list, if many have them. The key's line may have its own."""
    symbols = "".join(match[1] if (match := _SYMBOL.match(line)) else " " for line in lines)
    found = list[str]()
    for bullet in sorted(set(symbols) - {" "}):
        lists = re.findall(f"[{re.escape(bullet + KEY_BULLETS)}\x01-\x08\uf000-\uf0ff]{{3,}}", symbols)
        lists = [each for each in lists if len(each) <= each.count(bullet) + 1 < 12]
        found += lists if len(lists) + sum(len(set(each)) > 1 for each in lists) > 2 else ()
    return found


def learn(paper: Sequence[Line]) -> Habits:
    lines = [line.text[:300] for line in paper[:_LINES]]
    if ticks := _ticks(lines):
        ticked = re.compile(rf"(?<!\S)(?:{'|'.join(map(re.escape, ticks))}) ?(?=\(?\w[.)])")
        lines = [ticked.sub("", line) for line in lines]
    found = list(_found(lines))
    spellings, openings = Counter(_spellings(found)), Counter[Frame]()
    for (frame, signs), count in spellings.items():
        openings[frame] += count * (signs[:3] in _OPENINGS and (any(frame) or signs[0].isalpha()))
    matches = ((index, _NAMED.match(line)) for index, line in enumerate(lines))
    named = [_Found(index, match["sign"], (match["before"], match["after"])) for index, match in matches if match]
    cycles = dict(_cycles([*found, *named], openings))
    places = _known_places(spellings, Counter(each.sign for each in found if each.frame[1]))
    for signs in cycles.values():
        places |= {sign: place for place, sign in enumerate(signs) if not sign.isdecimal()}
    frames = [frame for frame, count in openings.items() if count > 1 and any(frame)]
    if sum(count for (frame, signs), count in spellings.items() if (*frame, *signs[:3]) == ("", "", *"abc")) > 1:
        cycles.setdefault(("", ""), tuple("abcdefgh"))
    bulleted, lettered = _bulleted(lines), sum(each.sign in "Bb" and any(each.frame) for each in found)
    bullets = "".join(sorted(set("".join(bulleted))))
    is_bulleted = len(bulleted) > 2 * max(lettered, openings.total())
    return Habits(places, frames, cycles, ticks, bullets, is_bulleted, len(_EMPTY_BOX.findall("\n".join(lines))) > 5)
