"""Lists of options that no letters count: bullets, boxes, and plain lines under a stem."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from whichone.formats import prose
from whichone.formats.extract.lines import Line, same_row
from whichone.formats.papers import phrases
from whichone.formats.papers.label_habits import KEY_BULLETS
from whichone.formats.papers.marks import Mark, Marks, OptionRun
from whichone.formats.papers.stretches import Body

_LINES_APART = 14
_MOST = 6  # Of plain options.
_LONG = 160
_UNIFORM = 9  # So many lines in one list are more than a question's options.
_CELL = re.compile(r"(?:\t|\s{3}|\s(?P<slash>/)\s)\s*(?=\S)")
_KEY_LINE = re.compile(r"\D{4,30}[:：]\s*\(?[^\W\d][.)]?")  # In a language that is not known.
_FLAGS = frozenset("+*✓✔√✅☒☑☐")
_FILLED_AND_EMPTY = ({"●", "○"}, {"■", "□"})


def _is_unbroken(body: Body, marks: Marks, last: Mark, label: Mark) -> bool:
    """Whether all that lies between two bullets goes with the first."""
    lines = body.lines
    return label.line - last.line <= _LINES_APART and all(
        (lines[index].indent > lines[last.line].indent + 1 and index not in marks.first_numbers)
        or (index in marks.notes and marks.notes[index].shape == "sign")
        or same_row(lines, last.line, index)
        or (body.runs_on(index - 1, index) and not prose.asks(lines[index].text))
        for index in range(last.line + 1, label.line)
    )


def _are_alike(one: Mark, other: Mark) -> bool:
    return one.family == other.family or {one.shape, other.shape} in _FILLED_AND_EMPTY


def _heads_a_list(lists: Sequence[Sequence[Mark]], body: Body) -> bool:
    """Whether the last bullet stands to the left of the list above it, as the stem of the next question does."""
    return len(lists) > 1 and body.lines[lists[-1][0].line].indent + 1 < body.lines[lists[-2][0].line].indent


def bulleted_runs(body: Body, marks: Marks) -> Iterator[OptionRun]:
    """Each list of bullets or boxes. What is indented under an item goes with it."""
    lists: list[list[Mark]] = []
    for label in (label for label in marks.labels if label.value is None):
        if lists and _is_unbroken(body, marks, last := lists[-1][-1], label):
            if body.lines[label.line].indent > body.lines[last.line].indent + 1:
                if len(lists[-1]) > 1 or not (prose.asks(body.lines[last.line].text) or _heads_a_list(lists, body)):
                    continue
            elif body.lines[label.line].indent + 1 < body.lines[last.line].indent and len(lists[-1]) > 1:
                pass  # It is the next stem.
            elif _are_alike(label, last) and label.line not in marks.first_numbers:
                lists[-1].append(label)
                continue
        lists.append([label])
    for labels in lists:
        is_a_short_answer = body.lines[labels[0].line].text.startswith("*  ")  # As text2qti has it.
        shapes = Counter(label.shape for label in labels if label.family == "bullet" or label.shape in "○□")
        odd = [shape for shape, count in shapes.items() if count == 1 and len(shapes) == 2 and shape in KEY_BULLETS]
        labels = [replace(label, key=label.shape) if [label.shape] == odd else label for label in labels]
        if 2 <= len(labels) <= 10 and not is_a_short_answer:
            yield OptionRun(tuple(labels), 0.15 * min(len(labels), 4) + 0.3 * (labels[0].family == "box"))


class _Block(NamedTuple):
    """The lines under a stem, up to the next one. An `evident` block is options whatever the rest of the paper is."""

    items: list[Mark]
    is_numbered: bool
    is_asked: bool
    is_evident: bool


def _uniform(body: Body, marks: Marks) -> dict[int, Mark]:
    """The marks of long lists in which stems and options are numbered or bulleted alike."""

    def mark_of(index: int) -> Mark | None:
        label = marks.first_labels.get(index)
        return marks.first_numbers.get(index) or (label if label and label.family == "bullet" else None)

    def look(index: int) -> tuple[str, int] | None:
        return (mark.shape, body.lines[index].indent) if (mark := mark_of(index)) and mark.shape != "bare" else None

    groups = (list(group) for alike, group in groupby(range(len(body.lines)), look) if alike)
    inline = {label.line for label in marks.labels if label.start and label is not marks.first_labels.get(label.line)}
    return {
        index: mark
        for own in groups
        if len(own) >= _UNIFORM and 2 * len(inline.intersection(own)) < len(own)
        for index in own
        if (mark := mark_of(index))
    }


def is_a_flag(lines: Sequence[Line], index: int) -> bool:
    """Whether a line is a tick or an empty box in a cell of its own, beside a text."""
    beside = (at for at in (index - 1, index + 1) if same_row(lines, index, at))
    return lines[index].text.strip() in _FLAGS and any(lines[at].text.strip() not in _FLAGS for at in beside)


def _items(body: Body, own: Sequence[int], uniform: dict[int, Mark]) -> list[Mark]:
    """A mark at the start of each line that is not the wrapped end of the one above."""
    items = []
    for index in own:
        text = body.lines[index].text
        start = len(text) - len(text.lstrip())
        if is_a_flag(body.lines, index):
            continue
        if mark := uniform.get(index):
            items.append(Mark(index, mark.start, mark.end, family="plain", sign=mark.sign))
        elif not (
            index and len(body.lines[index - 1].text) > 50 and body.lines[index - 1].full and text[start].islower()
        ):
            tick = "#" * (text[start] == "#" and body.lines[index].spaced)
            items.append(Mark(index, start, start + len(tick), family="plain", key=tick, key_end=start + 1))
    return items


def _until_a_break(body: Body, items: list[Mark]) -> list[Mark]:
    """The first items, as far as a gap, an outdent, a heading or a paragraph of prose."""
    lines = [body.lines[item.line] for item in items]
    for at, line in enumerate(lines):
        is_long = len(line.text) > _LONG + 2 * min(len(each.text) for each in lines[:2])
        is_set_off = at > 1 and (
            line.spaced > (lines[1].spaced or (lines[1].place != lines[0].place and lines[0].place.startswith("page")))
            or line.indent + 1 < lines[1].indent <= lines[0].indent
        )
        is_set_off |= at > 1 and bool(lines[0].cell) and (line.cell or (-1,))[0] != (lines[0].cell or (-1,))[0]
        if (
            is_long
            or is_set_off
            or (at > 1 and _KEY_LINE.fullmatch(line.text))
            or phrases.SECTION.match(line.text)
            or (at > 1 and prose.is_instruction(line.text))
        ):
            return items[:at]
    return items


def _goes_on_in_bold(lines: Sequence[Line]) -> bool:
    """Whether a stem is two bold lines. A bold first option would not have a gap under it that the others lack."""
    looks = [(line.is_bold, line.spaced) for line in lines[1:4]]
    return looks == [(True, False), (False, True), (False, False)] and lines[0].is_bold


def _blocks(body: Body, marks: Marks, own: Sequence[int], uniform: dict[int, Mark]) -> Iterator[_Block]:
    """The blocks in some lines that have no marks. A line that asks, or that opens a paragraph of lines, is a stem."""
    lines, items = body.lines, _items(body, own, uniform)
    above, below = marks.notes.get(own[0] - 1), marks.notes.get(own[-1] + 1)
    number = marks.first_numbers.get(own[0] - 1)
    is_bare = number is not None and not lines[number.line].text[number.end :].strip()
    stems = [at for at, item in enumerate(items) if prose.asks(lines[item.line].text) or (is_bare and not at)]
    if number and len(items) <= _MOST and 2 * len(stems) > len(items) + is_bare:
        stems = [0] * is_bare  # The options ask too.
    elif not number:
        spaced = [lines[item.line].spaced for item in items]
        in_cells = [bool(lines[item.line].cell) for item in items]
        stems += [at for at in range(len(items)) if in_cells[at : at + 4] == [False, *[True] * 3]]
        stems = sorted({*stems, *(at for at in range(len(items)) if spaced[at : at + 4] == [True, *[False] * 3])})
    if is_bare and stems == [0] and _goes_on_in_bold([lines[item.line] for item in items[:5]]):
        stems.append(1)
    has_a_head = number or (above and above.shape == "name") or (own[0] and lines[own[0] - 1].heading and not above)
    if (
        not own[0]
        and stems
        and stems[0] > 3
        and not any(
            lines[item.line].is_bold or phrases.EXAM_TITLE.search(lines[item.line].text) for item in items[: stems[0]]
        )
    ):
        stems.insert(0, 0)  # The paper starts with a stem that does not ask.
    for stem, end in pairwise([*[-1] * bool(has_a_head), *stems, len(items)]):
        block = _until_a_break(body, items[stem + 1 : end])
        asks = prose.asks(lines[items[stem].line if stem >= 0 else own[0] - 1].text)
        is_numbered = bool(number) and (stem < 1 or all(later - at < 3 for at, later in pairwise([-1, *stems])))
        is_keyed = below and below.family == "answer" and block[-1:] == items[-1:] and (is_numbered or asks)
        cells = [cell for item in block if (cell := lines[item.line].cell)]
        if len(cells) > 2 and cells[0].row == 0 < cells[0].column and not any(cell.column for cell in cells[1:]):
            continue  # A table with such a heading is to be filled in.
        is_evident = (above and stem < 0) or is_keyed or (is_numbered and asks and len(cells) == len(block))
        if is_numbered and 0 < len(block) < 3 and all(_CELL.search(lines[each.line].text, each.end) for each in block):
            block = [cell for item in block for cell in _side_by_side(body, item)]
        if block and (is_numbered or asks or is_evident or stem >= 0):
            yield _Block(block, is_numbered, asks, bool(is_evident))


def _side_by_side(body: Body, item: Mark) -> list[Mark]:
    gaps = _CELL.finditer(body.lines[item.line].text, item.end)
    return [
        item,
        *(
            Mark(
                item.line,
                *(gap.span("slash") if gap["slash"] else (gap.end(), gap.end())),
                family="plain",
                setting="apart",
            )
            for gap in gaps
        ),
    ]


def _fitted(block: _Block, count: int, body: Body) -> Iterator[list[Mark]]:
    """The options in a block of a paper whose questions have `count` of them."""
    items = block.items
    if len(items) > count and not (len(items) + 1) % (count + 1):
        yield from (items[at : at + count] for at in range(0, len(items), count + 1))  # Stems that do not ask.
    elif len(items) > count and block.is_numbered:
        above, first = body.lines[items[0].line - 1 : items[0].line + 1]
        has_asked = prose.asks(above.text) and not (above.is_bold and first.is_bold)
        yield items if has_asked and len(items) == count + 1 else items[:count] if has_asked else items[-count:]
    elif len(items) == count or block.is_numbered:
        yield items


def _counted(body: Body, marks: Marks) -> set[int]:
    """The lines whose numbers are in turn with a like one near them. A bare one must begin a table's row."""
    numbers = [
        number
        for index, number in sorted(marks.first_numbers.items())
        if number.shape != "bare"
        or (same_row(body.lines, index, index + 1) and not same_row(body.lines, index - 1, index))
    ]
    lines = {number.line for number in numbers if number.shape == "worded"}
    for index, number in enumerate(numbers):
        for other in numbers[index + 1 : index + _MOST]:
            is_next = other.shape == number.shape and (other.value or 0) - (number.value or 0) in (1, 2)
            if is_next and other.line - number.line > {"decimal": 1, "bare": 3}.get(number.shape, 0):
                lines |= {number.line, other.line}
    return lines


