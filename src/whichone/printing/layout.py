"""A bank laid out afresh: as the student's copy, and as its key. Its questions' labels are their printed numbers."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from whichone.core import layout as paper
from whichone.core.layout import Span
from whichone.core.remarks import REMARKS
from whichone.core.schema import LETTERS, Passage, Question
from whichone.core.styles import STYLES, option_spans, stem_spans, task_spans
from whichone.formats import prose
from whichone.formats.omissions import place_of
from whichone.formats.printed.blocks import KEY_DASH, NAME_LINE, NO_KEY, NO_PASSAGE, UNUSABLE_KEY
from whichone.printing.document import Block, Role, one_line, stretch
from whichone.printing.numbering import blocks_around, own_number, questions_named, questions_of

_NAME_LINE_2 = (
    f"Name: {'_' * 28}   Class: {'_' * 12}   Date: {'_' * 12}"  # It tells a text file's layout from the first.
)
_ROW = 70  # The options of a gap share one line if they have at most this many characters.


def _texts(passage: Passage) -> list[Span]:
    """The passage's texts. Between them they hold all of it, even after an edit, apart from their names."""
    texts = [span for span in passage.layout.spans_in(passage.text) if span.kind == "text"]
    whole, reached = [], 0
    for text, following in zip(texts, [*texts[1:], None], strict=False):
        name = passage.text.rfind(text.label, reached, text.start) if text.label else -1
        is_bare = name >= 0 and not re.search(r"\w", passage.text[reached:name])
        whole.append(replace(text, start=text.start if is_bare else reached))
        reached = text.end
        if not following:
            whole[-1] = replace(whole[-1], end=len(passage.text))
    return whole or [Span(0, len(passage.text), "text")] * bool(passage.text.strip())


def own_title(bank: Sequence[Passage]) -> paper.Block | None:
    return next((block for block in blocks_around(bank[:1]) if block.kind == "title"), None)


def needs_layout_2(bank: Sequence[Passage]) -> bool:
    """Layout 1 has only passages, questions that are numbered in a row, and bold words in stems."""
    questions = questions_of(bank)
    spans = [span for passage in bank for span in passage.layout.spans]
    spans += [span for question in questions for span in question.layout.spans if span.kind != "bold"]
    return (
        any(block is not own_title(bank) for block in blocks_around(bank))
        or any(span.kind != "text" or span.label for span in spans)
        or any(question.gap or question.layout.option_spans for question in questions)
        or any(int(above.label or 0) + 1 != int(below.label or 0) for above, below in pairwise(questions))
    )


def _headings(bank: Sequence[Passage], from_the_start: bool = False) -> Iterator[str]:
    """A heading for each passage. Questions without a passage get one only to part them from a text above."""
    count, under_general = 0, not from_the_start and not any(passage.text.strip() for passage in bank)
    has_names = any(text.label for passage in bank for text in _texts(passage))
    for passage in bank:
        if passage.text.strip():
            count, under_general = count + 1, False
            title = one_line(title) if isinstance(title := passage.extra.get("title"), str) else ""
            names = " and ".join(text.label for text in _texts(passage) if text.label)
            name = names or ("Passage" if has_names else f"Passage {count}")  # A number could be taken for a name.
            yield f"{name}: {title}" if title and title not in name else name
        else:
            yield "" if under_general or not passage.questions else NO_PASSAGE
            under_general = under_general or bool(passage.questions)


def _instruction(bank: Sequence[Passage]) -> str:
    count = sum(bool(passage.text.strip()) for passage in bank)
    opening = f"Read {'the' if count == 1 else 'each'} passage and choose" if count else "Choose"
    return f"{opening} the best answer to each question."


def _paragraphs(role: Role, text: str, spans: Sequence[Span], within: Span | None = None) -> Iterator[Block]:
    """A text's paragraphs, parted at its tables and numbered lines. Outside a passage, blank lines do not part them."""
    first, last = (within.start, within.end) if within else (0, len(text))
    spans = [span for span in spans if span.start < last and span.end > first]
    tables = {max(span.start, first): min(span.end, last) for span in spans if span.kind == "table"}
    numbers = {span.start: span.label for span in spans if span.kind == "line number"}
    cuts = {first, last, *tables, *tables.values(), *numbers}
    cuts.update(first + match.end() for match in re.finditer(r"\n\s*\n", text[first:last]) if role == "passage")
    cuts -= {cut for start, end in tables.items() for cut in cuts if start < cut < end}
    styles = [span for span in spans if span.kind in STYLES]
    for start, end in pairwise(sorted(cut for cut in cuts if first <= cut <= last)):
        label = numbers.get(start, "")
        is_shown = (
            str(int(label) + 1) not in numbers.values() or label.endswith(("0", "5")) if label.isdecimal() else True
        )
        runs_on = start in numbers and start > first and not re.search(r"\n\s*\n\s*$", text[max(start - 9, 0) : start])
        own: Role = "table" if start in tables else "line" if runs_on else role
        if (block := stretch(own, text, styles, start, end)).text:
            yield replace(block, label=label if is_shown and own != "table" else "")


def _labelled(role: Role, label: str, text: str, spans: Sequence[Span]) -> list[Block]:
    """A stem or an option. Any table in it, and what follows the table, stand under it."""
    blocks = list(_paragraphs("note", text, [span for span in spans if span.kind != "line number"]))
    first = blocks.pop(0) if blocks and blocks[0].role == "note" else Block(role, "")
    return [replace(first, role=role, label=label), *blocks]


