"""Keeping a paper's headings, directions and other tasks in their places when questions come, go and move.

A bank stores each of those with the passage or question under it, which is not where it belongs once that has left.
"""

from __future__ import annotations

from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Generic, TypeVar

from whichone.core.layout import Block, Layout
from whichone.core.schema import Passage
from whichone.printing.matching import Match
from whichone.printing.numbering import blocks_around, has_layout, questions_of, with_questions

_Key = TypeVar("_Key")


class Placing(Generic[_Key]):
    """Goes down the paper as it was, and hands the blocks of whatever has left to the next thing that stays.

    `above` has the blocks for each thing that stays, and `end` those that are left for the end of the paper.
    """

    def __init__(self) -> None:
        self.above: dict[_Key, tuple[Block, ...]] = {}
        self.end: tuple[Block, ...] = ()

    def stays(self, key: _Key, layout: Layout) -> None:
        self.above[key], self.end = (*self.end, *layout.before), layout.after

    def leaves(self, layout: Layout) -> None:
        self.end = (*self.end, *layout.before, *layout.after)

    def put_first(self, key: _Key, was_first: _Key) -> None:
        """The directions above a passage's first question stay above whichever is first."""
        self.above[key], self.above[was_first] = self.above.get(was_first, ()), ()


def _shared(blocks: Sequence[Block], following: Passage | None) -> int:
    """How many of the blocks above a passage are not about it alone. It has as many of its own as the next one has."""
    return max(len(blocks) - len(following.layout.before), 0) if following else 0


def _with_layouts(bank: Sequence[Passage], match: Match) -> list[Passage]:
    """A bank that has been through a spreadsheet gets back how its passages and questions stood on the paper."""
    were = {at: match.old.questions[was] for at, was in match.questions.items()}
    questions = (
        replace(it, layout=were[at].layout, gap=were[at].gap, label=it.label or were[at].label) if at in were else it
        for at, it in enumerate(match.new.questions)
    )
    layouts = {match.new.passages[at].text: match.old.passages[was].layout for at, was in match.passages.items()}
    return [replace(each, layout=layouts.get(each.text, each.layout)) for each in with_questions(bank, questions)]


def _without_converted(before: Sequence[Passage], bank: Sequence[Passage]) -> list[Passage]:
    """A task that was kept as text is no block any more, once a new question of `bank` has its number."""
    known = {question.stable_id for question in questions_of(before)}
    added = {question.label for question in questions_of(bank) if question.stable_id not in known}
    kept = {block.label for block in blocks_around(bank)} | {question.label for question in questions_of(before)}
    converted = added - kept

    def left(blocks: Sequence[Block]) -> tuple[Block, ...]:
        return tuple(it for it in blocks if it.kind != "other question" or it.label not in converted)

    def layout(old: Layout) -> Layout:
        return replace(old, before=left(old.before), after=left(old.after))

    questions = (replace(question, layout=layout(question.layout)) for question in questions_of(before))
    return [replace(passage, layout=layout(passage.layout)) for passage in with_questions(before, questions)]


def _placing(match: Match, staying: dict[int, int]) -> Placing[tuple[str, int]]:
    """`staying` maps the old places of the questions that have not moved to their new ones.

    A passage whose questions have all moved takes its blocks along. One that is removed takes those about it alone.
    """
    old, new, placing = match.old, match.new, Placing[tuple[str, int]]()
    questions, passages = ({was: at for at, was in each.items()} for each in (match.questions, match.passages))
    order, missing = sorted(staying), Counter(old.blocks) - Counter(new.blocks)
    lasting = {old.homes[was] for was in order}

    def lost(blocks: Sequence[Block]) -> tuple[Block, ...]:
        kept = tuple(block for block in blocks if missing[block] > 0)
        missing.subtract(kept)
        return kept

    for was, (question, home) in enumerate(zip(old.questions, old.homes, strict=True)):
        is_first = old.homes[was - 1 : was] != [home]
        if is_first and home is not None and home not in passages:
            heir = new.homes[staying[order[at]]] if (at := bisect(order, was - 1)) < len(order) else None
            opening = old.passages[home].layout.before
            shared = _shared(opening, None if heir is None else new.passages[heir])
            kept = [each for at, each in enumerate(opening) if at < shared or each.kind in ("title", "other question")]
            placing.leaves(Layout(before=lost(kept)))
        elif is_first and home is not None and home in lasting:
            placing.stays(("passage", passages[home]), Layout(before=new.passages[passages[home]].layout.before))
        if was not in questions:
            placing.leaves(Layout(before=lost(question.layout.before), after=lost(question.layout.after)))
        elif was in staying:
            placing.stays(("question", questions[was]), Layout(before=new.questions[questions[was]].layout.before))
        elif (home in lasting or home not in passages) and (
            new.questions[questions[was]].layout.before == question.layout.before
        ):
            placing.leaves(Layout(before=question.layout.before))
            placing.above["question", questions[was]] = ()
    return placing


def anchored(bank: Sequence[Passage], before: Sequence[Passage]) -> list[Passage]:
    """An edited bank, with the blocks where they stood in the bank `before` it."""
    if not any(blocks_around(before)) or not questions_of(bank):
        return list(bank)
    before = _without_converted(before, bank)
    bank = bank if has_layout(bank) else _with_layouts(bank, Match(before, bank))
    match = Match(before, bank)
    staying = {was: at for at, was in match.questions.items() if was not in match.moved}
    staying = {was: at for was, at in staying.items() if not match.has_another_passage(at)}
    placing, stayed = _placing(match, staying), set(staying.values())

    def placed(key: tuple[str, int], layout: Layout) -> Layout:
        return replace(layout, before=placing.above.get(key, layout.before))

    passages, start, texts = [], 0, count()
    for passage in bank:
        own = dict(enumerate(passage.questions, start))
        first = next((at for at in own if at in stayed), start)
        if first != start and not placed(("question", start), own[start].layout).before:
            placing.put_first(("question", start), ("question", first))
        questions = [replace(each, layout=placed(("question", at), each.layout)) for at, each in own.items()]
        layout = placed(("passage", next(texts)), passage.layout) if passage.text.strip() else passage.layout
        passages.append(replace(passage, questions=questions, layout=layout))
        start += len(own)
    last = passages[-1].layout
    passages[-1] = replace(passages[-1], layout=replace(last, after=(*placing.end, *last.after)))
    return _with_front_and_end(passages, before[0].layout.before)


def _with_front_and_end(bank: list[Passage], front: Sequence[Block]) -> list[Passage]:
    """The title and what else opened the paper stay at its top, and its closing tasks at its end."""
    end = [block for passage in bank for question in passage.questions for block in question.layout.after]
    top = front[: max(_shared(front, bank[0]), any(block.kind == "title" for block in front[:1]))]
    top = top if front and any(passage.layout.before == tuple(front) for passage in bank[1:]) else ()
    made = []
    for at, passage in enumerate(bank):
        above = passage.layout.before
        above = (*top, *above) if not at else above[len(top) :] if above == tuple(front) else above
        layout = replace(passage.layout, before=above, after=(*passage.layout.after, *end * (at == len(bank) - 1)))
        questions = [replace(each, layout=replace(each.layout, after=())) for each in passage.questions]
        made.append(replace(passage, questions=questions, layout=layout))
    return made
