"""Exam papers: passages and questions as lines of text, whichever kind of file held the lines."""

from __future__ import annotations

import re
from collections.abc import Sequence

from whichone.formats.common import emphasis, key_lists, option_text
from whichone.formats.drafts import Collector, QuestionDraft
from whichone.formats.exams import items, respondus
from whichone.formats.exams.between import Between
from whichone.formats.exams.cleaning import cleaned
from whichone.formats.exams.items import Item
from whichone.formats.exams.lines import Line, Wrapping, of_text
from whichone.formats.exams.stressed_keys import StressedKeys
from whichone.formats.source import Source
from whichone.formats.summary import excerpt

_STEM_LABEL = re.compile(r"(?:question|q)\s*[:：.]\s*|\((?:i{1,3}|i?v|vi{1,3}|i?x|xi{1,3})\)\s+", re.I)
_MARKS = re.compile(r"[(\[]\s*(\d[\d.]*)\s*(?:marks?|points?|pts?)\.?\s*[)\]]", re.I)
_FEEDBACK_FIELDS = {"~": "correct feedback", "+": "correct feedback", "@": "incorrect feedback"}
_FEEDBACK_FIELDS |= {"-": "incorrect feedback", "!": "explanation"}
# Respondus letters the accepted answers to these types of question as it does options.
_OTHER_TYPES = {"E": "an essay", "F": "a fill-in", "S": "a short-answer", "FMB": "a fill-in", "MT": "a matching"}
_OTHER_TYPES |= {"ORD": "an ordering", "JUM": "a jumbled-sentence"}
_LOOKED_AT = 40_000  # The characters in which a paper is likely to show a question.


def written_key(text: str, options: Sequence[str]) -> str | None:
    """The key in what follows "Answer:", which may go on to explain it."""
    text = text.strip(" *_")
    if len(text) < 2:
        return text or None
    if text.endswith(("]", ")")) and not re.search(r"[(\[]", text) and len(text) > 2:
        text = text[:-1]
    if text[0].isdigit() and any(text in (f"{n}. {option}", f"{n}) {option}") for n, option in enumerate(options, 1)):
        return text.partition(" ")[0].rstrip(".)")
    if len(listed := key_lists.entries_in(text)) == 1 and text not in options and not text[-2:-1].isdigit():
        return listed[0].key
    explained = re.match(
        r"\(?([A-Ha-h])(?:[).:]\s|\s*[–—(-]|\s+(?:because|is correct)\b|\s\s|\t|\s(?=[A-Z]+:))\s*(.{3,}|\.?$)", text
    )
    if (
        explained
        and text not in options
        and explained[2].rstrip(".)") not in (option.rstrip(".") for option in options)
    ):
        return text if re.match(r"\(?[A-H]\b[\s.)]*$", explained[2]) else explained[1]
    return text or None


def _take_notes(draft: QuestionDraft, lines: Sequence[Line], *, above_options: bool = False) -> None:
    """The answer becomes the key. Every other note becomes a further field."""
    field = "explanation"
    for line in lines:
        if not line.bare:
            continue
        if line.answer:
            draft.key, field = written_key(line.answer[1], draft.options), "explanation"
            continue
        if named := line.remark or line.preamble:
            field, text = named[1].lower(), named[2]
            field = "explanation" if field.startswith("why") else field
        elif signed := line.feedback or (items.RIGHT_OR_WRONG.match(line.text) if above_options else None):
            field, text = _FEEDBACK_FIELDS.get(signed[1], "feedback"), signed[2]
        else:
            text = line.bare
        if text:
            draft.extra[field] = f"{draft.extra.get(field, '')} {text}".strip()


def _feedback(lines: Sequence[Line]) -> str:
    return " ".join(note[2] if (note := line.feedback or line.remark) else line.bare for line in lines if line.bare)


def _draft(lines: Sequence[Line], item: Item, wrapping: Wrapping) -> QuestionDraft:
    stem = [line for line in lines[item.start : item.notes] if not items.OPTIONS_HEADING.fullmatch(line.bare)]
    place = stem[0].place
    if item.numbered:
        stem[0] = stem[0].saying(item.numbered.rest.rjust(len(stem[0].text)))
        if ", page " in place:  # A page holds several questions, and each needs a place of its own.
            place = f"{place}, question {item.numbered.number}"
    text = wrapping.join(stem, one_paragraph=True)
    if label := _STEM_LABEL.match(text):
        text = text[label.end() :]
    marks = next((each for each in _MARKS.finditer(text) if not each.start() or each.end() == len(text)), None)
    text = (text[: marks.start()] + text[marks.end() :]).strip() if marks else text
    options = item.run.options
    draft = QuestionDraft(text, [wrapping.join(option.lines, one_paragraph=True) for option in options], place)
    draft.extra = {"points": marks[1]} if marks else {}
    draft.option_labels = [option.label.sign for option in options]
    draft.marked = [index for index, option in enumerate(options) if option.label.marked]
    draft.emphasised = emphasis.within(text, [line.pieces for line in stem])
    option_text.take_marks(draft)
    for index, option in enumerate(options):
        if option.feedback:
            option_text.add_feedback(draft, index, _feedback(option.feedback))
    if item.numbered:
        draft.number, draft.key = str(item.numbered.number), item.numbered.key
    _take_notes(draft, [*lines[item.top : item.start], *lines[item.notes : item.run.start]], above_options=True)
    _take_notes(draft, lines[item.run.end : item.end])
    return draft


