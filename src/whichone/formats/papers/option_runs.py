"""The runs of labels that could be one question's options, each with a score for how well it fits."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

from whichone.formats import prose
from whichone.formats.extract.lines import ends_sentence, same_row
from whichone.formats.papers import phrases
from whichone.formats.papers.marks import Mark, Marks
from whichone.formats.papers.stretches import Body

_GAINS = {"first": 0.4, "apart": 0.35, "spaced": 0.2, "glued": 0.08}
_MISLABELLED = 0.55  # The cost of a label that is missing, or typed twice.
_LINES_APART = 14
_LOOKED_AHEAD = 8
_LETTERS = ("upper", "lower")
_NUMERALS = ("digit", "roman")  # These count for half, since they number other things too.


@dataclass(frozen=True, slots=True)
class OptionRun:
    """Labels in reading order. Options that have no labels have empty marks of the family "plain"."""

    labels: tuple[Mark, ...]
    score: float

    @property
    def family(self) -> str:
        return self.labels[0].family

    @property
    def places(self) -> list[int]:
        """Each label's place from the first. Some papers letter every other question F, G, H, J."""
        values = [index if label.value is None else label.value for index, label in enumerate(self.labels)]
        skips_i = values[0] == 5 and 8 not in values
        first = values[0] if values[0] > 3 else 0
        return [value - first - (skips_i and value > 8) for value in values]

    @property
    def is_regular(self) -> bool:
        return sorted(self.places) == list(range(len(self.labels)))


def _text(body: Body, label: Mark, following: Mark | None) -> str:
    """What stands after a label on its line."""
    end = following.start if following and following.line == label.line else label.end + 1000
    return body.lines[label.line].text[label.end : end].strip()


def _is_an_initial(body: Body, run: Sequence[Mark], label: Mark) -> bool:
    """Whether a letter after one space is more likely text, as in "Arthur D. Little" or "Take bus D. It is fast."."""
    before, after = _text(body, run[-1], label), _text(body, label, None)
    if run[-1].setting in ("spaced", "glued") or len(run) == 1:
        return label.value is not None and label.value > 4 and len(run) < 5
    if any(each.setting == "spaced" for each in run[1:]):
        return False  # The list's other letters stand so too.
    is_name = re.search(r"\b[A-Z][a-z]+$", before) and re.match(r"[A-Z][a-z]", after) and run[-1].setting == "first"
    return bool(is_name) or len(run) == 4 or before.endswith(".") != after.endswith(".")


def _gain(body: Body, marks: Marks, run: Sequence[Mark], label: Mark) -> float | None:
    """What a label adds as the next of a run. None if it cannot be."""
    last, gain, is_inline = run[-1], _GAINS[label.setting], label.setting in ("spaced", "glued")
    before, is_empty = _text(body, last, label), not _text(body, label, None)
    if label.family != run[0].family:
        if is_inline or not {label.family, run[0].family} <= set(_LETTERS):
            return None
        gain -= 0.3
    if label.shape == "bare":
        is_alone = is_empty and label.setting == "first" and not body.lines[label.line].cell
        gain -= 0.05 if run[0].shape == "bare" else 0.9 if is_alone else 0.2 if (label.value or 0) < 4 else 0.35
        gain -= 0.6 * (label.setting == "spaced" and run[0].shape != "bare")
    elif label.shape != run[0].shape:
        gain -= 0.7 if is_inline else 0.45 if "enclosed" in (label.shape, run[0].shape) else 0.2
    if is_inline:
        follows_at_once = not before and last.line == label.line
        gain -= 0.6 * ((follows_at_once and len(run) > 1) or _is_an_initial(body, run, label))
        gain -= 0.6 * (is_empty and bool(before)) + 0.3 * follows_at_once + 0.01 * max(len(before.split()) - 12, 0)
        gain += 0.05 * ends_sentence(before)
    elif label.line > last.line and _is_unfinished(body.lines[label.line - 1].text):
        gain -= 0.01  # It may be the wrapped end of the line above.
    cost = _cost_between(body, marks, last, label, before)
    return None if cost is None else gain - cost


