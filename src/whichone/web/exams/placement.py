"""The patch that keeps a paper's headings, directions and other questions in place, by `printing.anchoring`'s rules."""

from __future__ import annotations

from collections.abc import Collection

from whichone.core.layout import Block
from whichone.printing.anchoring import Placing
from whichone.web.exams.records import ExamState, Patch, Record

_END = "end"  # Stands for the end of the exam, above which its last blocks lie.


def with_blocks_kept(exam: ExamState, patch: Patch, displaced: Collection[str], in_place_of: str = "") -> Patch:
    """`patch`, and what hands on the blocks of the `displaced` records, which it removes, moves or adds.

    `in_place_of` is the text of a block that goes, because the added record holds the same as a question or passage.
    """
    result, placing = exam.patched([patch]), Placing[str]()
    for id in _in_order(exam):
        layout = exam.passage_or_question(id).layout
        if id in displaced:
            placing.leaves(layout)
        else:
            placing.stays(id, layout)
    for id in result.passage_ids.keys() & displaced:
        first, *others = result.passage_record(result.passage_ids[id]).questions
        if first == id and others:
            placing.put_first(id, others[0])
    order, above = _in_order(result), placing.above | {_END: placing.end}
    if in_place_of:
        _replace_block(above, [*order, _END], *displaced, text=in_place_of)

    kept: dict[str, Record | None] = dict(patch)
    for id in order:
        record, before = result.passage_or_question(id), above.get(id, ())
        after = above[_END] if id == order[-1] else ()
        if (record.layout.before, record.layout.after) != (before, after):
            kept[id] = record.with_layout(before=before, after=after)
    return kept


def _replace_block(above: dict[str, tuple[Block, ...]], order: list[str], added: str, *, text: str) -> None:
    """If the block stood next to the added record, the record takes its very place among the other blocks."""
    following = order[order.index(added) + 1]
    above[following] = (*above.pop(added, ()), *above.get(following, ()))
    for id in (following, *order):
        blocks = above.get(id, ())
        if (place := next((n for n, block in enumerate(blocks) if block.text == text), None)) is not None:
            earlier, later = blocks[:place], blocks[place + 1 :]
            above |= {added: earlier, id: later} if id == following else {id: earlier + later}
            return


def _in_order(exam: ExamState) -> list[str]:
    return [id for passage in exam.outline.passages for id in (passage, *exam.passage_record(passage).questions)]
