"""The numbers under which a bank's questions are printed."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, islice

from whichone.core.layout import Block
from whichone.core.question_order import RANGE, has_gaps, numbers_in
from whichone.core.schema import Passage, Question
from whichone.formats.summary import some

MOST_QUESTIONS = 9_999  # A number has room for four digits.
_OTHER_NUMBERS = "some questions have new numbers, so check the numbers in the tasks that are not multiple-choice"


def questions_of(bank: Sequence[Passage]) -> list[Question]:
    return [question for passage in bank for question in passage.questions]


def with_questions(bank: Sequence[Passage], questions: Iterable[Question]) -> list[Passage]:
    """The bank with these questions in the places of its own."""
    waiting = iter(questions)
    return [replace(passage, questions=list(islice(waiting, len(passage.questions)))) for passage in bank]


def _below(passage: Passage) -> list[Block]:
    """What followed the last question stays at the end, wherever that question has gone."""
    return [*(block for question in passage.questions for block in question.layout.after), *passage.layout.after]


def blocks_around(bank: Sequence[Passage]) -> Iterator[Block]:
    """The headings, directions and questions of other types, in their order."""
    for passage in bank:
        yield from passage.layout.before
        yield from (block for question in passage.questions for block in question.layout.before)
        yield from _below(passage)


def has_layout(bank: Sequence[Passage]) -> bool:
    return any(passage.layout or any(question.layout for question in passage.questions) for passage in bank)


def own_number(item: Question | Block) -> int | None:
    """The number that its author gave a question."""
    return int(item.label) if item.label and re.fullmatch("[0-9]{1,4}", item.label) else None


def questions_named(numbers: Sequence[object]) -> str:
    """As in "questions 2, 5-9"."""
    names, named = list(map(str, numbers)), list[str]()
    for _, same in groupby(enumerate(names), lambda pair: int(pair[1]) - pair[0] if pair[1].isdecimal() else pair):
        run = [name for _, name in same]
        named += [f"{run[0]}-{run[-1]}"] if len(run) > 2 else run
    return f"question{'s' * (len(names) > 1)} {some(named, 30)}"


def _numbered(bank: Sequence[Passage]) -> Iterator[Question | Block]:
    """The questions in their order, with those of other types that have a number."""
    for passage in bank:
        yield from filter(own_number, passage.layout.before)
        for question in passage.questions:
            yield from filter(own_number, question.layout.before)
            yield question
        yield from filter(own_number, _below(passage))


def _sections(items: Sequence[Question | Block]) -> list[list[int | None]]:
    """The items' own numbers, parted wherever one comes a second time."""
    sections, seen = [list[int | None]()], set[int | None]()
    for number in map(own_number, items):
        if number is not None and number in seen:
            sections.append([])
            seen.clear()
        sections[-1].append(number)
        seen.add(number)
    return sections


def _starts_without_numbers(own: Sequence[int | None]) -> bool:
    """Whether the first questions only lack their numbers, as the one above question 2 does."""
    return next((number == place > 1 for place, number in enumerate(own, 1) if number), False)


def _as_they_are(own: Sequence[int | None]) -> list[int]:
    """Own numbers, with the next one for a question that has none. There are none if that one is taken."""
    start = next((max(number - place, 0) for place, number in enumerate(own, 1) if number), 0)
    numbers = list(accumulate(own, lambda last, number: number or last + 1, initial=start))[1:]
    return numbers if len(set(numbers)) == len(numbers) else []


def _in_order(own: Sequence[int | None], removed: set[int]) -> Iterator[int]:
    """Own numbers, but for those that an added, moved or removed question pushes up or down, as far as the next gap."""
    below = dict[int | None, int]()  # How many were removed from the unbroken run of numbers that ends at each.
    for each in sorted(filter(None, {*own, *removed})):
        below[each] = below.get(each - 1, 0) + (each in removed)
    closed = [number and number - below[number] for number in own]
    lowest_ahead = list(accumulate((number or MOST_QUESTIONS + 1 for number in reversed(closed)), min))[::-1]
    last = lowest_ahead[0] - 1 if any(closed) and not _starts_without_numbers(closed) else 0
    for number, lowest in zip(closed, lowest_ahead, strict=True):
        yield (last := max(last + 1, lowest if number else 0))


def _all_numbers(
    bank: Sequence[Passage], before: Sequence[Passage], is_paper: bool = False
) -> list[tuple[Question | Block, int]]:
    items = list(_numbered(bank))
    sections = _sections(items)
    if not items:
        return []
    earlier = _sections(list(_numbered(before)) if has_layout(bank) else questions_of(before))
    if not (is_paper := is_paper or has_layout(bank)):
        first = sections[0][0] or 1
        runs_on = sections == [list(range(first, first + len(items)))]
        if not runs_on and (len(sections) > 1 or not (any(map(has_gaps, bank)) or _citing(bank))):
            return list(zip(items, range(1, len(items) + 1), strict=True))  # Such numbers only name a table's rows.
    still_gaps = {int(span.label) for each in bank for span in each.layout.spans_in(each.text) if span.kind == "gap"}
    numbers: list[int] = []
    for place, own in enumerate(sections):
        were = earlier[place] if len(earlier) == len(sections) else []
        kept = _as_they_are(own) if is_paper and own == were else []  # Nothing has come, gone or moved.
        numbers += kept or _in_order(own, set(filter(None, were)) - set(own) - still_gaps)
    return list(zip(items, numbers, strict=True))


