"""Keys listed apart from their questions: at the end of a paper, or in a file of their own."""

from __future__ import annotations

import itertools
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from whichone.core.schema import InputError, digest
from whichone.formats.drafts import Collector, QuestionDraft
from whichone.formats.key_styles import WrittenKey
from whichone.formats.summary import counted, excerpt, some

HEADING = re.compile(
    r"[\W_]*(?:teacher'?’?s?\s+)?(?:answer\s*(?:keys?|sheet)|(?:correct\s+)?answers|keys?|solutions|mark\s*scheme|(?:参考)?答案)"
    r"(?:\s+(?:and|with|&)\s+explanations?|\s+(?:to|for)\s[^:]{0,40}|\s*\([^()]*\))?[\s*_=-]*(?:[:：】–—]\s*(.*))?",
    re.I,
)
_NUMBER = r"(?:Q(?:uestion)?\.?\s*|No\.\s*)?([0-9]{1,5})"
_RANGE = re.compile(_NUMBER + r"\s*(?:[-–—~]+|to)\s*([0-9]{1,5})[\s.:)]*((?:[A-H][\s,;]*+)++)(?![a-z])", re.I)
_SEVERAL = r"[A-H](?:\s*(?:[,/&+]|and|or)\s*[A-H](?![\w']))+|(?-i:[A-H]{2,4})"
_PAIR = re.compile(
    _NUMBER + r"[\s.:)\]、,;=>|–—-]*+(?:(?:correct )?(?:answer|ans|key|答案)[\s.:]*)?"
    rf"[(\[]?({_SEVERAL}|[A-K])(?![^\W\d]|['’])[)\]]?",
    re.I,
)
_WORDED = re.compile(_NUMBER + r"(?:\s*[:)、,;=|–—-]|\.(?![0-9])|\s)\s*(\S.*)", re.I)
_LETTERS_ONLY = re.compile(r"(?:[A-Ha-h](?:[\s,;]+|\Z))+|[A-H]{2,}")
_NAMED = re.compile(r""""?(.+?)"?\s*[:.,;=|\t ]\s*"?([A-Za-z])"?[,;.]*""")
_FILLER = re.compile(r"[\s.,;|]*")


class Entry(NamedTuple):
    number: str | None
    key: str


def _clean(line: str) -> str:
    return re.sub(r"[*_`\"]", "", unicodedata.normalize("NFKC", line)).strip(" \t|-•")


def entries_in(line: str) -> list[Entry]:
    """The keys on a line that holds nothing but numbers with their letters: "1. B  2. A" or "21-25 BADCB"."""
    line, position, entries = _clean(line), 0, []
    while position < len(line):
        if match := _RANGE.match(line, position):
            numbers, letters = range(int(match[1]), int(match[2]) + 1), re.findall("[A-Za-z]", match[3])
            if len(numbers) != len(letters):  # Which letter is missing cannot be known, so none can be trusted.
                letters = [match[0].strip()] * len(numbers)
            entries += [Entry(str(number), letter) for number, letter in zip(numbers[:100], letters, strict=False)]
        elif match := _PAIR.match(line, position):
            entries.append(Entry(str(int(match[1])), match[2]))
        else:
            return []
        filler = _FILLER.match(line, match.end())
        position = filler.end() if filler else match.end()
    return entries


def _entries_with_words(line: str) -> list[Entry]:
    """The keys on a line such as "Passage 1: 1. B 2. A", "3. B (see line 4)" or "3. Seeds"."""
    label, colon, rest = line.partition(":")
    if colon and len(label) < 30 and (entries := entries_in(rest)):
        return entries
    if not (worded := _WORDED.fullmatch(line)):
        return []
    pair = _PAIR.match(line)
    # "3. A storm" could be a letter or an option's text, so it stays whole, for the options to decide.
    if pair and (pair[0][-1] in ")]" or re.match(r"\s*[.:,;(\[【–—|\t-]|\s\s|\s+[A-Z]", line[pair.end() :])):
        return [Entry(str(int(pair[1])), pair[2])]
    return [Entry(str(int(worded[1])), worded[2].strip())]


def parse(lines: Iterable[str]) -> list[Entry]:
    """The keys in a list of them. Headings and explanations between them are passed over."""
    numbered: list[Entry] = []
    bare: list[Entry] = []
    above: list[str] = []  # A row of question numbers, whose keys are in the row below.
    for line in filter(None, map(_clean, lines)):
        cells = re.split(r"[\s,;|]+", line)
        cells = cells[1:] if len(cells) > 2 and len(cells[0]) > 1 and not cells[0].isdigit() else cells
        if len(above) == len(cells) > 1 and all(len(cell) == 1 and cell.isalpha() for cell in cells):
            numbered += map(Entry, above, cells)
            above = []
        elif len(cells) > 2 and all(cell.isdecimal() and len(cell) < 5 for cell in cells):
            above = [str(int(cell)) for cell in cells]
            bare += [Entry(None, cell) for cell in cells]
        elif _LETTERS_ONLY.fullmatch(line):
            bare += [Entry(None, letter) for letter in re.findall("[A-Za-z]", line)]
        elif re.fullmatch("[0-9]{1,2}", line):
            bare.append(Entry(None, line))
        else:
            numbered += entries_in(line) or _entries_with_words(line)
    return numbered or bare


