"""The finished reading as the checks see it: the lines' roles and the bank, and nothing of how they were chosen."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby

from whichone.formats.drafts import PassageDraft, QuestionDraft
from whichone.formats.paper import IN_A_QUESTION, Paper, Part
from whichone.formats.papers.evidence import words_of

NEIGHBOURS = 3


@dataclass(eq=False)
class Asked:
    """A question, its passage, and the parts of the paper that ask it."""

    draft: QuestionDraft
    passage: PassageDraft
    parts: list[Part] = field(default_factory=list)

    @property
    def has_key(self) -> bool:
        return self.draft.has_key or self.draft.unusable_key is not None

    @property
    def number(self) -> int | None:
        return int(self.draft.number) if self.draft.number and self.draft.number.isdecimal() else None

    @cached_property
    def words(self) -> frozenset[str]:
        return words_of(self.draft)

    def has_notice_of(self, subject: str) -> bool:
        return any(subject in said for said in self.draft.notices)

    def with_role(self, role: str) -> list[Part]:
        return [part for part in self.parts if part.role == role]


Doubt = tuple[Asked, str]


class Record:
    """`loose` has the visible parts that went to no question: passages, directions, explanations and unused keys."""

    def __init__(self, paper: Paper, passages: Sequence[PassageDraft], skipped_numbers: Collection[str]) -> None:
        self.paper, self.lines, self.text_of = paper, paper.lines, paper.text_of
        self.skipped_numbers = skipped_numbers
        self.loose: list[Part] = []
        questions = [Asked(draft, passage) for passage in passages for draft in passage.drafts]
        for part in paper.parts:
            if part.role in IN_A_QUESTION and part.question is not None:
                questions[part.question].parts.append(part)
            elif part.role not in ("furniture", "hidden") and (part.role != "key" or part.question is None):
                self.loose.append(part)
        self.by_index = questions
        self._by_passage = [list(group) for _, group in groupby(questions, lambda each: id(each.passage))]
        self.questions = [each for each in questions if each.parts]

    def with_neighbours(self) -> Iterator[tuple[Asked, list[Asked]]]:
        questions = self.questions
        for at, each in enumerate(questions):
            yield each, [*questions[max(at - NEIGHBOURS, 0) : at], *questions[at + 1 : at + 1 + NEIGHBOURS]]

    def holders_of(self, part: Part) -> list[Asked]:
        """The questions that have a part in their own text or in their passage."""
        if part.passage is not None:
            return self._by_passage[part.passage]
        return [self.by_index[part.question]] if part.role in IN_A_QUESTION and part.question is not None else []