def _is_unfinished(text: str) -> bool:
    return len(text) > 20 and not ends_sentence(text)


def _cost_between(body: Body, marks: Marks, last: Mark, label: Mark, before: str) -> float | None:
    """What the lines between two labels cost as one option's. A line that only goes on with it costs little."""
    lines, cost, words = body.lines, 0.0, len(before.split())
    for index in range(last.line + 1, label.line + (label.setting != "first")):
        note, number, own = marks.notes.get(index), marks.first_numbers.get(index), marks.first_labels.get(index)
        if (note and note.family == "answer") or index in marks.key_lines:
            return None
        above = marks.first_numbers.get(last.line)
        if index == label.line and number and above and number.value == (above.value or 0) + 1:
            return None  # These are the two sides of a matching task.
        is_under = lines[index].indent > lines[last.line].indent or same_row(lines, index, last.line)
        goes_on = body.runs_on(index - 1, index) or (not number and _is_unfinished(lines[index - 1].text))
        if note or is_under or goes_on or not before:
            cost += 0.01
        else:
            cost += 0.12 + 0.8 * bool(number and number.shape != "bare") + 0.5 * bool(own and own.value == 0)
        words += 0 if note else len(lines[index].text.split())
    return cost + (0.04 * max(words - 20, 0) if label.family == "digit" else 0.025 * max(words - 50, 0))


def _is_in_columns(places: Sequence[int]) -> bool:
    """Whether the labels run down columns, as A C / B D do."""
    count = len(places)
    return any(list(places) == sorted(range(count), key=lambda place: place % rows) for rows in (2, 3))


def _finished(labels: tuple[Mark, ...], score: float) -> OptionRun | None:
    run = OptionRun(labels, score)
    places = run.places
    if places == list(range(len(labels))) or _is_in_columns(places):
        return run
    wrong = min(sum(place != index + skipped for index, place in enumerate(places)) for skipped in (0, 1))
    is_one_missing = all(one < other for one, other in pairwise(places)) and places[-1] == len(labels)
    if len(labels) < 3 or any(label.setting in ("spaced", "glued") for label in labels) or run.family not in _LETTERS:
        return None
    is_all_a = not any(places) and labels[0].shape == ")" and labels[-1].line - labels[0].line < len(labels)
    if is_all_a or is_one_missing or sorted(places) == list(range(len(labels))) or (wrong == 1 and places.count(0) < 2):
        return OptionRun(labels, score - _MISLABELLED * (not is_all_a) * (0.6 if len(labels) < 5 else 1))
    return None


def _opens_the_next(body: Body, marks: Marks, last: Mark, label: Mark) -> bool:
    """Whether a label is plainly the first of another question, under that question's number."""
    stem = label.line - 1
    is_first = (
        label.value == 0 and (label.family, label.shape) == (last.family, last.shape) and label.setting == "first"
    )
    return is_first and stem > last.line and stem in marks.first_numbers and prose.asks(body.lines[stem].text)


def _next_labels(body: Body, marks: Marks, run: Sequence[Mark], index: int) -> Iterator[tuple[int, float, bool]]:
    """The labels after `marks.labels[index]` that could go on with a run: the place, the gain, and if it is in turn.

    One that is out of turn must be the very next that stands out, as C is after A when options run down columns.
    """
    first, last, passed = run[0], run[-1], list[Mark]()
    expected = (last.value or 0) + 1
    for place, label in enumerate(marks.labels[index + 1 : index + 1 + _LOOKED_AHEAD], index + 1):
        if label.line > last.line + _LINES_APART or _opens_the_next(body, marks, last, label):
            return
        is_in_turn = label.value == expected or (label.value == 9 and expected == 8)
        is_nearest = not any(each.stands_out or each.shape == first.shape or not label.stands_out for each in passed)
        if is_in_turn or (is_nearest and _may_be_out_of_turn(body, run, label)):
            gain = _gain(body, marks, run, label)
            if gain is not None and gain > -1:
                passes_its_like = any(
                    each.sign == label.sign and (each.setting == "apart" or len(passed) > 2) for each in passed
                )
                gain -= 0.3 * passes_its_like + 0.02 * (not is_in_turn)
                yield place, min(gain, gain / 2) if first.family in _NUMERALS else gain, is_in_turn
        passed.append(label)


