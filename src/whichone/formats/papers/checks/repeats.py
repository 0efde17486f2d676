"""Text that comes again and again in the bank. It belongs to the page or to the teacher, and not to the questions."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from whichone.core.schema import LETTERS
from whichone.formats.papers.checks.record import Asked, Doubt, Record
from whichone.formats.summary import excerpt

# A sign at the end, a word that is set off from the rest, and a word with a colon.
_ADDED = re.compile(r"([^\w\s.,;。])\W?$|(?:[\t\n(\[（【<]|  | [-–—=→]+ )\W{0,3}([^\W\d]{2,})|([^\W\d]{2,}) ?[:：]")
_STYLE = "a style of its own"


def _traits(record: Record, asked: Asked) -> dict[str, set[int]]:
    """The options that have each word, sign and style."""
    traits = defaultdict[str, set[int]](set)
    for place, option in enumerate(asked.draft.options):
        for added in _ADDED.finditer(option, max(len(option) - 60, 0)):
            traits[added[added.lastindex or 0]].add(place)
        if option and not option[0].isalnum():
            traits[option[:1]].add(place)
    for part in asked.parts if not asked.has_key else ():
        for run in record.lines[part.line].runs if part.option is not None else ():
            if record.lines[part.line].text[max(run.start, part.start) : min(run.end, part.end)].strip():
                for bit in range(run.style.bit_length()):
                    traits[f" {bit}"].update([part.option] * (run.style >> bit & 1))
    return traits


def in_one_option(record: Record) -> Iterator[Doubt]:
    """A word, sign or style that one option alone has, again and again, is a key's mark or the page's own text."""
    alone, anywhere = defaultdict[str, list[tuple[int, int]]](list), Counter[str]()
    for index, asked in enumerate(record.questions):
        for trait, places in _traits(record, asked).items() if len(asked.draft.options) > 2 else ():
            anywhere[trait] += bool(places)
            alone[trait] += [(index, *places)] if len(places) == 1 else []
    for trait, found in alone.items():
        is_a_habit = len(found) > max(2, len(record.questions) / 3) or any(
            later - first < 6 for (first, _), (later, _) in zip(found, found[4:], strict=False)
        )
        if not is_a_habit or len(found) < 0.85 * anywhere[trait]:
            continue
        holders = [(record.questions[index], place) for index, place in found]
        texts = [asked.draft.options[place] for asked, place in holders]
        is_last = all(place == len(asked.draft.options) - 1 for asked, place in holders)
        is_a_phrase = 2 * len({text.casefold()[:6] for text in texts}) <= len(texts)  # As "None of the above" is.
        if is_a_phrase:
            continue
        what = _STYLE if trait.startswith(" ") else excerpt(trait)
        for asked, place in holders:
            doubt = "it may be no part of the option" if is_last else "it may mark the key"
            yield asked, f"option {LETTERS[place]} alone has {what}, as one option has in other questions; {doubt}"


def lines(record: Record) -> Iterator[Doubt]:
    """A line that joins several questions' texts, or is left out elsewhere, is likely a running head or a note."""
    joined, outside = defaultdict[str, dict[int, tuple[Asked, str, str]]](dict), Counter[str]()
    sizes = Counter((part.role, part.question, part.option) for part in record.paper.parts)
    for part in record.paper.parts:
        text = record.text_of(part)
        form = re.sub(r"[\d\s]+", " ", text).strip()
        if (
            len(text) < len(record.lines[part.line].text.strip())
            or sum(map(str.isalpha, form)) < 6
            or form[0].islower()
        ):
            continue
        is_one_of_several = sizes[part.role, part.question, part.option] > 1
        if part.role in ("furniture", "title", "heading", "key"):
            outside[form] += 1
        elif part.role in ("stem", "option") and part.question is not None and is_one_of_several:
            joined[form][part.question] = record.by_index[part.question], part.role, text
    for form, found in joined.items():
        in_options = sum(role == "option" for _, role, _ in found.values())
        if outside[form] or in_options > 2:
            for asked, _, text in found.values():
                yield asked, f"the line {excerpt(text)} is read as a part of it, but stands elsewhere in the paper too"
