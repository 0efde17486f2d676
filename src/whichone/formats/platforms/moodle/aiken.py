"""Moodle's Aiken format: a line for the question, one for each option, and "ANSWER: B".

Moodle refuses any other line, so we write the passage on each question's line, and a sign for each line break.
A file that is typed more freely is read as an exam paper.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from typing import BinaryIO

from whichone.core.schema import LETTERS, Passage, Question
from whichone.core.shuffling import may_shuffle
from whichone.formats.drafts import Collector, QuestionDraft
from whichone.formats.omissions import Omissions, place_of
from whichone.formats.platforms.exporting import warn_of_missing_keys, warn_of_shuffling, warn_of_suffix
from whichone.formats.source import Source
from whichone.formats.streams import write_lines

_BREAK = "↵"
_NO_KEY = "?"
_EMPTY = "\xa0"  # Moodle takes a letter with nothing after it for the next question.
_PASSAGE, _QUESTION = "PASSAGE:", "QUESTION:"
_OURS = re.compile(rf"(?:{_PASSAGE}\s(.*)\s)?{_QUESTION}(?:\s(.*))?")
_OPTION = re.compile(r"([A-Z])[.)](.*)")
_ANSWER = re.compile(r"ANSWER:\s*([A-Z?])")
_NEEDS_NO_LABEL = re.compile(r"(?![A-Z][.)]|ANSWER:|PASSAGE:|QUESTION:)[^\W\d_].")

_Block = tuple[int, str, list[str], str]  # The first line's number, that line, the options and the key.


def _blocks(text: str) -> tuple[list[_Block], bool] | None:
    """The questions, and whether the last is whole; None unless every line keeps to the format."""
    blocks: list[_Block] = []
    first, stem, options = 0, "", list[str]()
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        option, answer = _OPTION.fullmatch(line), _ANSWER.fullmatch(line)
        if not line:
            continue
        if not stem and not option and not answer:
            first, stem = number, line
        elif stem and option and LETTERS.index(option[1]) == len(options):
            options.append(option[2].strip())
        elif answer and len(options) > 1:
            blocks.append((first, stem, options, answer[1]))
            stem, options = "", []
        else:
            return None
    return blocks, not stem


def keeps_to_the_format(source: Source) -> bool:
    read = _blocks(source.head.rpartition("\n")[0]) if "ANSWER:" in source.head else None
    return bool(read and read[0])


def matches(source: Source) -> bool:
    answers = len(re.findall(r"^[ \t]*ANSWER:", source.head, re.M))
    questions = len(re.findall(r"^[ \t]*A[.)]", source.head, re.M))
    return 0 < questions < 2 * answers and not re.search(r"^[ \t]*(?:Q\w* ?)?\d+[.):]", source.head, re.M)


def read(source: Source, collector: Collector, read_as_paper: Callable[[Source, Collector], None]) -> None:
    blocks, is_whole = _blocks(source.text) or ([], False)
    if not is_whole:
        read_as_paper(source, collector)
        return
    collector.key_style = "letter"
    for number, line, options, key in blocks:
        passage, stem = _parted(line)
        draft = QuestionDraft(stem, options, collector.at(f"line {number}"), None if key == _NO_KEY else key)
        draft.options = list(map(_with_breaks, options))
        collector.resume(passage, draft.source)
        if _OURS.fullmatch(line):
            collector.add(draft)
        else:
            collector.add_typed(draft)


def _with_breaks(line: str) -> str:
    return re.sub(f" ?({_BREAK}+) ?", lambda breaks: "\n" * len(breaks[1]), line)


def _parted(line: str) -> tuple[str, str]:
    """The passage and the stem on a question's line."""
    ours = _OURS.fullmatch(line)
    return (_with_breaks(ours[1] or ""), _with_breaks(ours[2] or "")) if ours else ("", _with_breaks(line))


def _on_one_line(text: str) -> str:
    line = re.sub("\n+", lambda breaks: f" {_BREAK * len(breaks[0])} ", re.sub("\r\n?", "\n", text))
    return re.sub("[\x00\x0b\x0c\x1c-\x1e\x85\u2028\u2029]", " ", line).strip()


def _first_line(passage: Passage, question: Question) -> str:
    stem = _on_one_line(question.text)
    if text := _on_one_line(passage.text):
        return f"{_PASSAGE} {text} {_QUESTION} {stem.replace(_QUESTION, _QUESTION.capitalize())}".strip()
    typed = QuestionDraft(question.text, list(question.options), "").tidy()
    is_plain = (typed.text, typed.options) == (question.text, list(question.options)) and "" not in question.options
    return stem if is_plain and _NEEDS_NO_LABEL.match(stem) else f"{_QUESTION} {stem}".strip()


def _lines(bank: Sequence[Passage], omissions: Omissions) -> Iterator[str]:
    for passage in bank:
        if passage.text and not passage.questions:
            omissions.add("passages without questions", place_of(passage))
        for question in passage.questions:
            first, options = _first_line(passage, question), list(map(_on_one_line, question.options))
            if (*_parted(first), *map(_with_breaks, options)) != (passage.text, question.text, *question.options):
                omissions.add("spaces at the ends of texts, and signs that Aiken cannot hold", place_of(question))
            yield first
            yield from (f"{letter}) {option or _EMPTY}" for letter, option in zip(LETTERS, options, strict=False))
            yield f"ANSWER: {question.key or _NO_KEY}\n"


def write(bank: Sequence[Passage], stream: BinaryIO, omissions: Omissions) -> None:
    text = "\n".join(_lines(bank, omissions))
    write_lines([text] if text else [], stream)
    warn_of_suffix(text, omissions)
    warn_of_missing_keys((question for passage in bank for question in passage.questions), omissions)
    warn_of_shuffling([each for text in bank for each in text.questions if not may_shuffle(each, text.text)], omissions)
