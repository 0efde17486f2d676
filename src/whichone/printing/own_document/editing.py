"""Making the teacher's file say what an edited bank says."""

from __future__ import annotations

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import accumulate, islice, takewhile
from typing import get_args

from whichone.core.layout import Block, BlockKind
from whichone.core.schema import Passage, Question
from whichone.formats.paper import Part
from whichone.printing.matching import Match
from whichone.printing.numbering import has_layout
from whichone.printing.own_document import answers, arranging, questions, runs
from whichone.printing.own_document.document import OwnDocument
from whichone.printing.own_document.questions import Printed, Runs
from whichone.printing.own_document.runs import Element, new_run, text_of, usual


def squashed(text: str) -> str:
    return "".join(filter(str.isalnum, text))


class Editor:
    """`old` is the bank that was read from the file, and `new` has its printed numbers as its labels.

    `index` is a question's place in `new`, and `was` is a question's or a passage's place in `old`.
    """

    def __init__(self, document: OwnDocument, old: Sequence[Passage], new: Sequence[Passage]) -> None:
        self.document, self.old, self.new, self.match = document, old, new, Match(old, new)
        self.were, self.are = self.match.old.questions, self.match.new.questions
        self.read = cache(lambda was: questions.printed(document, was, self.were[was]))
        self.warnings: list[str] = []
        self.added: dict[int, tuple[Printed, int]] = {}  # Each with the question that it was copied from.
        places = {place: was for was, place in enumerate(at for at, each in enumerate(old) if each.text.strip())}
        self.texts = defaultdict[int | None, list[Part]](list)
        for part in (part for part in document.parts if part.role == "passage"):
            self.texts[places.get(-1 if part.passage is None else part.passage)].append(part)

    def printed(self, index: int) -> Printed:
        return self.added[index][0] if index in self.added else self.read(self.match.questions[index])

    def _pairs(self) -> Iterator[tuple[int, Question, Question]]:
        return ((was, self.were[was], self.are[index]) for index, was in self.match.questions.items())

    def _words(self, *parts: Part) -> str:
        return squashed("".join(map(self.document.paper.text_of, parts)))

    def edit_texts(self) -> None:
        """Edit the passages, numbers, stems and options that were there before."""
        document = self.document
        for place, was in self.match.passages.items():
            old_text, text, parts = (
                self.match.old.passages[was].text,
                self.match.new.passages[place].text,
                self.texts[was],
            )
            if old_text != text:
                if len(self._words(*parts)) < 0.9 * len(words := squashed(old_text)):  # It shares another's text.
                    parts = [part for some in self.texts.values() for part in some if self._words(part) in words]
                document.rewrite_parts(parts, old_text, text)
        for was, old, new in self._pairs():
            if old.label != new.label:
                self.read(was).number = questions.set_number(document, self.read(was).number, new.label or "")
            if old.text != new.text and not new.gap:
                questions.set_stem(document, self.read(was), "" if old.gap else old.text, new.text)
            if old.options != new.options:
                questions.set_options(document, self.read(was), old.options, new.options)

    @cached_property
    def block_parts(self) -> list[list[Part]]:
        """The parts of each old heading, direction and question of another type, which are found by their words."""
        parts = [part for part in self.document.parts if part.role in get_args(BlockKind)]
        starts, whole = list(accumulate((len(self._words(part)) for part in parts), initial=0)), self._words(*parts)
        found, reached = [], 0
        for words in (squashed(block.text) for block in self.match.old.blocks):
            start = whole.find(words, reached) if words else -1
            reached = reached if start < 0 else start + len(words)
            found.append([] if start < 0 else parts[bisect(starts, start) - 1 : bisect(starts, reached - 1)])
        return found

    def edit_blocks(self) -> None:
        """Edit, renumber and remove headings, directions and questions of other types. The title is the cover's."""
        document, match = self.document, self.match
        blocks = {was: match.new.blocks[at] for at, was in match.blocks.items()}
        for was, old in enumerate(match.old.blocks if has_layout(self.new) else ()):
            if (new := blocks.get(was)) == old or not (own := self.block_parts[was]):
                continue
            numbers = [part for part in document.beside(own[0]) if old.label and old.label in self._words(part)][:1]
            if new is None:
                arranging.remove(document, document.runs_of(dict.fromkeys([*numbers, *own])))
                continue
            if new.text != old.text:
                document.rewrite_parts(own, old.text, new.text)
            for part in numbers if new.label != old.label else ():
                typed = text_of(*document.runs_of([part]))
                document.rewrite_parts(
                    [part], typed, re.sub(rf"^(\D{{0,12}}){old.label}\b", rf"\g<1>{new.label}", typed)
                )

    def _passage_runs(self, was: int, above: Sequence[Block] = ()) -> Runs:
        """A passage with its names, and with those of the blocks `above` it that it had before."""
        old, own = self.match.old.passages[was], self.texts[was]
        names = {squashed(span.label) for span in old.layout.spans if span.kind == "text"}
        carried, had = set(map(id, above)), set(map(id, old.layout.before))
        places = [it for at, it in self.match.blocks.items() if id(self.match.new.blocks[at]) in carried]
        blocks = {part for at in places if id(self.match.old.blocks[at]) in had for part in self.block_parts[at]}
        preceding = islice(self.document.parts_from(own[0], -1), 1, None) if own else ()
        return self.document.runs_of(
            [*takewhile(lambda part: part in blocks or self._words(part) in names - {""}, preceding), *own]
        )

    def _new_paragraphs(self, lines: Sequence[str], roles: Sequence[str]) -> list[Element]:
        """Paragraphs in the style of the longest that has one of these roles."""
        model = max(self.document.parts, key=lambda part: (part.role in roles, part.end - part.start))
        paragraph = self.document.paragraph_of(model)
        like = usual(list(runs.runs_in(paragraph)))
        return [runs.new_paragraph(paragraph, new_run(line, like)) for line in lines if line.strip()]

    def _new_question(self, index: int) -> list[Element]:
        """Copy the nearest question that has a stem and was surely read, and word it anew."""
        near = max(
            (was for at, was in self.match.questions.items() if at < index and self._are_together(at, index)),
            default=None,
        )
        if near is None:
            near = min((was for at, was in self.match.questions.items() if at > index), default=len(self.were) - 1)
        model = min(
            range(len(self.were)), key=lambda was: (bool(self.were[was].gap or self.were[was].notices), abs(was - near))
        )
        made, blocks = arranging.copy_of(self.document, self.read(model), f"question {self.are[index].label}")
        self.added[index] = made, model
        return blocks

    def _are_together(self, index: int, other: int) -> bool:
        return self.match.new.homes[index] == self.match.new.homes[other]

    def _blocks(self, question: Printed) -> list[Element]:
        return arranging.blocks_of(self.document, question.whole())

    def _put(self, blocks: list[Element], last: Element, name: str) -> Element:
        """Put blocks after `last`: a block, a question, or None for the place above the first passage or question."""
        anchors = self._blocks(last)[-1:] if isinstance(last, Printed) else [last]
        if last is None and self.match.old.homes[0] is None:
            anchors = self._blocks(self.read(0))[:1]
        elif last is None:
            now = [self.match.new.passages[at] for at, was in self.match.passages.items() if not was]
            own = self._passage_runs(0, now[0].layout.before if now else ())
            anchors = arranging.blocks_of(self.document, own)[:1]
        arranging.put(blocks, anchors, name, before=last is None)
        return blocks[-1]

    def _place_passage(self, place: int, last: Element) -> Element:
        """Put a passage none of whose questions stay after `last`, unless it keeps its order. Return its end."""
        if (was := self.match.passages.get(place)) is None:
            lines = self.match.new.passages[place].text.split("\n")
            return self._put(self._new_paragraphs(lines, ["passage"]), last, "a new passage")
        if not (own := self._passage_runs(was, self.match.new.passages[place].layout.before)):
            return last
        blocks = arranging.blocks_of(self.document, own)
        if any((other > was) != (at > place) for at, other in self.match.passages.items()):
            return self._put(blocks, last, "a passage")
        return (blocks or runs.paragraphs_of(own))[-1]

    def _place_question(self, index: int, last: Element, below: Printed | None) -> None:
        """Put a question that is new or has moved above `below`, or else after `last`."""
        document, new, is_new = self.document, self.are[index], index not in self.match.questions
        blocks = self._new_question(index) if is_new else self._blocks(self.printed(index))
        if below:
            arranging.put(blocks, self._blocks(below)[:1], f"question {new.label}", before=True)
        else:
            self._put(blocks, last, f"question {new.label}")
        if is_new:
            made = self.printed(index)
            made.number = questions.set_number(document, made.number, new.label or "")
            questions.set_stem(document, made, "", new.text)
            questions.set_options(document, made, [""] * len(made.options), new.options)
        arranging.fit_lists(document, self.printed(index), below or (self.printed(index - 1) if index else None))

    def arrange(self) -> None:
        """Add, move and remove. The longest run of questions that kept their order and their passage stays."""
        match, last, start, place = self.match, None, 0, 0
        for passage in self.new:
            indices, start = range(start, start + len(passage.questions)), start + len(passage.questions)
            kept = (at for at in indices if at in match.questions and match.questions[at] not in match.moved)
            staying = [at for at in kept if not match.has_another_passage(at)]
            if passage.text.strip():
                last, place = last if staying else self._place_passage(place, last), place + 1
            for index in indices:
                if index not in staying:
                    self._place_question(
                        index, last, self.printed(staying[0]) if staying and index == indices[0] else None
                    )
                last = self.printed(index)
        for was in set(range(len(self.were))) - set(match.questions.values()):
            arranging.remove(self.document, self.read(was).whole())
        for was in set(range(len(match.old.passages))) - set(match.passages.values()):
            if not any(match.old.passages[was].text in passage.text for passage in self.new):
                arranging.remove(self.document, self._passage_runs(was))

    def take_out_answers(self) -> None:
        """Call this before any edit."""
        self.warnings += answers.take_out(self.document)
        for was in range(len(self.were)):
            self.read(was).answers = []
        answers.even_out([(self.read(was), question.key_index) for was, question in enumerate(self.were)])
        answers.unmark_choices(self.document)
        self.document.remove_blanks()

    def set_cover(self, title: str | None, lines: Sequence[str]) -> None:
        """Change the title if one is given, and put `lines` under the letterhead. Call this before anything moves."""
        document, body = self.document, self.document.body
        own = document.runs_of(islice((part for part in document.parts if part.role == "title"), 1))
        above = [each for run in own[:1] for each in run.iterancestors() if each.getparent() is body]
        if own and title:
            document.rewrite(own, text_of(*own), title)
        made = self._new_paragraphs([title or ""] * (not own), ["direction", "stem"])
        body[:0], shown = made, [part for part in document.parts if self._top_of(part) is not None]
        first = next((at for at, part in enumerate(shown) if part.role not in ("title", "heading", "furniture")), 0)
        below = self._top_of(shown[first - (first > 1 and shown[first - 1].role == "heading")]) if shown else None
        is_placed = below is not None and not (above and body.index(below) <= body.index(above[0]))
        place = body.index(below) if is_placed else body.index(above[0]) + 1 if above else len(made)
        asking = next((self._top_of(part) for part in shown if part.role in ("passage", "stem")), None)
        place = place if asking is None else min(place, body.index(asking))  # The title may share its paragraph.
        body[place:place] = self._new_paragraphs(lines, ["direction", "stem"])

    def _top_of(self, part: Part) -> Element:
        """The paragraph or table of the body that a part lies in, if it is still there."""
        paragraph = self.document.paragraph_of(part)
        return next(
            (it for it in (paragraph, *paragraph.iterancestors()) if it.getparent() is self.document.body), None
        )
