"""The chosen lists that are unlike a paper's questions: rules on a cover, tips, and the parts of tasks."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from whichone.formats import prose
from whichone.formats.papers import open_parts, phrases
from whichone.formats.papers.candidates import look_of
from whichone.formats.papers.instructions import is_advice
from whichone.formats.papers.marks import Marks
from whichone.formats.papers.open_parts import CHOOSES
from whichone.formats.papers.questions import PaperQuestion
from whichone.formats.summary import HAS_PARTS

TO_CHOOSE = re.compile(
    r"(?i)\b(?:choose|select|circle|pick|tick|mark) (?:the|one|a)\b.{0,30}"
    r"\b(?:answer|option|word|meaning|synonym|antonym|opposite|letter)|multiple.choice"
)
FAR = 20  # The lines between a number and a list that is unlikely to be its own.
PARAGRAPH = 150  # Characters.


def answer_under(question: PaperQuestion, marks: Marks) -> str | None:
    note = marks.notes.get(question.end[0] + 1)
    return question.body.lines[note.line].text[note.end :] or "?" if note and note.family == "answer" else None


def is_keyed(question: PaperQuestion, marks: Marks) -> bool:
    """Whether it has a key, or the answer under it is as short as a label or begins just one of its options."""
    answer = (answer_under(question, marks) or "").strip().casefold()
    named = sum(option.casefold().startswith(answer) for option in question.draft.options)
    is_a_value = answer.isdecimal() and len(answer) < 4 and int(answer) > len(question.options)
    is_a_label = (
        0 < len(answer) < 4
        and answer[-1] not in ":："
        and not (is_a_value and question.candidate.run.family == "plain")
    )
    return question.has_key or is_a_label or named == 1


def _islands(questions: Sequence[PaperQuestion]) -> Iterator[PaperQuestion]:
    """Where many questions have labels, a few with none that are numbered apart from those are tips or tasks."""
    labelled = {each for each in questions if each.candidate.run.family not in ("plain", "bullet")}
    sections: list[list[PaperQuestion]] = []
    for above, question in zip([None, *questions], questions, strict=False):
        steps = (1, 2) if question.number else (0,)
        sections += [[]] * (not above or (question.number or 0) - (above.number or 0) not in steps)
        sections[-1].append(question)
    for section in sections if len(labelled) > 7 else ():
        yield from section if len(section) < 4 and labelled.isdisjoint(section) else ()


def unlike_the_rest(
    questions: Sequence[PaperQuestion], marks: Marks, in_sheets: int
) -> Iterator[tuple[PaperQuestion, str | None]]:
    """The lists that are unlike the paper's other questions. One with no reason is only text."""
    total = len(questions) + in_sheets
    are_circled = 2 * sum(each.candidate.run.family == "circled" for each in questions) > total
    letters = ("upper", "lower", *["circled"] * are_circled)
    lettered = in_sheets + sum(each.candidate.run.family in letters for each in questions)
    sizes = Counter(len(each.options) for each in questions if each.candidate.run.family not in letters)
    are_uneven = lettered > 3 and max(sizes.values(), default=0) < 0.6 * sizes.total()  # As lists in essays are.
    islands = set(_islands(questions))
    bulleted = sum(each.candidate.run.family == "bullet" for each in questions)
    capitals = sum(each.candidate.run.family == "upper" for each in questions)
    numbered = in_sheets + sum(each.candidate.number is not None for each in questions)
    counts = Counter(len(each.options) for each in questions if each.candidate.number)
    # A cover's numbered rules and worked examples stand above the question that the numbers run on from.
    start = next((at for at in range(6) if [each.number for each in questions[at : at + 3]] == [1, 2, 3]), 0)
    for index, question in enumerate(questions if total > 3 else ()):
        family, stem = question.candidate.run.family, question.draft.text
        is_usual, has_key = counts[len(question.options)] > max(total / 5, 1), is_keyed(question, marks)
        if not question.candidate.number and numbered > 0.7 * total:
            above, below = questions[index - 1] if index else None, questions[min(index + 1, len(questions) - 1)]
            fills_a_hole = above and above.number and below.number and below.number > above.number + 1
            notes = (marks.notes.get(line) for line in range(above.end[0] if above else 0, question.top[0]))
            is_in_a_note = not fills_a_hole and any(note and note.shape == "remark" for note in notes)
            if (is_in_a_note and not has_key) or not (is_usual or has_key):
                yield question, None
                continue
        if index < start and not (has_key or CHOOSES.search(stem[-80:]) or (is_usual and (question.number or 0) < 2)):
            numbers = {each.number for each in questions[:start]}
            if numbers.isdisjoint({(question.number or 0) - 1, (question.number or 0) + 1}):
                yield question, None
                continue
        has_rare_bullets = family == "bullet" and bulleted < total / 4
        is_unlettered = family not in (*letters, "box") and (lettered > total / 2 or are_uneven or has_rare_bullets)
        around = [each.number for each in questions[max(index - 1, 0) : index + 2]]
        is_in_line = family in ("plain", "roman") and around == [(question.number or 0) + step for step in (-1, 0, 1)]
        is_far = question.candidate.run.labels[0].line > question.top[0] + FAR
        is_alone = question.number and not {question.number - 1, question.number + 1}.intersection(around)
        are_tips = family == "bullet" and is_advice(" ".join(question.draft.options))
        signs = is_usual + bool(CHOOSES.search(stem) or not stem or is_in_line)
        signs -= is_unlettered and bool(is_far or is_alone or are_tips)
        is_long = max(map(len, question.draft.options)) > (PARAGRAPH / 2 if len(question.options) > 2 else 20)
        has_parts = not signs or (not is_usual and (is_long or is_far))
        if not has_key and (
            question in islands
            or (is_unlettered and signs < 2)
            or (family == "lower" and capitals > total / 2 and has_parts)
        ):
            yield question, HAS_PARTS if question.candidate.number else None


