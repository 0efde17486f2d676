"""Text that went to no question, though it looks like the keys, the questions or the passage that the bank lacks."""

from __future__ import annotations

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from whichone.formats.papers import phrases
from whichone.formats.papers.checks.record import Asked, Doubt, Record
from whichone.formats.papers.paragraphs import content_words
from whichone.formats.summary import Notice, excerpt

_LONGEST_KEY_LINE = 300
_LONG_TEXT = 300  # Characters. Directions and explanations that are shorter are not suspected of being a passage.
_NUMBERED = re.compile(r"(\D{0,12}?)0*(\d{1,4})(\W?)\s*[^\W\d].{9}")
_NAMES = {"stem": "another question", "option": "an option", "explanation": "an explanation", "passage": "a passage"}
_NAMES |= dict.fromkeys(("direction", "heading", "title"), "the directions")
_NUMBER_OR_NAME = re.compile(r"^[^:：]{0,30}[:：]|^\W*\d+\W")


def _bare(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _key_pattern(signs: set[str]) -> re.Pattern[str]:
    """A label that stands alone or after a number, a colon or a bracket, and has no option's text after it."""
    letters = "".join(sorted({*"ABCDEabcde", *(re.escape(sign) for sign in signs if not sign.isdecimal())}))
    digits = "".join(sorted(sign for sign in signs if sign.isdecimal()))
    before = rf"(?:^|(?<=[:：=(\[（》】>\t–—-])|(?<=\d\W)|(?<=\b[{letters}][ ,]))\W{{0,4}}?"
    after = rf"(?=\W{{0,3}}(?:$|\t)|\W{{1,3}}\d|[ ,]+[{letters}]\b| ?[(【]| [–—-] )"
    run_together = r"\b((?:[A-E]{5}){1,2})\b|(?<=\d)([A-E])(?=\W{0,2}(?:\d|$))"
    digit = rf"|(?:^|(?<=[:：=\t]))\s*\(?([{digits}])\)?(?=\s*$|\t)" if digits else ""
    return re.compile(f"{before}([{letters}]){after}|{run_together}{digit}")


def _ends_of(record: Record, asked: Asked) -> Iterator[tuple[int, str]]:
    """The places in a question where a key that was not seen is left: the stem's lines and the last option's."""
    last = asked.parts[-1]
    for part in asked.parts:
        if part.role == "stem" or (part.role == "option" and part.option == last.option):
            text = record.text_of(part)
            if found := re.search(r"(?:[:：=(\[（\t]|  )\s*\w\W{0,3}$|^\W{1,3}\w\W{1,3}(?=\w\w)", text[-200:]):
                yield part.line, found[0]


def _likely_keys(record: Record, keyless: Sequence[Asked]) -> list[tuple[int, str]]:
    """The lines, outside the questions or at their ends, of every lone label and of every option that is repeated."""
    pattern = _key_pattern({sign for each in keyless for sign in each.draft.option_labels if len(sign) == 1})
    options = {_bare(text) for each in keyless for text in each.draft.options}
    texts = [
        (part.line, record.text_of(part))
        for part in record.loose
        if part.end - part.start < (40 if part.role == "passage" else _LONGEST_KEY_LINE)
    ]
    found: list[tuple[int, str]] = []
    for line, text in sorted([*texts, *(end for each in keyless for end in _ends_of(record, each))]):
        said = _bare(_NUMBER_OR_NAME.sub("", text))
        if len(said) > 3 and said in options:
            found.append((line, said))
        else:
            found += [(line, sign) for match in pattern.finditer(text) for sign in match[match.lastindex or 0]]
    return _without_alphabets(found)


def keys(record: Record) -> Iterator[Doubt]:
    """A question has no key, though the others have, or though the paper has about enough text that looks like keys."""
    questions = record.questions
    keyless = [each for each in questions if not each.has_key]
    found = _likely_keys(record, keyless) if len(keyless) > max(2, len(questions) / 3) else []
    if len(found) >= max(3, len(keyless) / 2) and len({sign for _, sign in found}) > 1 + (len(found) > 6):
        forms = [re.sub(r"\d+|\b\w\b|\b[A-E]+\b", "", record.lines[line].text[:_LONGEST_KEY_LINE]) for line, _ in found]
        line = record.lines[found[forms.index(Counter(forms).most_common(1)[0][0])][0]]
        said = f"no key was found for it; lines such as {excerpt(line.text, 30)} ({line.place}) may be keys"
        yield from ((each, said) for each in keyless if not each.has_notice_of("key"))
        return
    for each, around in record.with_neighbours():
        keyed = sum(other.has_key for other in around)
        if each.has_key:
            continue
        if keyed > 1 and keyed >= len(around) - 2 * (keyed > 2):
            most = "most of " * (keyed < len(around))
            yield each, f"no key was found for it, though {most}the questions around it have keys"
        elif 3 * len(keyless) <= len(questions) > 5:
            yield each, "no key was found for it, though most of the paper's questions have keys"
        elif each.draft.extra.get("explanation"):
            yield each, "it has an explanation, but no key was found for it"


def _without_alphabets(found: Sequence[tuple[int, str]]) -> list[tuple[int, str]]:
    """An answer sheet, a list of texts and a table's numbers all offer their signs in turn."""
    codes = [ord(sign[0]) for _, sign in found]
    in_turn = {
        at + step
        for at in range(len(codes) - 2)
        if codes[at] + 2 == codes[at + 1] + 1 == codes[at + 2]
        for step in range(3)
    }
    return [each for at, each in enumerate(found) if at not in in_turn]


def option_lists(record: Record) -> Iterator[Notice]:
    """A list that is labelled just as the paper's options are, but lies in a passage or among the directions."""
    looks = Counter(tuple(map(record.text_of, each.with_role("label"))) for each in record.questions)
    look = max(looks, key=looks.__getitem__, default=())
    if len(set(look)) < 3 or looks[look] < 3 or any(map(str.isdecimal, look[0])):
        return
    labels = (rf"(?<![^\s]){re.escape(label)}(?!(?<=\w)\w)" for label in look)
    pattern = re.compile(r"[^\n]{3,150}?(?<!, )\n?".join(labels))
    parts = [part for part in record.loose if part.role in ("passage", "direction", "heading", "title")]
    for _, group in groupby(enumerate(parts), lambda pair: pair[1].line - pair[0]):
        own = [part for _, part in group]
        text, at, reached = "\n".join(map(record.text_of, own)), 0, 0
        for match in pattern.finditer(text):
            at, reached = at + text.count("\n", reached, match.start()), match.start()
            above = [line.text[:500] for line in record.lines[max(own[at].line - 6, 0) : own[at].line + 1]]
            if not any(phrases.EXAMPLE.search(line) or re.match(r"\W*0\W", line) for line in above):
                said = f"the list {excerpt(match[0])} looks like a question's options, but is not read as them"
                yield Notice(record.lines[own[at].line].place, said, "\n".join([*above[-4:], match[0]]))


def numbered_lines(record: Record) -> Iterator[Notice]:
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
            yield Notice(record.lines[part.line].place, said, text, label=str(number))


def passages(record: Record) -> Iterator[Doubt]:
    """A long text above some questions was not given to them, yet it has words of theirs that their passage lacks."""
    questions, tops = record.questions, [each.parts[0].line for each in record.questions]
    counts = Counter(word for each in questions for word in each.words)
    common = {word for word, count in counts.items() if count > max(4, len(questions) / 8)}
    parts = (part for part in record.paper.parts if part.role not in ("furniture", "hidden"))
    for (role, owner, _), group in groupby(parts, lambda part: (part.role, part.question, part.option)):
        own = list(group)
        if role in ("passage", "key") or len(text := " ".join(map(record.text_of, own))) < _LONG_TEXT:
            continue
        at = bisect(tops, own[-1].line)
        below = [each for each in questions[at : at + 5] if each.passage is questions[at].passage]
        only_here = content_words(text) - common - record.words_of(below[0].passage) if below else frozenset()
        needing = sum(len(each.words & only_here) >= max(3, len(each.words - common) / 4) for each in below)
        if needing >= max(2, len(below) / 2):
            yield from (
                (each, f"it has words of the text {excerpt(text)}, which is not read as its passage") for each in below
            )
            if owner is not None and role != "explanation":
                yield record.by_index[owner], f"its text {excerpt(text)} may be the next questions' passage"
