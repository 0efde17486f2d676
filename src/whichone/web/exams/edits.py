"""What the teacher can do to an exam. Each edit is the JSON that the page sends, and makes one step."""

from __future__ import annotations

import re
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from whichone.core.cloze import find_gaps, gap_sentences
from whichone.core.layout import Block, Layout
from whichone.core.schema import InputError, Passage, Question
from whichone.formats.summary import counted, excerpt
from whichone.web.exams.history import Step
from whichone.web.exams.placement import with_blocks_kept
from whichone.web.exams.records import OUTLINE, ExamState, PassageRecord, QuestionRecord, Record
from whichone.web.exams.rewording import Option, check_not_empty, mine_or_theirs, noted, options_over, reworded, typed
from whichone.web.refusals import Conflict

MOST_INSTRUCTION_CHARACTERS = 5_000
NEW = "New question"  # An added question is called so, with a count, in an exam whose questions have labels.

Name = TypeVar("Name", bound=str)


class Edit(BaseModel):
    """`revision` is the one that the teacher was looking at, and `id` the record that the edit is about.

    With "Save mine", `begun_at` is the earlier revision from which the form was filled.
    """

    model_config = ConfigDict(extra="forbid")

    revision: int = Field(ge=0)
    begun_at: int | None = Field(None, ge=0)
    id: str = OUTLINE

    @abstractmethod
    def step(self, exam: ExamState, serial: int) -> Step:
        """`serial` has never been used in this exam, so a new record's id can be made from it."""

    def relies_on(self, exam: ExamState) -> object:
        """What must be as the teacher saw it. Any other change since then is no conflict."""
        return None

    def over(self, begun: ExamState, now: ExamState) -> Self:
        """The edit with whatever the teacher left as it was in `begun` set to what it is `now`."""
        return self


class _OfQuestion(Edit):
    def relies_on(self, exam: ExamState) -> object:
        return exam.question(self.id)


class SetKey(_OfQuestion):
    do: Literal["set-key"]
    key: str

    def step(self, exam: ExamState, serial: int) -> Step:
        said = f"Made {self.key} the key of {name_in_sentence(exam, self.id)}"
        return Step(said, {self.id: keyed(exam.question_record(self.id), self.key)})


class Reword(_OfQuestion):
    do: Literal["reword"]
    text: str
    options: list[Option]
    key: str | None
    notes: dict[Literal["explanation", "feedback"], str] = {}

    def over(self, begun: ExamState, now: ExamState) -> Self:
        before, theirs = begun.question(self.id), now.question(self.id)
        options, key = options_over(self.options, self.key, before, theirs)
        text, notes = mine_or_theirs(self.text, before.text, theirs.text), _touched(self.notes, before.extra)
        return self.model_copy(update={"text": text, "options": options, "key": key, "notes": notes})

    def step(self, exam: ExamState, serial: int) -> Step:
        record = exam.question_record(self.id)
        question = reworded(record.question, self.text, self.options, self.key)
        check_not_empty(self.text, self.options)
        question = replace(question, extra=noted(question.extra, self.notes.items()))
        said = f"Edited {name_in_sentence(exam, self.id)}"
        if question.key != self.key:
            said += f". Its key is {question.key}, as your file says"
        return Step(
            said, {self.id: replace(record, question=question, proposed=None if question.key else record.proposed)}
        )


class AddQuestion(Edit):
    """After the question `id`, or in the passage `id`, where it goes last unless it is to be `first`.

    In the place of a question that reading skipped, it has that one's `label` and `source`, and `settles` holds its
    finding's marks. `in_place_of` is the text of the block as which the paper has kept it so far.
    """

    do: Literal["add-question"]
    text: str
    options: list[Option]
    key: str | None
    first: bool = False
    label: str | None = None
    source: str = ""
    settles: list[str] = []
    in_place_of: str = ""

    def step(self, exam: ExamState, serial: int) -> Step:
        check_not_empty(self.text, self.options)
        labels = {exam.question(id).label for id in exam.passage_ids} - {None}
        free = (name for number in range(1, len(labels) + 2) if (name := f"{NEW} {number}") not in labels)
        id, passage_id = f"q-{serial}", exam.passage_ids.get(self.id, self.id)
        passage = exam.passage_record(passage_id)
        ids = list(passage.questions)
        is_free = self.label and self.label not in {exam.question(other).label for other in ids}
        ids.insert(ids.index(self.id) + 1 if self.id in ids else 0 if self.first else len(ids), id)
        label = self.label if is_free else next(free) if labels else None
        options = [option.text.strip() for option in self.options]
        question = Question(
            self.text.strip(), options, self.key, source=self.source, label=label, stable_id=f"added-{serial}"
        )
        patch: dict[str, Record] = {id: QuestionRecord(question), passage_id: replace(passage, questions=tuple(ids))}
        if self.settles:
            patch[OUTLINE] = replace(exam.outline, dismissed=(*exam.outline.dismissed, *self.settles))
        said = f"Added a question to {name_in_sentence(exam, passage_id)}"
        return Step(said, with_blocks_kept(exam, patch, [id], self.in_place_of))