def _named_keys(lines: Iterable[str], drafts: Sequence[QuestionDraft]) -> tuple[list[WrittenKey], list[str]]:
    """The keys listed under a question's id or name, as "q7, B" or "Bees 1: C", and the lines that are left."""
    by_name = defaultdict(list)
    for draft in drafts:
        names = {draft.id, draft.label, draft.stable_id or digest(draft.text, draft.options)}
        for name in names - {None, draft.number}:
            by_name[name].append(draft)
    keys, rest = [], []
    for line in lines:
        match = _NAMED.fullmatch(line.strip()) if len(line) < 300 else None
        named = by_name.get(match[1].rstrip(' \t"'), []) if match else []
        # A bare number that could be a printed one is matched as that.
        if match and len(named) == 1 and not (match[1].isdecimal() and named[0].number):
            keys.append((named[0], match[2]))
        else:
            rest.append(line)
    return keys, rest


def _by_number(
    entries: list[Entry], questions: dict[str, list[QuestionDraft]], collector: Collector, place: str
) -> list[WrittenKey]:
    keys = defaultdict(list)
    for entry in entries:
        keys[entry.number or ""].append(entry.key)
    pairs: list[WrittenKey] = []
    for number, same in questions.items():  # Numbering may start again with each passage.
        if len(keys[number]) == len(same):
            pairs += zip(same, keys[number], strict=True)
        elif len(same) == 1 and keys[number]:
            pairs.append((same[0], " / ".join(dict.fromkeys(keys[number]))))
        elif keys[number]:
            counts = f"{counted(len(keys[number]), 'key')} for {counted(len(same), 'question')}"
            collector.warn(place, f"there are {counts} numbered {number}, so none was used")
    if spare := [number for number in keys if number not in questions and number not in collector.skipped_numbers]:
        collector.warn(place, f"there are keys for questions that were not found: {some(spare)}")
    return pairs


def _pair_up(entries: list[Entry], drafts: list[QuestionDraft], collector: Collector, place: str) -> list[WrittenKey]:
    """Match keys to questions by their numbers, else in order, else by counting the questions from 1."""
    numbers = [entry.number for entry in entries]
    questions = defaultdict(list)
    for draft in drafts:
        questions[draft.number or ""].append(draft)
    if all(numbers) and "" not in questions and not questions.keys().isdisjoint(numbers):
        return _by_number(entries, questions, collector, place)
    counts = [int(number) for number in numbers if number]
    if len(entries) == len(drafts) and all(after in (1, before + 1) for before, after in itertools.pairwise(counts)):
        return [(draft, entry.key) for draft, entry in zip(drafts, entries, strict=True)]
    # A skipped item may or may not have been counted by whoever made the list.
    countable = list(questions) == [""] and not collector.summary.skipped and len(set(counts)) == len(entries)
    if countable and all(1 <= count <= len(drafts) for count in counts):
        collector.note("keys matched", "by counting the questions from 1")
        return [(drafts[count - 1], entry.key) for count, entry in zip(counts, entries, strict=True)]
    cause = f"{counted(len(entries), 'key')} cannot be matched to the {counted(len(drafts), 'question')} read"
    raise InputError(cause, 'Give one key for each question, in order, or number both alike ("1. B").', place)


def _report_missing(drafts: list[QuestionDraft], collector: Collector, place: str) -> None:
    keyless = [draft for draft in drafts if draft.key is None and draft.listed_key is None and not draft.marked]
    if missing := [draft.label or draft.number or excerpt(draft.text, 30) for draft in keyless]:
        collector.warn(place, f"no key is listed for question {some(missing)}")


def apply(entries: list[Entry], drafts: list[QuestionDraft], collector: Collector, place: str) -> None:
    """Give the drafts the keys that their own file lists. One that contradicts a question's makes it unusable."""
    for draft, key in _pair_up(entries, drafts, collector, place):
        draft.key = key if draft.key is None or draft.key.upper() == key.upper() else f"{draft.key} / {key}"
    _report_missing(drafts, collector, place)


def apply_file(lines: Iterable[str], collector: Collector, name: str) -> None:
    """Give the drafts the keys of a key file, in place of their own. It need not list them all."""
    drafts = list(collector.drafts())
    keys, rest = _named_keys(lines, drafts)
    entries = parse(rest)
    if not keys and not entries:
        raise InputError("no keys were found", 'List them as "1. B", "1-5 BADCB" or a letter a line.', name)
    if keys and (
        unmatched := [excerpt(line) for line in rest if _NAMED.fullmatch(line.strip()[:300]) and not parse([line])]
    ):
        collector.warn(name, f"there are keys for questions that were not found: {some(unmatched)}")
    for draft, key in keys + (_pair_up(entries, drafts, collector, name) if entries else []):
        draft.listed_key = key
    _report_missing(drafts, collector, name)
    collector.note(
        "keys from", f"{name} ({sum(draft.listed_key is not None for draft in drafts):,} of {len(drafts):,})"
    )
