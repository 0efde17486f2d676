"""Text that looks like a question, but was read as a passage, a direction or a part of another question."""

from __future__ import annotations

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby

from whichone.formats.paper import Part
from whichone.formats.papers import phrases
from whichone.formats.papers.checks.record import Doubt, Record
from whichone.formats.summary import Notice, excerpt

_NUMBERED = re.compile(r"(\D{0,12}?)0*(\d{1,4})(\W?)\s*[^\W\d].{9}")
_NAMES = {"stem": "another question", "option": "an option", "explanation": "an explanation", "passage": "a passage"}
_NAMES |= dict.fromkeys(("direction", "heading", "title"), "the directions")
_ASKS = r"(?:[?？][ \t]*|__[^\n]{0,150})\n"
# Under a line that asks: three lines that begin with letters in turn, or three short ones that end no sentence.
_LETTERED = re.compile(r"(?<=\n)\W?[Aa]([.)])\s[^\n]{1,150}\n\W?[Bb]\1\s[^\n]{1,150}\n\W?[Cc]\1")
_UNLETTERED = re.compile(rf"{_ASKS}((?:[^\n]{{0,50}}[^\W_]\n){{3}})")

Lost = tuple[Part, Notice]


def _lists(text: str, look: Sequence[str], has_a_table: bool) -> Iterator[int]:
    """Where a list starts that has the paper's own labels, or that stands under a line which asks something."""
    if len(set(look)) > 2 and not any(map(str.isdecimal, look[0])):
        first, second, third = (rf"(?<![^\s.]){re.escape(label)}(?!(?<=\w)\w)" for label in look[:3])
        between = r"\s?[^\n]{3,150}?(?<!, )\n?"
        pair = rf"(?<=\n){first} ?\w{{2,9}}\s+{second} ?\w{{2,9}}\n"  # As "A) True  B) False" is.
        yield from (match.start() for match in re.finditer(f"{between.join((first, second, third))}|{pair}", text))
    for match in _LETTERED.finditer(text):
        yield from [match.start()] * bool(re.search(f"{_ASKS}$", text[max(match.start() - 160, 0) : match.start()]))
    unlettered = [match.start(1) for match in _UNLETTERED.finditer(text)]
    yield from unlettered if len(unlettered) > bool(look) and not has_a_table else ()


def option_lists(record: Record) -> Iterator[Lost]:
    looks = Counter(tuple(map(record.text_of, each.with_role("label"))) for each in record.questions)
    look = max(looks, key=looks.__getitem__, default=())
    parts = [part for part in record.loose if part.role in ("passage", "direction", "heading", "title")]
    for _, group in groupby(enumerate(parts), lambda pair: pair[1].line - pair[0]) if looks[look] > 2 else ():
        own = [part for _, part in group]
        texts = [f"{record.text_of(part)}\n" for part in own]
        has_a_table = any(record.lines[part.line].cell for part in own)
        starts, reached = list(accumulate(map(len, texts), initial=0)), -1
        for at in sorted({bisect(starts, start) - 1 for start in _lists("".join(texts), look, has_a_table)}):
            above = [line.text[:500] for line in record.lines[max(own[at].line - 6, 0) : own[at].line + 1]]
            if at > reached and not any(phrases.EXAMPLE.search(line) or re.match(r"\W*0\W", line) for line in above):
                text, reached = "".join(texts[max(at - 3, 0) : at + 4]).strip(), at + 2
                start = excerpt("".join(texts[at : at + 3]))
                said = f"the list {start} looks like a question's options, but is not read as them"
                yield own[at], Notice(record.lines[own[at].line].place, said, text)


def numbered_lines(record: Record) -> Iterator[Lost]:
    """A line has a number that the questions skip, or it asks something under the number before or after theirs."""
    numbered = [each for each in record.questions if each.number is not None and each.with_role("number")]
    tops, starts = [each.parts[0].line for each in numbered], {each.parts[0] for each in record.questions}
    for part in record.paper.parts if len(numbered) > 2 else ():
        found = _NUMBERED.match(text := record.text_of(part)) if part.role in _NAMES and part not in starts else None
        if not found or part.start > record.lines[part.line].indent:
            continue
        at, number = bisect(tops, part.line), int(found[2])
        low, high = numbered[at - 1].number if at else None, numbered[at].number if at < len(tops) else None
        printed = re.sub(r"\d+", "", "".join(map(record.text_of, numbered[max(at - 1, 0)].with_role("number"))))
        is_skipped = low is not None and high is not None and low < number < high
        is_next = number == low + 1 and (high or 0) <= low if low else high is not None and high - 9 < number < high
        asks = bool(re.search(r"[?？]|__", text)) and (part.role != "passage" or not low)
        if (found[1] + found[3]).split() == printed.split() != [] and (is_skipped or (is_next and asks)):
            said = f"the line {excerpt(text)} may begin question {number}, but is read as part of {_NAMES[part.role]}"
            yield part, Notice(record.lines[part.line].place, said, text, label=str(number))


def holders(record: Record, lost: Sequence[Lost]) -> Iterator[Doubt]:
    """The questions whose text or passage has taken in a lost one."""
    for part in {(part.question, part.passage): part for part, _ in reversed(lost)}.values():
        line = excerpt(record.text_of(part))
        said = f"the line {line} is read as a part of its {'passage' if part.role == 'passage' else 'text'}"
        yield from ((each, said) for each in record.holders_of(part))