def in_open_sections(questions: Sequence[PaperQuestion], marks: Marks) -> Iterator[tuple[PaperQuestion, str | None]]:
    """Under a heading such as "Part 3: Speaking", the lists with no key that are set unlike all those elsewhere."""
    inside, floor, is_open = list[PaperQuestion](), 0, False
    for question in questions:
        texts = (line.text.strip() for line in question.body.lines[floor : question.candidate.run.labels[0].line])
        for text in texts:
            if prose.is_section(text) or (phrases.SECTION.match(text) and text[0] not in "IVX"):
                is_open = open_parts.heads_open_questions(text)
        inside += [question] * is_open
        floor = question.end[0] + 1
    elsewhere = Counter(each.candidate.run.family for each in set(questions).difference(inside))
    for each in inside if elsewhere.total() > 3 else ():
        family, number = each.candidate.run.family, each.candidate.number
        is_unlike = family not in (*elsewhere, "upper") or (
            not number and not CHOOSES.search(each.draft.text) and each.draft.text
        )
        if is_unlike and not is_keyed(each, marks) and not phrases.WHICH.search(each.draft.text):
            yield each, HAS_PARTS if number else None


def scraps(questions: Sequence[PaperQuestion], marks: Marks) -> Iterator[tuple[PaperQuestion, str | None]]:
    """In a long document with no three like questions in a row, each list must show that it is to choose from."""
    looks = [(look_of(each.candidate), each.number and each.number - at) for at, each in enumerate(questions)]
    if not questions or any(len(set(three)) == 1 for three in zip(looks, looks[1:], looks[2:], strict=False)):
        return
    if len(questions[0].body.lines) < 40 + 2 * sum(len(each.options) + 1 for each in questions):
        return
    for each in questions:
        stem, options, family = each.draft.text, each.draft.options, each.candidate.run.family
        asks = bool(CHOOSES.search(stem[-200:]) or TO_CHOOSE.search(stem) or phrases.WHICH.search(stem))
        if len(options) == 2 and phrases.TRUE_OR_FALSE.fullmatch(" ".join(options).rstrip(".")):
            continue
        is_lettered = family in ("upper", "lower", "circled", "box") and each.labels[0].shape != "bare"
        is_compact = len(stem) < 2 * PARAGRAPH and max(map(len, options)) < PARAGRAPH
        signs = asks + is_lettered + (family == "upper") + (is_compact and len(options) in (4, 5))
        signs -= family != "upper" and (len(options) < 3 or "?" in "".join(options))
        if signs < 2 and not is_keyed(each, marks):
            yield each, HAS_PARTS if each.candidate.number else None
