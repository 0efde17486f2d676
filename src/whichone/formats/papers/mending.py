"""A question with fewer options than its neighbours may have lost a label, or have one that is oddly typed."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile, zip_longest
from statistics import mode

from whichone.formats import prose
from whichone.formats.papers import phrases
from whichone.formats.papers.candidates import Candidate, is_a_key_heading
from whichone.formats.papers.marks import Mark, Marks, OptionRun
from whichone.formats.papers.stretches import Body, Position, Stretch

_NEIGHBOURS = 4
_LINES = 60  # The most that a list is searched for its end.
_ANY_LABEL = re.compile(r"\(?\w[.)](?=\s)|[.)](?=\s)")
_GAP, _WIDE_GAP = re.compile(r"(?:\t|\s\s)\s*(?=\S)"), re.compile(r"(?:\t|\s{4})\s*(?=\S)")


def _typed_loosely(body: Body, stretches: Sequence[Stretch], sign: str) -> Iterator[Stretch]:
    """Where a sign stands as a label might: after a gap, or else with punctuation, or else as a word."""
    either = f"(?i:{re.escape(sign)})"
    for pattern in (
        rf"(?:^|(?<=\t)|(?<=\s\s))\s*[.(]?(?:{either}(?:\s?[^\w\s'’\"“]{{1,2}}|\s)|{sign}(?=[A-Z\d]|[^\x00-\u2e80]))",
        rf"\(?{sign}\s?[.)．、,:](?=\s*\S)" if sign.isupper() else rf"(?<![^\W\d])\(?{either}\s?[.)](?=\s*\S)",
        rf"(?<=\s){sign}(?=\s+\S)" if sign.isupper() and sign != "A" else rf"{sign}[.)](?=\s*\w)",
    ):
        for line, start, end in stretches:
            if match := re.compile(pattern).search(
                body.lines[line].text, start * (start > body.lines[line].indent), end
            ):
                yield from body.between((line, match.start()), (line, match.end()))


def _starts(body: Body, stretches: Sequence[Stretch], gap: re.Pattern[str]) -> Iterator[Stretch]:
    """Where an option with no label might start, other than the first of the stretches."""
    for at, (line, start, end) in enumerate(stretches):
        odd = _ANY_LABEL.match(body.lines[line].text, start)
        if at and (odd or not body.runs_on(line - 1, line)):
            yield Stretch(line, start, odd.end() if odd else start)
        yield from (Stretch(line, each.end(), each.end()) for each in gap.finditer(body.lines[line].text, start, end))


def _is_apart(body: Body, marks: Marks, index: int, labels: Sequence[Mark]) -> bool:
    """Whether a line under the last label is plainly no option."""
    line, last = body.lines[index], body.lines[labels[-1].line]
    if index in marks.notes or index in marks.first_numbers or index in marks.key_lines or line.heading:
        return True
    is_a_marker = prose.is_instruction(line.text.strip()) or phrases.SECTION.match(line.text.strip())
    return bool(is_a_marker) or line.spaced > last.spaced or len(line.text) > 40 + 2 * len(last.text)


def _with_label(body: Body, marks: Marks, candidate: Candidate, like: Mark, limit: Position) -> Candidate | None:
    """A candidate with the label that it lacks, which is as `like` is in another question."""
    labels = candidate.run.labels
    at = sum((label.value or 0) < (like.value or 0) for label in labels)
    start = labels[at - 1].after if at else candidate.number.after if candidate.number else candidate.start
    below = labels[-1].line + 1
    is_open = below < len(body.lines) and not _is_apart(body, marks, below, labels)
    end = labels[at].at if at < len(labels) else min(limit, (below + is_open, 0))
    stretches = body.between(start, end)
    found = next(_typed_loosely(body, stretches[-2:] if not at else stretches, like.sign), None)
    is_typed = found is not None
    gap = _WIDE_GAP if at == len(labels) else _GAP  # No later label shows that the last option is missing.
    if not found and (starts := list(_starts(body, stretches, gap))):
        is_last_line = at == len(labels) and starts[0].line == below
        is_sure = not is_last_line or (below + 1, 0) >= (limit[0], 0) or below + 1 in marks.notes
        found = (
            starts[-1]
            if is_sure and (len(starts) == 1 or not at) and starts[-1].line - start[0] < 3 + 9 * (not at)
            else None
        )
    if not found:
        return None
    label = replace(
        like, line=found.line, start=found.start, end=found.end, key="", shape=like.shape if is_typed else "lost"
    )
    label.setting = "apart" if body.lines[found.line].text[: found.start].strip() else "first"
    return replace(candidate, run=replace(candidate.run, labels=(*labels[:at], label, *labels[at:])))


def _with_lost_labels(
    body: Body, marks: Marks, candidate: Candidate, near: Sequence[OptionRun], usual: int, limit: Position
) -> Candidate:
    run, last = candidate.run, candidate.run.labels[-1]
    place = bisect_right(marks.labels, last.at, key=lambda label: label.at)
    later = (each for each in marks.labels[place : place + 4] if each.stands_out and each.line < last.line + 3)
    cut_off = next(later, None)  # An option with no label may stand between the two.
    awaited = run.family, last.shape, (last.value or 0) + 2
    if cut_off and cut_off.at < limit and (cut_off.family, cut_off.shape, cut_off.value) == awaited:
        run, last = replace(run, labels=(*run.labels, cut_off)), cut_off
    values = [label.value or 0 for label in run.labels]
    count = max(usual, values[-1] + 1)
    if not count // 2 <= len(values) < count or values != sorted(set(values)):
        return candidate
    signs = {label.value: label for each in near for label in each.labels if each.is_regular}
    whole: Candidate | None = replace(candidate, run=run)
    for value in sorted(set(range(count)) - set(values)):
        like = signs.get(value) or replace(last, value=value, sign=chr(ord(last.sign[0]) + value - values[-1]))
        whole = whole and _with_label(body, marks, whole, like, limit)
    return whole or candidate


def _with_later_labels(body: Body, marks: Marks, candidate: Candidate, usual: int, limit: Position) -> Candidate:
    """A list goes on with its next label if that stands right under it, or anywhere below while it lacks options."""
    labels, own = list(candidate.run.labels), candidate.number
    following = own and ((own.value or 0) + 1, own.shape)
    for index in range(labels[-1].line + 1, min(limit[0], labels[-1].line + _LINES)):
        last, label, number = labels[-1], marks.first_labels.get(index), marks.first_numbers.get(index)
        awaited = last.family, last.shape, (last.value or 0) + 1
        if (
            label
            and (label.family, label.shape, label.value) == awaited
            and not (number and (number.value, number.shape) == following)
        ):
            line, above = body.lines[index], body.lines[last.line]
            is_under = index == last.line + 1 and line.spaced <= above.spaced and line.indent == above.indent
            hangs = index > last.line + 1 and all(
                each.indent > above.indent for each in body.lines[last.line + 1 : index]
            )
            if len(labels) < usual or hangs or (is_under and last.family == "digit" and not prose.asks(line.text)):
                labels.append(label)
                continue
        if (
            index in marks.notes
            or index in marks.key_lines
            or (number and number.shape != "bare")
            or (len(labels) >= usual and body.lines[index].indent <= body.lines[last.line].indent)
        ):
            break
    return replace(candidate, run=replace(candidate.run, labels=tuple(labels)))


def _with_first_bullet(body: Body, candidate: Candidate) -> Candidate:
    """A list's first bullet may have slipped up to the end of the stem's line."""
    first = candidate.run.labels[0]
    text = body.lines[first.line - 1].text
    if first.shape not in "•●◦▪" or first.line <= candidate.start[0] or text.count(first.shape) != 1:
        return candidate
    start = text.index(first.shape)
    if not (text[:start].strip() and text[start + 1 :].strip()):
        return candidate
    label = replace(first, line=first.line - 1, start=start, end=start + 1, setting="apart", key="")
    return replace(candidate, run=replace(candidate.run, labels=(label, *candidate.run.labels)))


def _with_its_number(
    body: Body, marks: Marks, candidate: Candidate, above: Candidate | None, below: Candidate | None
) -> Candidate:
    """A question with no number, or one that is out of turn, takes the one that the paper leaves room for.

    That may stand far up, above a table or a figure with numbers of its own, or be typed in any way.
    """
    numbers = [each.number if each else None for each in (candidate, above, below)]
    own, before, after = (number.value if number else None for number in numbers)
    like = above.number if above and before else below.number if below else None
    value = before + 1 if before else (after or 0) - 1
    if not like or value < 1 or after == value or (candidate.number and own is None):
        return candidate
    if candidate.number and own is not None:
        is_alike = candidate.number.shape == like.shape and candidate.number.start < like.start + 3
        is_followed = below and below.number and (after, below.number.shape) == (own + 1, candidate.number.shape)
        if own == value or is_followed or (is_alike and after != value + 1):
            return candidate
    first, floor = candidate.run.labels[0], above.run.labels[-1].line if above else -1
    upward = range(first.line, floor, -1)[: 2 * _LINES]
    answers = {at for at in upward[3:] if at in marks.notes and marks.notes[at].family == "answer"}
    keys = {at for at in upward if at in answers or at in marks.key_lines or is_a_key_heading(body.lines[at])}
    lines = list(takewhile(lambda at: at not in keys, upward))
    alike = (marks.first_numbers.get(index) for index in lines if after == value + 1 or candidate.number)
    found = [each for each in alike if each and (each.value, each.shape) == (value, like.shape)]
    if found and found[-1].after <= first.at:
        number = min(found, key=lambda each: abs(body.lines[each.line].indent - body.lines[like.line].indent))
        return replace(candidate, number=number, start=number.at) if number.after <= first.at else candidate
    pattern = re.compile(
        rf"\s*(?P<all>(?:[^\W\d]{{1,9}}\W{{0,2}}|\W{{0,3}})0?{value}(?:/\d+)?(?![.,:]?\d)[^\w\s\"“'‘_(]{{0,2}})"
    )
    for index in lines[: _LINES // 5] if before and not candidate.number else ():
        if (match := pattern.match(body.lines[index].text)) and (index, match.end()) <= first.at:
            number = Mark(index, *match.span("all"), value, shape=like.shape, sign=str(value))
            return replace(candidate, number=number, start=number.at)
    return candidate


def mended(body: Body, marks: Marks, chosen: Sequence[Candidate]) -> Iterator[Candidate]:
    numbered: list[Candidate] = []
    for candidate, below in zip_longest(chosen, chosen[1:]):
        numbered.append(_with_its_number(body, marks, candidate, numbered[-1] if numbered else None, below))
    for index, candidate in enumerate(numbered):
        run, around = candidate.run, numbered[max(index - _NEIGHBOURS, 0) : index + _NEIGHBOURS + 1]
        near = [each.run for each in around if each.run.family == run.family and each.run.labels[0].value == 0]
        limit = numbered[index + 1].start if index + 1 < len(numbered) else (len(body.lines), 0)
        if near and run.labels[0].value in (0, 1):
            usual = mode(sorted((len(each.labels) for each in near), reverse=True))
            candidate = _with_later_labels(body, marks, candidate, usual, limit)
            candidate = _with_lost_labels(body, marks, candidate, near, usual, limit)
        yield _with_first_bullet(body, candidate) if run.family == "bullet" else candidate