def _may_be_out_of_turn(body: Body, run: Sequence[Mark], label: Mark) -> bool:
    first, last = run[0], run[-1]
    if label.value is None or abs(label.value - (first.value or 0) - len(run)) > 3:
        return False
    if body.lines[label.line].box != body.lines[last.line].box or (
        not label.value and (label.line > last.line + 1 or last.value)
    ):
        return False
    is_beside = label.line == last.line and label.value > (last.value or 0) + 1 and label.shape == first.shape
    if first.family in _LETTERS:
        return label.stands_out or (is_beside and label.value == (last.value or 0) + 2)
    return (is_beside and label.stands_out) or (
        len(run) > 1 and last.setting == "apart" and label.line == last.line + 1
    )


def _lettered_runs(body: Body, marks: Marks, start: int) -> Iterator[OptionRun]:
    """For each count of options, the best run from one label. A run that plainly goes on is not given short."""
    labels, first = marks.labels, marks.labels[start]
    is_numeral = first.family in _NUMERALS
    opening = max(_GAINS[first.setting], 0.2) - 0.1 * (first.shape == "bare") - 0.5 * (first.value not in (0, 5))
    paths: list[tuple[float, int, tuple[Mark, ...]]] = [(opening / (1 + is_numeral), start, (first,))]
    while paths:
        longer, goes_on = [], False
        for rank, (score, index, run) in enumerate(paths):
            for place, gain, is_in_turn in _next_labels(body, marks, run, index):
                goes_on |= not rank and is_in_turn and gain > 0.12 and not is_numeral
                longer.append((score + gain, place, (*run, labels[place])))
        if len(paths[0][2]) > 1 and not goes_on:
            finished = filter(None, (_finished(run, score) for score, _, run in paths))
            yield from sorted(finished, key=lambda run: -run.score)[:1]
        longer.sort(key=lambda path: -path[0])
        paths = [path for path in longer[:3] if path[0] > -1.5 and len(path[2]) <= (8 if is_numeral else 26)]


def _bulleted_runs(body: Body, marks: Marks) -> Iterator[OptionRun]:
    """Each list of bullets or boxes. What is indented under an item goes with it."""
    lists: list[list[Mark]] = []
    for label in (label for label in marks.labels if label.value is None):
        last = lists[-1][-1] if lists else None
        if last and label.line - last.line <= _LINES_APART:
            indent = body.lines[last.line].indent + 1
            row = (body.lines[last.line].cell or (-1,))[:2]
            is_unbroken = all(
                (body.lines[index].indent > indent and index not in marks.first_numbers)
                or (index in marks.notes and marks.notes[index].shape == "sign")
                or (body.lines[index].cell or ())[:2] == row
                or (body.runs_on(index - 1, index) and not prose.asks(body.lines[index].text))
                for index in range(last.line + 1, label.line)
            )
            if is_unbroken and body.lines[label.line].indent > indent:
                continue
            if is_unbroken and label.family == last.family and label.line not in marks.first_numbers:
                lists[-1].append(label)
                continue
        lists.append([label])
    for labels in lists:
        if 2 <= len(labels) <= 10 and not body.lines[labels[0].line].text.startswith(
            "*  "
        ):  # text2qti's short answers.
            yield OptionRun(tuple(labels), 0.15 * min(len(labels), 4) + 0.3 * (labels[0].family == "box"))


