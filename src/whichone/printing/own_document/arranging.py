"""Adding, moving and removing whole questions and passages in the teacher's file."""

from __future__ import annotations

from collections.abc import Sequence
from copy import deepcopy
from itertools import chain, takewhile

from docx.oxml.ns import qn

from whichone.printing.own_document import CannotEdit, questions, runs
from whichone.printing.own_document.document import OwnDocument
from whichone.printing.own_document.questions import Printed
from whichone.printing.own_document.runs import CELL, PARAGRAPH, ROW, TABLE, Element, detach, is_blank, text_of

_LIST = "./w:pPr/w:numPr/w:numId"


def _holds_others(element: Element, own: set[Element]) -> bool:
    every = (run for paragraph in element.iter(PARAGRAPH) for run in runs.runs_in(paragraph))
    return any(run not in own and any(map(str.isalnum, text_of(run))) for run in every)


def _part_at(run: Element, ours: set[Element], *, before: bool) -> None:
    """Start a paragraph before or after a run, if other text shares its own on that side."""
    paragraph, side = run.getparent(), list(run.itersiblings(preceding=before))
    if paragraph is None or paragraph.tag != PARAGRAPH:
        return
    if any(each not in ours and any(map(str.isalnum, text_of(each))) for each in side):
        space = list(takewhile(lambda each: each.tag == runs.RUN and is_blank(each), side))
        lower = [run, *run.itersiblings()] if before else side
        paragraph.addnext(runs.new_paragraph(paragraph, *lower))
        detach(*space)


def blocks_of(document: OwnDocument, own: Sequence[Element]) -> list[Element]:
    """The paragraphs, tables or rows that hold these runs, with the blank lines under them.

    A paragraph that they share with other text is parted first. There are none if such text lies among them.
    """
    by_paragraph = {paragraph: [run for run in paragraph if run in own] for paragraph in runs.paragraphs_of(own)}
    for some in filter(None, by_paragraph.values()):
        _part_at(some[-1], {*own, *document.hidden}, before=False)
        _part_at(some[0], {*own, *document.hidden}, before=True)
    ours, paths = {*own, *document.hidden}, [[each, *each.iterancestors()][::-1] for each in runs.paragraphs_of(own)]
    if not paths:
        return []
    depth = 0
    while all(len(path) > depth + 1 and path[depth] is paths[0][depth] for path in paths):
        depth += 1
    parent = paths[0][depth - 1]
    places = [parent.index(path[depth]) for path in paths]
    blocks: list[Element] = parent[min(places) : max(places) + 1]
    for outer in (parent, *parent.iterancestors()):
        if outer.tag in (ROW, TABLE) and not _holds_others(outer, ours):
            blocks = [outer]
    if blocks[0].tag == CELL or any(
        _holds_others(block, ours) or block.findall(f"*/{runs.SECTION}") for block in blocks
    ):
        return []
    while (below := blocks[-1].getnext()) is not None and below.tag == PARAGRAPH and is_blank(below):
        if below.xpath(".//w:br[@w:type='page']"):
            break
        blocks.append(below)
    return blocks


def remove(document: OwnDocument, own: Sequence[Element]) -> None:
    blocks = blocks_of(document, own)
    document.delete([] if blocks else own)
    for block in blocks:
        parent = block.getparent()
        detach(block, *[parent] * (block.tag == ROW and len(parent.findall(ROW)) == 1))


def cannot_place(name: str) -> CannotEdit:
    return CannotEdit(f"{name} cannot be put in its place in your own document, because of how that part is laid out")


def put(blocks: Sequence[Element], anchors: Sequence[Element], name: str, *, before: bool = False) -> None:
    """Put blocks after, or `before`, the one of `anchors`. Rows go among rows, and all else outside their table."""
    if not blocks or not anchors:
        raise cannot_place(name)
    if (anchor := anchors[0]) in blocks:
        return
    if anchor.tag == ROW != blocks[0].tag and not list(anchor.itersiblings(ROW, preceding=before)):
        anchor = anchor.getparent()
    if (anchor.tag == ROW) != (blocks[0].tag == ROW):
        raise cannot_place(name)
    if before:
        anchor.addprevious(blocks[0])
    runs.put_after(blocks[0] if before else anchor, blocks[before:])


def copy_of(document: OwnDocument, model: Printed, name: str) -> tuple[Printed, list[Element]]:
    """A question with no words yet, in the style of another, and its blocks, which are still to be put in place."""
    if not (blocks := blocks_of(document, model.whole())):
        raise cannot_place(name)
    copies = list(map(deepcopy, blocks))
    twins = {
        old: new
        for pair in zip(blocks, copies, strict=True)
        for old, new in zip(*map(list, (each.iter() for each in pair)), strict=True)
    }

    def twin(some: Sequence[Element]) -> list[Element]:
        return [twins[run] for run in some if run in twins]

    made = Printed(
        twin(model.number),
        twin(model.stem),
        [*map(twin, model.labels)],
        [*map(twin, model.options)],
        twin(model.answers),
    )
    own = set(made.shown())
    for copy in copies:
        others = [run for run in copy.iter(runs.RUN) if run not in own and not is_blank(run)]
        document.touch([*others, *made.shown()])
        detach(
            *others,
            *copy.iter(*map(qn, ("w:bookmarkStart", "w:bookmarkEnd", "w:commentRangeStart", "w:commentRangeEnd"))),
        )
        for paragraph in copy.iter(PARAGRAPH):
            paragraph.attrib.clear()  # Its id must be unique.
    questions.emptied(made)
    return made, copies


def fit_lists(document: OwnDocument, question: Printed, neighbour: Printed | None) -> None:
    """A question in a new place counts on with its neighbour, and its automatic labels start again."""
    stem, beside = (runs.paragraphs_of(each.number)[:1] if each else [] for each in (question, neighbour))
    own = [each for paragraph in stem for each in paragraph.xpath(_LIST)]
    labels = [each for paragraph in runs.paragraphs_of(chain(*question.labels)) for each in paragraph.xpath(_LIST)]
    if labels and labels[0].val and not (own and own[0].val == labels[0].val):
        lists = document.opened.part.numbering_part.element
        fresh = lists.add_num(lists.num_having_numId(labels[0].val).abstractNumId.val)
        level = labels[0].getparent().ilvl
        fresh.add_lvlOverride(0 if level is None else level.val).add_startOverride(1)
        for label in labels:
            label.val = fresh.numId
    elif not own:
        return
    for wanted in [each.val for paragraph in beside for each in paragraph.xpath(_LIST) if own and each.val]:
        for each in [each for each in (*labels, *own) if each.val == own[0].val]:
            each.val = wanted
