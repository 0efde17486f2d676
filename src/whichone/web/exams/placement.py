"""Keeping a paper's headings, directions and other questions in their place while its questions come, go and move.

Each such block is stored with the passage or question below it, and those at the very end with the last of them.
"""

from __future__ import annotations

from collections.abc import Collection

from whichone.core.layout import Block
from whichone.web.exams.records import ExamState, Patch, Record


def with_blocks_kept(exam: ExamState, patch: Patch, displaced: Collection[str]) -> Patch:
    """`patch`, and what hands on the blocks of the `displaced` records, which it removes, moves or adds."""
    result = exam.patched([patch])
    above: dict[str, tuple[Block, ...]] = {}
    loose: tuple[Block, ...] = ()
    for id in _in_order(exam):
        layout = exam.passage_or_question(id).layout
        loose += layout.before
        if id not in displaced:
            above[id], loose = loose, ()
        loose += layout.after
    for id in displaced:  # The directions above a passage's first question stay above whichever is first.
        if id in result.passage_ids:
            first, *others = result.passage_record(result.passage_ids[id]).questions
            if first == id and others:
                above[id] = above.pop(others[0], ())

    kept: dict[str, Record | None] = dict(patch)
    order = _in_order(result)
    for id in order:
        record, before, after = result.passage_or_question(id), above.get(id, ()), loose if id == order[-1] else ()
        if (record.layout.before, record.layout.after) != (before, after):
            kept[id] = record.with_layout(before=before, after=after)
    return kept


def _in_order(exam: ExamState) -> list[str]:
    return [id for passage in exam.outline.passages for id in (passage, *exam.passage_record(passage).questions)]
