"""Text that comes again and again in the bank. It belongs to the page or to the teacher, and not to the questions."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator

from whichone.core.schema import LETTERS
from whichone.formats.paper import Part
from whichone.formats.papers.checks.record import Asked, Doubt, Record
from whichone.formats.summary import excerpt

# A sign at the end, a word that is set off from the rest, and a word with a colon.
_ADDED = re.compile(r"([^\w\s.,;。])\W?$|(?:[\t\n(\[（【<]|  | [-–—=→]+ )\W{0,3}([^\W\d]{2,})|([^\W\d]{2,}) ?[:：]")
MAY_MARK_THE_KEY = "it may mark the key"
MAY_BE_THE_TEACHERS = "elsewhere it is a part of an answer"
_LONGEST_LINE = 200
_WORDLESS_LINE = re.compile(r"((?:[^\w\n.…]|\d\.?){1,12})\n")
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
        line = record.lines[part.line]
        for run in line.runs:
            if part.option is not None and line.text[max(run.start, part.start) : min(run.end, part.end)].strip():
                for bit in (bit for bit in range(run.style.bit_length()) if run.style >> bit & 1):
                    traits[f"{_STYLE} {bit}"].add(part.option)
    return traits


def in_one_option(record: Record) -> Iterator[Doubt]:
    """A word, sign or style that one option alone has, again and again, is a key's mark or the page's own text."""
    alone, anywhere = defaultdict[str, list[tuple[int, int]]](list), Counter[str]()
    for index, asked in enumerate(record.questions):
        for trait, places in _traits(record, asked).items() if len(asked.draft.options) > 2 else ():
            anywhere[trait] += 1
            alone[trait] += [(index, min(places))] if len(places) == 1 else []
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
        what = _STYLE if trait.startswith(_STYLE) else excerpt(trait)
        for asked, place in holders:
            doubt = "it may be no part of the option" if is_last else MAY_MARK_THE_KEY
            yield asked, f"option {LETTERS[place]} alone has {what}, as one option has in other questions; {doubt}"


def lines(record: Record) -> Iterator[Doubt]:
    """A line in a question or a passage that elsewhere is a running head, a heading or the teacher's."""
    roles, joined = defaultdict[str, Counter[str]](Counter), list[tuple[str, Part]]()
    sizes = Counter((part.role, part.question, part.option) for part in record.paper.parts)
    for part in record.paper.parts:
        text = record.text_of(part)
        form = re.sub(r"[\d\s]+", " ", text).strip()
        is_whole = len(record.lines[part.line].text.strip()) == len(text) < _LONGEST_LINE
        if is_whole and sum(map(str.isalpha, form)) > 5 and not form[0].islower():
            roles[form][part.role] += 1
            is_joined = part.role in ("stem", "option") and sizes[part.role, part.question, part.option] > 1
            joined += [(form, part)] * (is_joined or part.role == "passage")
    times = Counter(form for form, part in joined if part.role == "option")
    for form, part in {(form, part.question, part.passage): (form, part) for form, part in joined}.values():
        seen = roles[form]
        is_the_teachers = seen["explanation"] + seen["key"] > max(2, seen[part.role])
        ends_options = part.role == "option" and times[form] > 2
        is_the_pages = seen["furniture"] or seen["title"] or seen["heading"] or ends_options
        if is_the_teachers or (is_the_pages and part.role != "passage"):
            whose = "its passage" if part.role == "passage" else "it"
            doubt = MAY_BE_THE_TEACHERS if is_the_teachers else "stands elsewhere in the paper too"
            said = f"the line {excerpt(record.text_of(part))} is read as a part of {whose}, but {doubt}"
            yield from ((each, said) for each in record.holders_of(part))


def openings(record: Record) -> Iterator[Doubt]:
    """The same line without words above several stems, such as "####" or the "/40." of a number, is no part of them."""
    firsts = {each: found[1] for each in record.questions if (found := _WORDLESS_LINE.match(each.draft.text))}
    times = Counter(firsts.values())
    for each, line in firsts.items():
        if times[line] > 2:
            yield each, f"its text begins with {excerpt(line)}, as others do; that may be no part of it"