def printed_numbers(bank: Sequence[Passage], before: Sequence[Passage] = ()) -> list[int]:
    """A paper's own numbers, with any gaps and new starts. Those of questions that were only in `before` close up.

    A bank that was no paper keeps its numbers if they run on, as 21 to 35 do, or if its texts refer to them.
    """
    return [number for item, number in _all_numbers(bank, before) if isinstance(item, Question)]


def known_numbers(bank: Sequence[Passage]) -> Sequence[int]:
    """The numbers by which its author knows a bank's questions: their own even with gaps, unless some repeat."""
    own = [number for number in map(own_number, questions_of(bank)) if number is not None]
    printed = printed_numbers(bank)
    return own if len(set(own)) == len(printed) else printed


def _citing(bank: Sequence[Passage], numbers: set[int | None] | None = None) -> list[int]:
    """The places of the questions whose stems hold the number of a question, or one of `numbers`."""
    questions = questions_of(bank)
    wanted = set(map(own_number, questions)) if numbers is None else numbers
    return [place for place, each in enumerate(questions) if not each.gap and numbers_in(each.text) & wanted]


def _with_new_gaps(passage: Passage, new: Mapping[int, int]) -> str:
    text = passage.text
    for span in sorted(passage.layout.spans_in(text), key=lambda span: -span.start):
        if span.kind == "gap" and (number := new.get(int(span.label))):
            text = text[: span.start] + re.sub(r"\d+", str(number), text[span.start : span.end]) + text[span.end :]
    return text


def _with_new_range(direction: Block, old: Sequence[int | None], numbers: Sequence[int], place: int) -> Block:
    """A direction such as "Questions 4-6", for the questions from `place` on as they are now numbered."""
    for match in RANGE.finditer(direction.text):
        first, last, end = int(match[1]), int(match[2]), place
        while end < len(old) and first <= (old[end] or first) <= last:
            end += 1
        if first < last and any(old[place:end]):
            text, start = direction.text, match.start()
            text = f"{text[:start]}{numbers[place]}{text[match.end(1) : match.start(2)]}{numbers[end - 1]}"
            return replace(direction, text=text + direction.text[match.end() :])
    return direction


def renumbered(
    bank: Sequence[Passage], before: Sequence[Passage] = (), *, is_paper: bool = False
) -> tuple[list[Passage], list[str]]:
    """The bank with its printed numbers as its labels, and warnings. Gaps and the ranges in directions follow."""
    pairs = _all_numbers(bank, before, is_paper)
    old, numbers, place = [own_number(item) for item, _ in pairs], [number for _, number in pairs], 0
    is_same = old == numbers and (not before or len(old) == sum(1 for _ in _numbered(before)))

    def blocks(some: Sequence[Block]) -> tuple[Block, ...]:
        nonlocal place
        made = []
        for block in some:
            is_numbered = bool(own_number(block))
            if not is_same and not is_numbered and block.kind in ("heading", "direction"):
                block = _with_new_range(block, old, numbers, place)
            made.append(replace(block, label=str(numbers[place])) if is_numbered else block)
            place += is_numbered
        return tuple(made)

    passages = []
    for passage in bank:
        above, questions, gaps = blocks(passage.layout.before), [], dict[int, int]()
        for question in passage.questions:
            first, number, place = blocks(question.layout.before), numbers[place], place + 1
            layout = replace(question.layout, before=first, after=())
            gaps |= {int(question.gap): number} if question.gap else {}
            questions.append(replace(question, label=str(number), layout=layout))
        layout = replace(passage.layout, before=above, after=blocks(_below(passage)))
        passages.append(replace(passage, text=_with_new_gaps(passage, gaps), questions=questions, layout=layout))
    changed: set[int | None] = {was for was, now in zip(old, numbers, strict=True) if was not in (None, now)}
    changed |= set(map(own_number, _numbered(before))) - set(old)
    doubtful = [questions_of(passages)[at].label for at in _citing(bank, changed)[:99]] if changed else []
    doubtful += [
        new.label
        for passage, made in zip(bank, passages, strict=True)
        for was, new in zip(passage.questions, made.questions, strict=True)
        if own_number(was) in changed and not (was.gap and was.text) and has_gaps(passage)
    ]
    warning = f"some questions have new numbers, so check any number that is named in {questions_named(doubtful)}"
    others = (block for block in blocks_around(bank) if block.kind == "other question" and not block.label)
    is_unsure = bool(changed - {None}) and any(numbers_in(block.text) & {*changed, *numbers} for block in others)
    return passages, [warning] * bool(doubtful) + [_OTHER_NUMBERS] * is_unsure