class RemoveQuestion(_OfQuestion):
    do: Literal["remove-question"]

    def step(self, exam: ExamState, serial: int) -> Step:
        said, passage_id = f"Removed {name_in_sentence(exam, self.id)}", exam.passage_ids[self.id]
        patch = {self.id: None, passage_id: _without(exam.passage_record(passage_id), self.id)}
        return Step(said, with_blocks_kept(exam, patch, [self.id]))


class MoveQuestion(Edit):
    """By one place. From the edge of its passage, it crosses into the next."""

    do: Literal["move-question"]
    by: Literal[-1, 1]

    def step(self, exam: ExamState, serial: int) -> Step:
        name, passage_id, passages = name_in_sentence(exam, self.id), exam.passage_ids[self.id], exam.outline.passages
        passage = exam.passage_record(passage_id)
        rest, place = _without(passage, self.id), passage.questions.index(self.id) + self.by
        if 0 <= place < len(passage.questions):
            said = f"Moved {name} {'up' if self.by < 0 else 'down'}"
            patch = {passage_id: replace(rest, questions=(*rest.questions[:place], self.id, *rest.questions[place:]))}
        elif 0 <= (next_to := passages.index(passage_id) + self.by) < len(passages):
            said = f"Moved {name} to {name_in_sentence(exam, passages[next_to])}"
            other = exam.passage_record(passages[next_to])
            joined = (*other.questions, self.id) if self.by < 0 else (self.id, *other.questions)
            patch = {passage_id: rest, passages[next_to]: replace(other, questions=joined)}
        else:
            raise InputError(f"{exam.names[self.id]} is already the {'first' if self.by < 0 else 'last'}.")
        return Step(said, with_blocks_kept(exam, patch, [self.id]))


class RewritePassage(Edit):
    """The question of each gap follows the gap's sentence."""

    do: Literal["rewrite-passage"]
    text: str
    notes: dict[Literal["title"], str] = {}

    def relies_on(self, exam: ExamState) -> object:
        return exam.passage_record(self.id).passage

    def over(self, begun: ExamState, now: ExamState) -> Self:
        before, theirs = begun.passage_record(self.id).passage, now.passage_record(self.id).passage
        text = mine_or_theirs(self.text, before.text, theirs.text)
        return self.model_copy(update={"text": text, "notes": _touched(self.notes, before.extra)})

    def step(self, exam: ExamState, serial: int) -> Step:
        record, name = exam.passage_record(self.id), name_in_sentence(exam, self.id)
        old, text = record.passage, typed(self.text, record.passage.text)
        if not text.strip() and not record.questions:
            raise InputError("The passage is empty, and has no questions", "Type it, or press Cancel and remove it.")
        passage = replace(old, text=text, extra=noted(old.extra, self.notes.items()))
        patch: dict[str, Record] = {self.id: replace(record, passage=passage)}
        if text != old.text:
            patch |= self._gap_questions(exam, text)
        emptied = old.text.strip() and not text.strip()
        return Step(f"Removed the text of {name}, and kept its questions" if emptied else f"Edited {name}", patch)

    def _gap_questions(self, exam: ExamState, text: str) -> dict[str, Record]:
        record = exam.passage_record(self.id)
        gaps = {id: gap for id in record.questions if (gap := exam.question(id).gap)}
        sentences = gap_sentences(text, find_gaps(text, set(gaps.values()))) if gaps else {}
        return {
            id: replace(exam.question_record(id), question=replace(exam.question(id), text=sentences[gap]))
            for id, gap in gaps.items()
            if sentences.get(gap, exam.question(id).text) != exam.question(id).text
        }


class AddPassage(Edit):
    """After the passage `id`, or first of all if `id` is the outline's."""

    do: Literal["add-passage"]
    text: str
    notes: dict[Literal["title"], str] = {}
    settles: list[str] = []
    in_place_of: str = ""

    def step(self, exam: ExamState, serial: int) -> Step:
        if not self.text.strip():
            raise InputError("The passage is empty", "Type it, or press Cancel.")
        id, passages = f"p-{serial}", list(exam.outline.passages)
        passages.insert(0 if self.id == OUTLINE else _number(exam, self.id), id)
        passage = Passage(self.text.strip(), (), extra=noted({}, self.notes.items()))
        outline = replace(exam.outline, passages=tuple(passages), dismissed=(*exam.outline.dismissed, *self.settles))
        patch: dict[str, Record] = {id: PassageRecord(passage), OUTLINE: outline}
        return Step("Added a passage", with_blocks_kept(exam, patch, [id], self.in_place_of))