def _kept(blocks: Sequence[paper.Block], title: paper.Block | None) -> Iterator[Block]:
    """Headings, directions and questions of other types, as the paper had them."""
    for block in (block for block in blocks if block is not title):
        if block.kind in ("title", "heading"):
            yield Block("heading", one_line(block.text))
        elif block.label:
            yield from _labelled("question", block.label, block.text, task_spans(block))
        else:
            made = _paragraphs("direction" if block.kind == "direction" else "text", block.text, task_spans(block))
            yield from (replace(each, is_apart=True) for each in made)


def _question(question: Question) -> Iterator[Block]:
    spans, number = option_spans(question), question.label or ""
    row = "      ".join(
        f"{letter}. {one_line(option)}" for letter, option in zip(LETTERS, question.options, strict=False)
    )
    if question.gap and len(row) <= _ROW and not any(span.kind in STYLES for own in spans for span in own):
        yield Block("question", row, number)
        return
    yield from _labelled("question", number, "" if question.gap else question.text, stem_spans(question))
    for letter, option, own in zip(LETTERS, question.options, spans, strict=False):
        yield from _labelled("option", letter, option, own)


def _passage(passage: Passage, heading: str, printed: set[str]) -> Iterator[Block]:
    """The texts of a paper are printed once each, under their own names, however many sets of questions they serve."""
    texts, spans = _texts(passage), passage.layout.spans_in(passage.text)
    opening = (
        passage.layout.before
        if texts
        else [*passage.layout.before, *blocks_around([replace(passage, questions=passage.questions[:1])])]
    )
    words = {text: one_line(passage.text[text.start : text.end]) for text in texts}
    new = [text for text in texts if not (text.label and words[text] in printed)]
    printed.update(words.values())
    is_introduced = any(block.kind in ("heading", "direction") for block in opening)
    if heading and not is_introduced and not (new == texts and texts and texts[0].label):
        yield Block("heading", heading if new == texts else f"Questions on {heading}")
    elif len(texts) == 1 and not texts[0].label and (title := heading.partition(": ")[2]):
        yield Block("heading", title)
    for text in new:
        if text.label:
            yield Block("heading", heading if len(texts) == 1 else text.label)
        yield from _paragraphs("passage", passage.text, spans, text)


def exam(bank: Sequence[Passage], instructions: str = "") -> Iterator[Block]:
    """The student's copy. Nothing here prints a key, or a question's further fields."""
    title, printed = own_title(bank), set[str]()
    opening = [*bank[0].layout.before, *(block for first in bank[0].questions[:1] for block in first.layout.before)]
    if not any("___" in block.text or "....." in block.text for block in opening):
        yield Block("text", _NAME_LINE_2 if needs_layout_2(bank) else NAME_LINE)
    standard = [] if any(block.kind == "direction" for block in blocks_around(bank)) else [_instruction(bank)]
    said = list(filter(None, map(one_line, instructions.splitlines()))) or standard
    yield from (Block("text", line) for line in said)
    for heading, passage in zip(_headings(bank, any(map(prose.is_long, said))), bank, strict=True):
        yield from _kept(passage.layout.before, title)
        yield from _passage(passage, heading, printed)
        for question in passage.questions:
            yield from (*_kept(question.layout.before, title), *_question(question))
        yield from _kept(passage.layout.after, title)


def affected_by(bank: Sequence[Passage], *kinds: str) -> str:
    """Names the questions that have spans of these kinds, or whose passage or directions do. Empty if none has."""

    def has_them(layout: paper.Layout) -> bool:
        groups = [layout.spans, *layout.option_spans.values(), *(each.spans for each in layout.before + layout.after)]
        return any(span.kind in kinds for spans in groups for span in spans)

    numbers = [
        question.label
        for passage in bank
        for shared in [has_them(passage.layout)]
        for question in passage.questions
        if shared or has_them(question.layout)
    ]
    return questions_named(numbers) if numbers else ""


def _answer(question: Question) -> Block:
    if question.key is not None:
        option = one_line(question.options[LETTERS.index(question.key)])
        text = f"{question.key}{KEY_DASH} {option}".rstrip()
        return Block("question", text, question.label or "", (Span(0, 1, "bold"),))
    written = one_line(question.key_as_written or "")
    return Block("question", f"{UNUSABLE_KEY}“{written}”" if written else NO_KEY, question.label or "")


def _remarks(question: Question) -> Iterator[str]:
    for name in REMARKS:
        if isinstance(text := question.extra.get(name), str) and text.strip():
            yield f"{name.capitalize()}: {text}"


def unprinted_fields(bank: Sequence[Passage]) -> Iterator[tuple[str, str]]:
    """The further fields that neither the exam nor its key shows, each with its place."""
    for passage in bank:
        yield from ((name, place_of(passage)) for name in passage.extra if name != "title")
        for question in passage.questions:
            yield from ((name, place_of(question)) for name in question.extra if name not in REMARKS)


def key(bank: Sequence[Passage], notes: Sequence[Sequence[str]]) -> Iterator[Block]:
    """The key. `notes` has the lines to print under each question."""
    index, last = 0, 0
    for heading, passage in zip(_headings(bank), bank, strict=True):
        for question in passage.questions:
            above = (*passage.layout.before * (question is passage.questions[0]), *question.layout.before)
            own = [one_line(block.text) for block in above if block.kind == "heading"]
            if heading or own or (own_number(question) or 0) <= last:
                yield Block("heading", " · ".join(own) or heading or "Next part")
            yield _answer(question)
            yield from (Block("note", one_line(note)) for note in (*notes[index], *_remarks(question)))
            heading, index, last = "", index + 1, own_number(question) or 0