def _plain_runs(body: Body, marks: Marks) -> Iterator[OptionRun]:
    """Short lines with no labels under a stem, where they have a key, fill a table, or are the paper's habit."""
    lines, lists = body.lines, []

    def is_plain(index: int) -> bool:
        text = lines[index].text
        has_mark = index in marks.notes or (index in marks.first_labels and marks.first_labels[index].shape != "bare")
        is_numbered = index in marks.first_numbers and marks.first_numbers[index].shape != "bare"
        return not (
            has_mark
            or index in marks.key_lines
            or is_numbered
            or lines[index].heading
            or len(text) > 160
            or prose.asks(text)
        )

    for plain, group in groupby(range(len(lines)), is_plain):
        own = list(group) if plain else []
        if (
            len(own) > 2
            and (head := lines[own[0]].cell)
            and head.row == 0 < head.column
            and {each.column for index in own[1:] if (each := lines[index].cell)} == {0}
        ):
            continue  # A table with such a heading is to be filled in.
        if own and (number := marks.first_numbers.get(own[0] - 1)) and not _text(body, number, None):
            own = own[1:]  # That is the stem.
        own = own[
            : next((at for at, index in enumerate(own) if at > 1 and lines[index].spaced > lines[own[1]].spaced), None)
        ]
        if (
            not 2 <= len(own) <= 6
            or not own[0]
            or any(body.runs_on(*pair) and lines[pair[0]].full for pair in pairwise(own))
        ):
            continue
        above, below = marks.notes.get(own[0] - 1), marks.notes.get(own[-1] + 1)
        is_numbered = any(index in marks.first_numbers for index in (own[0] - 1, own[0] - 2))
        asks = prose.asks(lines[own[0] - 1].text)
        if (own[0] - 1 in marks.first_labels and not is_numbered) or (above and above.shape != "name"):
            continue
        is_keyed = below and below.family == "answer" and (is_numbered or asks)
        is_evident = above or is_keyed or (is_numbered and asks and all(lines[index].cell for index in own))
        if is_evident or (
            (asks or is_numbered) and len(own) > 2 and not any(phrases.SECTION.match(lines[i].text) for i in own)
        ):
            lists.append((own, bool(is_evident)))
    counts = Counter(len(own) for own, _ in lists)
    labelled = sum(label.value in (0, 5) for label in marks.first_labels.values())
    for own, is_evident in lists:
        if is_evident or counts[len(own)] >= max(3, labelled / 2, len(lists) / 2):
            starts = [len(lines[index].text) - len(lines[index].text.lstrip()) for index in own]
            yield OptionRun(
                tuple(Mark(index, at, at, family="plain") for index, at in zip(own, starts, strict=True)), -0.3
            )


def option_runs(body: Body, marks: Marks) -> list[OptionRun]:
    """All runs, by where they begin. They may overlap."""
    runs = [*_bulleted_runs(body, marks), *_plain_runs(body, marks)]
    for start, label in enumerate(marks.labels):
        above = marks.labels[start - 1] if start else None
        follows = (
            above
            and above.family == label.family
            and above.value == (label.value or 0) - 1
            and label.line - above.line < 4
        )
        follows = (
            follows and above and not any(line in marks.first_numbers for line in range(above.line + 1, label.line + 1))
        )
        may_open = (
            label.family in _LETTERS
            and label.setting == "first"
            and label.value in (1, 4, 5)
            and (label.shape != "bare" or label.value == 5)
        )
        beside = marks.labels[start + 1] if start + 1 < len(marks.labels) else None
        if (
            label.setting in ("spaced", "glued")
            and beside
            and beside.line == label.line
            and _text(body, label, beside) in ("", ",", "/")
        ):
            continue  # A direction names the labels, as in "A, B or C".
        if label.value == 0 or (may_open and not follows):
            runs += _lettered_runs(body, marks, start)
    return sorted(runs, key=lambda run: run.labels[0].at)