class RemovePassage(Edit):
    """With its questions."""

    do: Literal["remove-passage"]

    def relies_on(self, exam: ExamState) -> object:
        record = exam.passage_record(self.id)
        return record, list(map(exam.question, record.questions))

    def step(self, exam: ExamState, serial: int) -> Step:
        questions = exam.passage_record(self.id).questions
        outline = replace(exam.outline, passages=tuple(id for id in exam.outline.passages if id != self.id))
        said = f"Removed {name_in_sentence(exam, self.id)} and its {counted(len(questions), 'question')}"
        removed = dict.fromkeys((self.id, *questions))
        return Step(said, with_blocks_kept(exam, {**removed, OUTLINE: outline}, removed))


class RewriteBlock(Edit):
    """A heading, direction or question of another type, which stands `side` the record `id`. No text removes it."""

    do: Literal["rewrite-block"]
    side: Literal["before", "after"]
    place: int = Field(ge=0)
    text: str

    def relies_on(self, exam: ExamState) -> tuple[Block, ...]:
        layout = exam.passage_or_question(self.id).layout
        return layout.before if self.side == "before" else layout.after

    def step(self, exam: ExamState, serial: int) -> Step:
        blocks = list(self.relies_on(exam))
        if self.place >= len(blocks):
            raise Conflict("This text has been removed, perhaps in another tab.")
        old = blocks.pop(self.place)
        if text := typed(self.text, old.text):
            blocks.insert(self.place, replace(old, text=text, spans=Layout(old.text, old.spans).spans_in(text)))
        record = exam.passage_or_question(self.id).with_layout(**{self.side: tuple(blocks)})
        return Step(
            f"{'Edited' if text else 'Removed'} the {old.kind} {excerpt(text or old.text, 30)}", {self.id: record}
        )


class Dismiss(Edit):
    """Set a finding aside, or bring it back."""

    do: Literal["dismiss", "restore"]
    marks: list[str]

    def relies_on(self, exam: ExamState) -> object:
        return None if self.id == OUTLINE else exam.question(self.id)

    def step(self, exam: ExamState, serial: int) -> Step:
        record = exam.outline if self.id == OUTLINE else exam.question_record(self.id)
        others = [mark for mark in record.dismissed if mark not in self.marks]
        dismissed, verb = (others + self.marks, "Dismissed") if self.do == "dismiss" else (others, "Brought back")
        if self.id != OUTLINE:
            said = f"{verb} a finding on {name_in_sentence(exam, self.id)}"
        else:  # A finding about the whole exam has one mark.
            said = f"{verb} {counted(len(self.marks), 'finding')}"
        return Step(said, {self.id: replace(record, dismissed=tuple(dismissed))})


class Retitle(Edit):
    do: Literal["retitle"]
    text: str = Field(max_length=300)

    def relies_on(self, exam: ExamState) -> object:
        return exam.outline.title

    def step(self, exam: ExamState, serial: int) -> Step:
        if not (title := " ".join(self.text.split())):
            raise InputError("The title is empty.")
        return Step("Changed the title", {OUTLINE: replace(exam.outline, title=title)})


class Instruct(Edit):
    """Set the instructions for students. With none, a standard one is printed."""

    do: Literal["instruct"]
    text: str

    def relies_on(self, exam: ExamState) -> object:
        return exam.outline.instructions

    def step(self, exam: ExamState, serial: int) -> Step:
        if len(text := self.text.strip()) > MOST_INSTRUCTION_CHARACTERS:
            cause = f"The instructions have {len(text):,} characters, and the limit is {MOST_INSTRUCTION_CHARACTERS:,}"
            raise InputError(cause, "Shorten them, or add the long text as a passage.")
        return Step("Changed the instructions", {OUTLINE: replace(exam.outline, instructions=text)})


AnyEdit = Annotated[
    SetKey | Reword | AddQuestion | RemoveQuestion | MoveQuestion
    | RewritePassage | AddPassage | RemovePassage | RewriteBlock | Dismiss | Retitle | Instruct,
    Field(discriminator="do"),
]  # fmt: skip


def keyed(record: QuestionRecord, key: str) -> QuestionRecord:
    """The teacher's own key settles what reading was unsure of about the key, and nothing else."""
    notices = tuple(notice for notice in record.question.notices if not re.search(r"\bkeys?\b", notice))
    return replace(record, question=replace(record.question, key=key, notices=notices), proposed=None)


def name_in_sentence(exam: ExamState, id: str) -> str:
    """A question's or passage's name, for the middle of a sentence."""
    if id in exam.outline.passages:
        return re.sub(r"^Passage ", "passage ", exam.passage_record(id).name(_number(exam, id)))
    exam.question_record(id)
    return re.sub(r"^(Question|New question) ", lambda start: start[0].lower(), exam.names[id])


def _touched(notes: Mapping[Name, str], before: Mapping[str, str]) -> dict[Name, str]:
    return {name: text for name, text in notes.items() if typed(text, before.get(name, "")) != before.get(name, "")}


def _without(passage: PassageRecord, id: str) -> PassageRecord:
    return replace(passage, questions=tuple(other for other in passage.questions if other != id))


def _number(exam: ExamState, passage: str) -> int:
    exam.passage_record(passage)
    return exam.outline.passages.index(passage) + 1
