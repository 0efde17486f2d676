"""Keeping a paper's headings, directions and other tasks in their places when questions come, go and move.

A bank stores each of those with the passage or question under it, which is not where it belongs once that has left.
"""

from __future__ import annotations

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from whichone.core.layout import Block, Layout
from whichone.core.schema import Passage
from whichone.printing.matching import Match
from whichone.printing.numbering import blocks_around, has_layout, questions_of, with_questions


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


def anchored(bank: Sequence[Passage], before: Sequence[Passage]) -> list[Passage]:
    """An edited bank, with the blocks where they stood in the bank `before` it."""
    if not any(blocks_around(before)) or not questions_of(bank):
        return list(bank)
    before = _without_converted(before, bank)
    bank = bank if has_layout(bank) else _with_layouts(bank, Match(before, bank))
    match = Match(before, bank)
    old, new = match.old, match.new
    staying = {was: at for at, was in match.questions.items() if was not in match.moved}
    staying = {was: at for was, at in staying.items() if not match.has_another_passage(at)}
    places = {was: at for at, was in match.questions.items()}
    order, missing = sorted(staying), Counter(old.blocks) - Counter(new.blocks)
    own = [list(question.layout.before) for question in new.questions]
    handed = defaultdict[int, list[tuple[int | None, Block]]](list)  # Each with the passage that it stood under.

    def lost(blocks: Sequence[Block]) -> list[Block]:
        kept = [block for block in blocks if missing[block] > 0]
        missing.subtract(kept)
        return kept

    kept_passages, lasting, stayed = (
        set(match.passages.values()),
        {old.homes[was] for was in order},
        set(staying.values()),
    )
    for was, question in enumerate(old.questions):
        heir = staying[order[at]] if (at := bisect(order, was - 1)) < len(order) else len(own)
        home = old.homes[was]
        if home is not None and home not in kept_passages and old.homes[was - 1 : was] != [home]:
            opening, below = old.passages[home].layout.before, new.homes[heir] if heir < len(own) else None
            count = _shared(opening, None if below is None else new.passages[below])
            blocks = lost(
                [each for at, each in enumerate(opening) if at < count or each.kind in ("title", "other question")]
            )
            handed[heir] += [(-1, block) for block in blocks]
        moves_along = home in kept_passages and home not in lasting
        if was not in places:
            handed[heir] += [(home, block) for block in lost(question.layout.before)]
            handed[len(own)] += [(None, block) for block in lost(question.layout.after)]
        elif was not in staying and not moves_along and own[places[was]] == list(question.layout.before):
            handed[heir] += [(home, block) for block in own[places[was]]]
            own[places[was]] = []

    passages, start = [], 0
    for passage in bank:
        indices, above = range(start, start + len(passage.questions)), list[Block]()
        first = next((at for at in indices if at in stayed), start)
        for at in indices:
            is_outside = [
                at == first and bool(passage.text.strip()) and home != old.homes[match.questions[at]]
                for home, _ in handed[at]
            ]
            above += [block for (_, block), outside in zip(handed[at], is_outside, strict=True) if outside]
            own[at][:0] = [block for (_, block), outside in zip(handed[at], is_outside, strict=True) if not outside]
        if first != start and not own[start]:  # What stood above the first question stays above whichever is first now.
            own[start], own[first] = own[first], []
        questions = [
            replace(it, layout=replace(it.layout, before=tuple(own[at])))
            for at, it in enumerate(passage.questions, start)
        ]
        passages.append(
            replace(
                passage, questions=questions, layout=replace(passage.layout, before=(*above, *passage.layout.before))
            )
        )
        start = indices.stop
    last = passages[-1].layout
    passages[-1] = replace(
        passages[-1], layout=replace(last, after=(*(block for _, block in handed[len(own)]), *last.after))
    )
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