def _why_skipped(draft: QuestionDraft, needs_answers: bool) -> str | None:
    if kind := _OTHER_TYPES.get(draft.extra.get("type", "")):
        return f"is {kind} question"
    return "has no ANSWER line" if needs_answers and draft.key is None else None


class Paper:
    """Reads a paper in order. Between two stretches of its lines, a document may add questions from its tables."""

    def __init__(self, collector: Collector) -> None:
        self.collector = collector
        self.stressed = StressedKeys()
        self.last_number: int | None = None
        self.last_draft: QuestionDraft | None = None
        collector.passages_by_position = True
        collector.likely_key_style = collector.likely_key_style or "letter"

    def read(self, given: Sequence[Line], *, last: bool, needs_answers: bool = False) -> None:
        lines = cleaned(given)
        wrapping = Wrapping(lines)
        between, position = Between(self.collector, wrapping), self._take_notes_on_last(lines, wrapping)
        may_have_notes = respondus.is_its_style(lines)
        for item in items.find(lines, wrapping):
            draft = _draft(lines, item, wrapping)
            number = item.numbered.number if item.numbered else None
            between.read(lines[position : item.top], self.last_number, number, last=False)
            if reason := _why_skipped(draft, needs_answers):
                text = "\n".join(line.bare for line in lines[item.start : item.end] if line.bare)
                self.collector.skip_question(draft, f"{excerpt(draft.text)} {reason}", text)
                self.last_number = number
            else:
                self.add(draft, [option.lines[0] for option in item.run.options])
                if item.run.has_gap():
                    signs = ", ".join(draft.option_labels)
                    self.collector.warn(draft.source, f"the options are labelled {signs}: one may be missing")
                for text in filter(respondus.may_hold_a_note, [draft.text, *draft.options] if may_have_notes else []):
                    reason = f"{excerpt(text)} is kept whole; if it holds a title or feedback"
                    self.collector.warn(
                        draft.source, f'{reason}, put that on a line of its own, after "Title: " or "@ "'
                    )
            position = item.end
        between.read(lines[position:], self.last_number, None, last=last)
        self.last_draft = None

    def _take_notes_on_last(self, lines: Sequence[Line], wrapping: Wrapping) -> int:
        """An answer under a question's table is that question's. Gives the number of lines that it takes up."""
        if not self.last_draft or self.last_draft.key is not None:
            return 0
        end = items.trailer_end(lines, 0, wrapping, has_preamble=False)
        _take_notes(self.last_draft, lines[:end])
        return end

    def add(self, draft: QuestionDraft, option_lines: Sequence[Line]) -> None:
        """`option_lines` has the first line of each option."""
        self.collector.lend_passage(draft)
        self.collector.add(draft)
        self.stressed.look_at(draft, option_lines)
        before, number = self.last_number, int(draft.number) if draft.number else None
        if (
            before is not None
            and number
            and number > before + 1
            and str(before + 1) not in self.collector.skipped_numbers
        ):
            self.collector.warn(draft.source, f"no question {before + 1} was found between {before} and {number}")
        self.last_number, self.last_draft = number, draft

    def finish(self) -> None:
        """Whether bold marks the keys takes the whole paper to tell."""
        self.stressed.mark(self.collector)


def read_lines(lines: Sequence[Line], collector: Collector, *, needs_answers: bool = False) -> None:
    paper = Paper(collector)
    paper.read(lines, last=True, needs_answers=needs_answers)
    paper.finish()


def has_questions(given: Sequence[Line]) -> bool:
    lines = cleaned(given)
    return bool(items.find(lines, Wrapping(lines)))


def matches(source: Source) -> bool:
    texts = dict.fromkeys([source.head[:_LOOKED_AT], source.head])
    return any(has_questions(of_text(text, source.name)) for text in texts)


def read(source: Source, collector: Collector) -> None:
    read_lines(of_text(source.text, source.name), collector)