def plain_runs(body: Body, marks: Marks, labelled: set[int]) -> Iterator[OptionRun]:
    """Lines with no labels under a stem, where they have a key, fill a table, or are the paper's habit.

    `labelled` are the lines of the other runs.
    """
    uniform = _uniform(body, marks)
    counted = _counted(body, marks)

    def is_plain(index: int) -> bool:
        number = marks.first_numbers.get(index)  # An option may start with a number too.
        may_ask = number and number.shape != "bare" and (not counted or prose.asks(body.lines[index].text))
        is_numbered = index in counted or may_ask
        is_marked = index not in uniform and (index in labelled or is_numbered)
        return not (is_marked or index in marks.notes or index in marks.key_lines or body.lines[index].heading)

    groups = (list(group) for plain, group in groupby(range(len(body.lines)), is_plain) if plain)
    blocks = [block for own in groups for block in _blocks(body, marks, own, uniform)]
    counts = Counter(len(block.items) for block in blocks if 2 < len(block.items) <= _MOST)
    count, times = max(counts.items(), key=lambda pair: pair[1], default=(0, 0))
    lettered = sum(label.value in (0, 5) and label.line not in uniform for label in marks.first_labels.values())
    is_habit = times >= max(3, lettered / 2, counts.total() / 2)
    numbered = [len(block.items) for block in blocks if block.is_numbered]
    are_uneven = sum(2 < size < _MOST for size in numbered) > max(4, 2 * lettered, 0.7 * len(counted))
    is_habit |= are_uneven
    is_habit &= 3 * sum(block.is_numbered or block.is_asked for block in blocks if len(block.items) == count) > times
    values = Counter(label.value for label in marks.labels if label.family in ("upper", "lower"))
    usual = sum(2 * values[value] > values[0] > 2 for value in range(_MOST))
    for block in blocks:
        # Among lettered questions, one may have lost its letters.
        is_lost = (
            block.is_numbered and len(block.items) == usual > 2 and block.items[-1].line + 1 in marks.first_numbers
        )
        is_lost |= are_uneven and block.is_numbered and block.is_asked and 3 * times < 2 * counts.total()
        is_whole = (block.is_evident or is_lost) and (len(block.items) <= _MOST or not is_habit)
        for items in [block.items] if is_whole else _fitted(block, count, body) if is_habit else ():
            if 2 <= len(items) <= _MOST:
                yield OptionRun(
                    tuple(items), 0.2 if is_habit and times > 4 * lettered and len(items) == count else -0.3
                )
