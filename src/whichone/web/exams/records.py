"""An exam as records with ids, so that an edit stores only what it touches, and their JSON."""

from __future__ import annotations

import dataclasses
import functools
import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from whichone.analysis.audit.exam import Exam, other_questions
from whichone.core.layout import Layout
from whichone.core.schema import Passage, Question
from whichone.web.refusals import Conflict

OUTLINE = "exam"  # The id of the one outline. Passages are "p1", "p2" and so on, and questions "q1", "q2".

_NOT_PLAIN = ("original", "layout", "questions")
_QUESTION_FIELDS = [field.name for field in dataclasses.fields(Question) if field.name not in _NOT_PLAIN]
_PASSAGE_FIELDS = [field.name for field in dataclasses.fields(Passage) if field.name not in _NOT_PLAIN]


@dataclass(frozen=True)
class QuestionRecord:
    """`proposed` is the model's answer to the wording `proposed_for`, taken as a key that is yet to be confirmed.

    `dismissed` holds the marks of the findings that the teacher has set aside: see `review.ShownFinding`.
    """

    question: Question
    proposed: str | None = None
    dismissed: tuple[str, ...] = ()
    proposed_for: str = ""

    @property
    def lacks_key(self) -> bool:
        """A key that cannot be used, such as "A, C", is still the teacher's, so none is proposed in its place."""
        return not (self.question.key or self.question.key_as_written)

    @property
    def notes(self) -> dict[str, str]:
        """The further fields that a printed key shows."""
        extra = self.question.extra
        return {name: extra[name] for name in ("explanation", "feedback") if isinstance(extra.get(name), str)}

    @property
    def layout(self) -> Layout:
        return self.question.layout

    def with_layout(self, **changes: Any) -> QuestionRecord:
        return replace(self, question=replace(self.question, layout=replace(self.layout, **changes)))

    @functools.cached_property
    def wording(self) -> str:
        """Stored dismissals are made from this, so it must stay the same for a question of format 1."""
        asked = self.question
        parts = (asked.text, asked.options, asked.key, asked.key_as_written, asked.emphasised, asked.label)
        return digest(*parts, *filter(None, [asked.gap, self.layout.spans]))


@dataclass(frozen=True)
class PassageRecord:
    """A passage, which holds no questions here, and the ids of its questions."""

    passage: Passage
    questions: tuple[str, ...] = ()

    @property
    def notes(self) -> dict[str, str]:
        """The further fields that a printed exam shows."""
        title = self.passage.extra.get("title", "")
        return {"title": title} if isinstance(title, str) else {}

    def name(self, number: int) -> str:
        """What the paper calls its texts, such as "Passage A". Without such a name it goes by its `number`."""
        names = " and ".join(span.label for span in self.layout.spans if span.kind == "text" and span.label)
        return names if len(names) > 3 else f"Passage {names or number}"

    @property
    def layout(self) -> Layout:
        return self.passage.layout

    def with_layout(self, **changes: Any) -> PassageRecord:
        return replace(self, passage=replace(self.passage, layout=replace(self.layout, **changes)))

    @functools.cached_property
    def wording(self) -> str:
        return digest(self.passage.text, *filter(None, [self.layout.spans]))


@dataclass(frozen=True)
class Outline:
    """`instructions` are printed under the title, in place of the standard one.

    `late_keys` holds the keys that a key file gave to questions that reading skipped, by their place in the file.
    """

    title: str
    passages: tuple[str, ...] = ()
    dismissed: tuple[str, ...] = ()
    instructions: str = ""
    late_keys: Mapping[str, str] = dataclasses.field(default_factory=dict)


Record = QuestionRecord | PassageRecord | Outline
Patch = Mapping[str, Record | None]  # The new value of each record that a step touches. None removes it.


