"""Telling which question and passage of an edited bank was which."""

from __future__ import annotations

import re
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from difflib import SequenceMatcher
from functools import cached_property

from whichone.core.schema import Passage, Question
from whichone.printing.numbering import blocks_around

_ALIKE = 65  # Of 100. Questions less alike than this are one removed and one added.
_NEARBY = 20  # How far from its place a reworded question is looked for.

# The surest first. A stem alone is no sign: many passages ask for "the best title".
_SIGNS: tuple[Callable[[Question], Hashable], ...] = (
    lambda question: question.stable_id,
    lambda question: (question.text, frozenset(question.options)),
)


def _wording(question: Question) -> str:
    return " ".join([question.text, *sorted(question.options)])


def _likeness(old: Question, new: Question) -> float:
    from rapidfuzz.fuzz import ratio

    keeps_a_part = (old.text == new.text != "") or sorted(old.options) == sorted(new.options)
    return ratio(_wording(old), _wording(new)) + 30 * keeps_a_part


def matched(old: Sequence[Question], new: Sequence[Question]) -> dict[int, int]:
    """For the place of each new question that was there before, its old place."""
    origins: dict[int, int] = {}
    free = set(range(len(old)))
    for sign in _SIGNS:
        waiting = defaultdict[Hashable, deque[int]](deque)
        for origin in sorted(free):
            waiting[sign(old[origin])].append(origin)
        for index, question in enumerate(new):
            if index not in origins and (same := waiting.get(sign(question))):
                origins[index] = same.popleft()
                free.remove(origins[index])
    expected = 0
    for index, question in enumerate(new):
        if index not in origins:
            nearby = sorted(free.intersection(range(expected - _NEARBY, expected + _NEARBY)))
            scores = {origin: _likeness(old[origin], question) for origin in nearby}
            if scores and scores[best := max(scores, key=scores.__getitem__)] >= _ALIKE:
                origins[index] = best
                free.remove(best)
        expected = origins.get(index, expected) + 1
    return origins


def key_moved(old: Question, new: Question) -> bool:
    """Rewording the right option leaves the key alone. Another option that moves into its place does not."""
    if old.key_index is None or old.key != new.key:
        return (old.key, old.key_as_written) != (new.key, new.key_as_written)
    was, now = old.options[old.key_index], new.options[old.key_index]
    return was != now and (was in new.options or now in old.options)


class Side:
    """A bank's questions, and its passages that have a text. `homes` has the place among those of each question's."""

    def __init__(self, bank: Sequence[Passage]) -> None:
        self.questions = [question for passage in bank for question in passage.questions]
        self.blocks = list(blocks_around(bank))
        self.passages: list[Passage] = []
        self.homes: list[int | None] = []
        for passage in bank:
            self.homes += [len(self.passages) if passage.text.strip() else None] * len(passage.questions)
            self.passages += [passage] * bool(passage.text.strip())


class Match:
    """`questions` and `passages` map new places to old ones. `moved` has the old places of questions that left the
    order of the others; one that only gets a new number did not."""

    def __init__(self, old: Sequence[Passage], new: Sequence[Passage]) -> None:
        self.old, self.new = Side(old), Side(new)
        self.questions = matched(self.old.questions, self.new.questions)
        self.passages = self._passage_origins()
        order = [self.questions[index] for index in sorted(self.questions)]
        runs = SequenceMatcher(None, sorted(order), order).get_matching_blocks()
        self.moved = set(order) - {origin for _, start, size in runs for origin in order[start : start + size]}

    @cached_property
    def blocks(self) -> dict[int, int]:
        """The old place of each heading, direction or other question: by its words, else by where it stands."""
        were, are = (
            [(each.kind, re.sub(r"\d+", "", each.text)) for each in side.blocks] for side in (self.old, self.new)
        )
        opcodes, origins = SequenceMatcher(None, were, are, autojunk=False).get_opcodes(), dict[int, int]()
        for tag, first, last, new_first, new_last in opcodes:
            origins.update(zip(range(new_first, new_last), range(first, last), strict=True) if tag == "equal" else ())
        for by_words in (True, False):
            for _, first, last, new_first, new_last in opcodes:
                for at in (at for at in range(new_first, new_last) if at not in origins):
                    free = sorted(set(range(len(were)) if by_words else range(first, last)) - set(origins.values()))
                    same = [was for was in free if were[was][: 1 + by_words] == are[at][: 1 + by_words]]
                    origins.update({at: same[0]} if same else {})
        return origins

    def _passage_origins(self) -> dict[int, int]:
        """The passage that each was before: one with the same text, else the one that its questions had."""
        were = [passage.text for passage in self.old.passages]
        places = {text: place for place, text in enumerate(were)}
        found = {
            place: place if were[place : place + 1] == [passage.text] else places[passage.text]
            for place, passage in enumerate(self.new.passages)
            if passage.text in places
        }
        taken = set(found.values())
        for index, origin in self.questions.items():
            now, was = self.new.homes[index], self.old.homes[origin]
            if now is not None and was is not None and now not in found and was not in taken:
                found[now] = was
                taken.add(was)
        return found

    def has_another_passage(self, index: int) -> bool:
        now = self.new.homes[index]
        return self.old.homes[self.questions[index]] != (None if now is None else self.passages.get(now, -1))
