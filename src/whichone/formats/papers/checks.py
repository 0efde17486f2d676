"""Checking the reading against itself. Whatever does not fit is a notice on its question."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import median

from whichone.core.schema import LETTERS
from whichone.formats.common import prose
from whichone.formats.papers import phrases, respondus
from whichone.formats.papers.marks import Marks
from whichone.formats.papers.questions import PaperQuestion
from whichone.formats.summary import counted

_NEIGHBOURS = 3
_BLANK = re.compile(r"__|[(（]\s+[)）]")
_CHOOSES = re.compile(r"[?？؟]|\bquestion\b(?! *:)|__|\.\.\.|…|[—–]$|[(（]\s*[)）]")  # What a stem with options has.
_PARTS = "has parts to answer, and no options to choose from"


def why_no_choice(question: PaperQuestion, marks: Marks, needs_answer: bool) -> str | None:
    """Why a number with a list under it is no multiple-choice question, if it is none."""
    draft, lines, labels = question.draft, question.body.lines, question.candidate.run.labels
    options, first = draft.options, labels[0]
    if kind := respondus.OTHER_TYPES.get(draft.extra.get("type", "")):
        return f"is {kind} question"
    if sum(map(bool, options)) < 2:
        has_pictures = any(lines[label.line].picture for label in labels)
        return "has pictures for its options" if has_pictures else "has no text in its options"
    if needs_answer and not (_answer_under(question, marks) or draft.key):
        return "has no ANSWER line"
    if (
        first.setting != "first"
        and labels[-1].line - first.line > 3
        and {each.setting for each in labels[1:]} == {"spaced"}
    ):
        return "has its options marked inside its text, and not as a list"
    if _is_keyed(question, marks):
        return None
    blanks = sum(bool(_BLANK.search(option) or phrases.MARKS.search(option)) for option in options)
    tasks = blanks + sum(option.endswith("?") and not _BLANK.search(option) for option in options)
    is_open = blanks == len(options) or (tasks > 0.7 * len(options) and not _CHOOSES.search(draft.text))
    if is_open and draft.text and draft.option_labels and not draft.option_labels[0].isupper():
        return _PARTS
    above = [number.value for step in (2, 3) if (number := marks.first_numbers.get(first.line - step))]
    is_last_of_several = above == [(question.number or 0) - step for step in (1, 2)]
    if len(options) > 5 and is_last_of_several and question.candidate.start[0] == first.line - 1:
        return "shares its list of answers with other questions"
    return None


def _answer_under(question: PaperQuestion, marks: Marks) -> str | None:
    note = marks.notes.get(question.end[0] + 1)
    return question.body.lines[note.line].text[note.end :] or "?" if note and note.family == "answer" else None


def _is_keyed(question: PaperQuestion, marks: Marks) -> bool:
    return bool(question.draft.key or question.draft.marked) or 0 < len(_answer_under(question, marks) or "") < 4


def strays(
    questions: Sequence[PaperQuestion], marks: Marks, in_sheets: int
) -> Iterator[tuple[PaperQuestion, str | None]]:
    """The lists that are unlike the paper's other questions, and have no key. One with no reason is only text."""
    total = len(questions) + in_sheets
    lettered = in_sheets + sum(each.candidate.run.family in ("upper", "lower") for each in questions)
    numbered = in_sheets + sum(each.candidate.number is not None for each in questions)
    counts = Counter(len(each.options) for each in questions if each.candidate.number)
    for question in questions if total > 4 else ():
        family, stem = question.candidate.run.family, question.draft.text
        is_usual = counts[len(question.options)] > total / 5
        if _is_keyed(question, marks):
            continue
        if not question.candidate.number and numbered > 0.8 * total and not is_usual:
            yield question, None
        elif (
            family not in ("upper", "lower", "box")
            and lettered > total / 2
            and not (is_usual and _CHOOSES.search(stem))
        ):
            yield question, _PARTS


def are_questions(questions: Sequence[PaperQuestion], marks: Marks) -> bool:
    """An agenda or a contract has numbers and letters too, but it asks nothing, and has no keys or even lists."""
    drafts = [question.draft for question in questions]
    if not drafts or any(
        (draft.marked or draft.key) and (draft.option_labels or draft.number or "?" in draft.text) for draft in drafts
    ):
        return True
    if any(note.family == "answer" for note in marks.notes.values()):
        return True
    if (
        all(not draft.option_labels and not draft.number for draft in drafts)
        and sum(prose.asks(draft.text) for draft in drafts) < 2
    ):
        return False
    asking = sum(
        bool(re.search(r"[?？؟]|__|\.\.\.|…|[(（]\s*[)）]", draft.text) or phrases.ASKS.match(draft.text))
        or not draft.text
        for draft in drafts
    )
    counts = Counter(
        len(draft.options) for draft in drafts if 2 < len(draft.options) < 6 and not draft.options[0].endswith(";")
    )
    is_even = max(counts.values(), default=0) > 0.8 * len(drafts) or counts[4] + counts[5] > 0.8 * len(drafts)
    are_sentences = median(prose.word_count(draft.text) for draft in drafts) > 4 and (len(drafts) > 1 or not counts[3])
    return 4 * asking >= len(drafts) or (is_even and (are_sentences or counts[4] > 7))


def _doubts(question: PaperQuestion, neighbours: Sequence[PaperQuestion]) -> Iterator[str]:
    draft, run = question.draft, question.candidate.run
    count, counts = len(draft.options), Counter(len(each.draft.options) for each in neighbours)
    if not run.is_regular and draft.option_labels:
        yield (
            f"the options are labelled {', '.join(draft.option_labels)}: one may be missing; they are read in "
            f"that order"
        )
    elif (
        len(neighbours) > 2
        and len(counts) == 1
        and count not in counts
        and (count > 2 or (3 not in counts and not draft.key))
    ):
        yield f"it was read with {counted(count, 'option')}, and the questions around it have {min(counts)}"
    if run.labels[0].family == "plain" and draft.key is None:
        yield "its options have no letters; each line under the question was read as one"
    lengths = sorted(map(len, draft.options))
    for place, (label, option) in enumerate(zip(question.labels, draft.options, strict=True)):
        later = chr(ord(label.sign[:1] or " ") + 1)
        if not option:
            yield f"option {LETTERS[place]} is empty"
        elif len(option) > 120 + 4 * lengths[-2]:
            yield f"option {LETTERS[place]} is much longer than the others; check that no other text has joined it"
        elif (
            later.isalpha()
            and later not in draft.option_labels
            and counts
            and count < max(counts)
            and re.search(rf"\b{later}[.)]\s*\S", option)
        ):
            yield f"option {LETTERS[place]} is kept whole, but it may hold option {later} too"
    if (
        re.search(r"(?:^|\s)\(?A[.)] .{1,200}\s\(?B[.)] .{1,200}\s\(?C[.)] ", draft.text, re.S)
        and run.family == "upper"
    ):
        yield "the question's text holds another list of options; two questions may have been read as one"
    if any(
        span.kind == "picture" for spans in (draft.layout.spans, *draft.layout.option_spans.values()) for span in spans
    ):
        yield "it has a picture, which is not read"


def check(questions: Sequence[PaperQuestion]) -> None:
    for index, question in enumerate(questions):
        neighbours = [*questions[max(index - _NEIGHBOURS, 0) : index], *questions[index + 1 : index + 1 + _NEIGHBOURS]]
        question.draft.notices = [*question.draft.notices, *_doubts(question, neighbours)]