class ExamState:
    """An exam at one revision. It never changes."""

    def __init__(self, by_id: Mapping[str, Record]) -> None:
        self.by_id = by_id
        self._assembled: dict[str, tuple[Passage, dict[str, str]]] = {}

    @classmethod
    def of(cls, bank: Sequence[Passage], title: str) -> ExamState:
        questions: dict[str, QuestionRecord] = {}
        passages: dict[str, PassageRecord] = {}
        for passage in bank:
            own = {f"q{n}": QuestionRecord(each) for n, each in enumerate(passage.questions, len(questions) + 1)}
            passages[f"p{len(passages) + 1}"] = PassageRecord(replace(passage, questions=()), tuple(own))
            questions |= own
        return cls({OUTLINE: Outline(title, tuple(passages)), **passages, **questions})

    def patched(self, patches: Iterable[Patch]) -> ExamState:
        by_id, assembled = dict(self.by_id), dict(self._assembled)
        for patch in patches:
            for id, record in patch.items():
                if assembled:
                    assembled.pop(self.passage_ids.get(id, id), None)
                if record is None:
                    by_id.pop(id, None)
                else:
                    by_id[id] = record
        result = ExamState(by_id)
        result._assembled = assembled
        return result

    @property
    def outline(self) -> Outline:
        outline = self.by_id[OUTLINE]
        assert isinstance(outline, Outline)
        return outline

    def passage_record(self, id: str) -> PassageRecord:
        if not isinstance(record := self.by_id.get(id), PassageRecord):
            raise Conflict("This passage has been removed, perhaps in another tab.")
        return record

    def question_record(self, id: str) -> QuestionRecord:
        if not isinstance(record := self.by_id.get(id), QuestionRecord):
            raise Conflict("This question has been removed, perhaps in another tab.")
        return record

    def passage_or_question(self, id: str) -> PassageRecord | QuestionRecord:
        return self.passage_record(id) if id.startswith("p") else self.question_record(id)

    def question(self, id: str) -> Question:
        return self.question_record(id).question

    @functools.cached_property
    def passage_ids(self) -> dict[str, str]:
        """The id of each question's passage, in the exam's order."""
        return {id: passage for passage in self.outline.passages for id in self.passage_record(passage).questions}

    @functools.cached_property
    def bank(self) -> list[Passage]:
        return [self._assemble(id)[0] for id in self.outline.passages]

    @functools.cached_property
    def other_questions(self) -> dict[str, list[str]]:
        return other_questions(self.bank)

    @functools.cached_property
    def as_checked(self) -> Exam:
        return Exam(self.bank)

    @functools.cached_property
    def names(self) -> dict[str, str]:
        """What the teacher calls each question, such as "Question 22"."""
        return dict(zip(self.passage_ids, (entry.name for entry in self.as_checked.entries), strict=True))

    @functools.cached_property
    def wordings(self) -> dict[str, str]:
        """For each question, a digest of all that a check of it can see: its passage, text, options and key."""
        return {id: wording for each in self.outline.passages for id, wording in self._assemble(each)[1].items()}

    def _assemble(self, id: str) -> tuple[Passage, dict[str, str]]:
        """A passage with its questions, and their wordings. Later states share this until an edit touches them."""
        if id not in self._assembled:
            record = self.passage_record(id)
            passage = replace(record.passage, questions=list(map(self.question, record.questions)))
            wordings = {each: record.wording + self.question_record(each).wording for each in record.questions}
            self._assembled[id] = passage, wordings
        return self._assembled[id]


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, default=repr).encode()).hexdigest()[:20]


def is_same(one: Record | None, other: Record | None) -> bool:
    """Whether two records would be stored alike. `==` passes over a question's layout and notices."""
    return one is other or (one is not None and other is not None and to_json(one) == to_json(other))


def to_json(record: Record) -> dict[str, Any]:
    """The stored form. It has no `original`, which `originals.restored` brings back."""
    if isinstance(record, QuestionRecord):
        asked = record.question
        question = {name: getattr(asked, name) for name in _QUESTION_FIELDS}
        return {
            "question": question | {"layout": asked.layout.to_json(asked.text, asked.options)},
            "proposed": record.proposed,
            "proposed_for": record.proposed_for,
            "dismissed": record.dismissed,
        }
    if isinstance(record, PassageRecord):
        passage = {name: getattr(record.passage, name) for name in _PASSAGE_FIELDS}
        return {"passage": passage | {"layout": record.layout.to_json(record.passage.text)}, "items": record.questions}
    outline = dataclasses.asdict(record)
    return {"sections": outline.pop("passages"), **outline}


def from_json(stored: dict[str, Any]) -> Record:
    """What format 1 did not store takes its default."""
    if "question" in stored:
        fields = _with_tuples(stored)
        question = _with_tuples(fields.pop("question"))
        question["layout"] = Layout.from_json(question.get("layout", {}), question["text"], question["options"])
        return QuestionRecord(Question(**question), **fields)
    if "passage" in stored:
        passage = stored["passage"]
        layout = Layout.from_json(passage.get("layout", {}), passage["text"])
        return PassageRecord(Passage(**passage | {"layout": layout}, questions=()), tuple(stored["items"]))
    outline = _with_tuples(stored)
    return Outline(passages=outline.pop("sections"), **outline)


def _with_tuples(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}
