"""The changes that turned one bank into another, for a person to read."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import BinaryIO

from whichone.core.remarks import without_key_note
from whichone.core.schema import LETTERS, InputError, Passage, Question
from whichone.formats.omissions import Omissions
from whichone.formats.summary import counted
from whichone.printing.anchoring import anchored
from whichone.printing.document import Block, Cover, one_line
from whichone.printing.matching import Match, key_moved
from whichone.printing.numbering import has_layout, known_numbers, own_number, printed_numbers
from whichone.printing.saving import File, Output
from whichone.printing.writers import WRITERS, Writer

_CONTEXT_WORDS = 6  # On either side of a change in a passage.

_Edit = tuple[str, str | None, str | None]


@dataclass(frozen=True)
class Change:
    """`what` happened at a `place`: "key changed" at "Question 3". What is added has no `before`."""

    place: str
    what: str
    before: str | None = None
    after: str | None = None


def _passage_name(place: int | None) -> str:
    return "No passage" if place is None else f"Passage {place + 1}"


def _options(question: Question) -> str:
    return "  ".join(f"({letter}) {option}" for letter, option in zip(LETTERS, question.options, strict=False))


def _key(question: Question) -> str | None:
    if question.key_index is None:
        return question.key_as_written
    return f"({question.key}) {question.options[question.key_index]}"


def _whole(question: Question) -> str:
    return f"{question.text}  {_options(question)}" + (f"  Key: {question.key}" if question.key else "")


def _option_edits(old: Question, new: Question) -> Iterator[_Edit]:
    if old.options != new.options and sorted(old.options) == sorted(new.options):
        yield "options reordered", _options(old), _options(new)
        return
    for tag, old_start, old_end, new_start, new_end in SequenceMatcher(None, old.options, new.options).get_opcodes():
        if tag != "equal":
            were, are = range(old_start, old_end), range(new_start, new_end)
            for was, now in zip(were, are, strict=False):
                yield f"option {LETTERS[now]} changed", old.options[was], new.options[now]
            yield from ((f"option {LETTERS[was]} removed", old.options[was], None) for was in were[len(are) :])
            yield from ((f"option {LETTERS[now]} added", None, new.options[now]) for now in are[len(were) :])


def _edit(name: str, before: str | None, after: str | None) -> _Edit:
    return f"{name} {'added' if before is None else 'removed' if after is None else 'changed'}", before, after


def _shown(value: object) -> str | None:
    """A field's text, without the note that a changed key puts on it."""
    parts = value if isinstance(value, list) else [value]
    return " | ".join(without_key_note(str(part)) for part in parts if part not in (None, "")) or None


def _field_edits(old: Mapping[str, object], new: Mapping[str, object]) -> Iterator[_Edit]:
    for name in {**old, **new}:
        if (before := _shown(old.get(name))) != (after := _shown(new.get(name))):
            yield _edit(name.replace("_", " "), before, after)


def _question_edits(old: Question, new: Question) -> Iterator[_Edit]:
    if old.text != new.text:
        yield "wording changed", old.text, new.text
    yield from _option_edits(old, new)
    if key_moved(old, new):
        before, after = _key(old), _key(new)
        yield _edit("key", before, after)
    yield from _field_edits(old.extra, new.extra)


def _stretch(words: Sequence[str], start: int, end: int) -> str:
    return "… " * (start > 0) + " ".join(words[start:end]) + " …" * (end < len(words))


def _text_edits(old: str, new: str) -> Iterator[_Edit]:
    were, are = old.split(), new.split()
    if were == are and old != new:
        yield "spacing changed", None, None
    for first, *rest in SequenceMatcher(None, were, are).get_grouped_opcodes(_CONTEXT_WORDS) if were != are else ():
        last = rest[-1] if rest else first
        yield "text changed", _stretch(were, first[1], last[2]), _stretch(are, first[3], last[4])


def _passage_changes(match: Match) -> Iterator[Change]:
    for place, passage in enumerate(match.new.passages):
        edits: list[_Edit] = [("added", None, passage.text)]
        if (was := match.passages.get(place)) is not None:
            old = match.old.passages[was]
            edits = [*_text_edits(old.text, passage.text), *_field_edits(old.extra, passage.extra)]
        yield from (Change(_passage_name(place), *edit) for edit in edits)
    for place in sorted(set(range(len(match.old.passages))) - set(match.passages.values())):
        yield Change(f"Former passage {place + 1}", "removed", match.old.passages[place].text)


def _block_changes(match: Match) -> Iterator[Change]:
    """The changes to headings, directions and questions of other types. A bank from a spreadsheet never had them."""
    were, are = match.old.blocks, match.new.blocks
    texts = {was: are[at].text for at, was in match.blocks.items()}
    for was, block in enumerate(were if has_layout(match.new.passages) or are else ()):
        if texts.get(was) != block.text:
            yield Change("The exam", *_edit(block.kind, block.text, texts.get(was)))


def compare(
    original: Sequence[Passage], edited: Sequence[Passage], **cover: tuple[str | None, str | None]
) -> list[Change]:
    """The changes to the cover, to passages, and to questions, under the numbers that an exam prints.

    `cover` has texts before and after, as in `title=("Unit 3", "Unit 4")`.
    """
    match = Match(original, edited := anchored(edited, original))
    old, new, origins, old_numbers = match.old, match.new, match.questions, known_numbers(original)
    were, are = ({name: pair[side] for name, pair in cover.items()} for side in (0, 1))
    changes = [Change("The exam", *edit) for edit in _field_edits(were, are)]
    changes += [*_block_changes(match), *_passage_changes(match)]
    for index, (question, number) in enumerate(zip(new.questions, printed_numbers(edited, original), strict=True)):
        if (origin := origins.get(index)) is None:
            changes.append(Change(f"Question {number}", "added", None, _whole(question)))
            continue
        place = f"Question {number}" + f" (was {old_numbers[origin]})" * (old_numbers[origin] != number)
        if question.label and own_number(question) is None:  # Its name in a learning platform.
            place += f", “{one_line(question.label)}”"
        was, now = old.homes[origin], new.homes[index]
        if match.has_another_passage(index):
            changes.append(Change(place, "given another passage", _passage_name(was), _passage_name(now)))
        elif origin in match.moved:
            changes.append(Change(place, "moved"))
        changes += (Change(place, *edit) for edit in _question_edits(old.questions[origin], question))
    for origin in sorted(set(range(len(old.questions))) - set(origins.values())):
        changes.append(Change(f"Former question {old_numbers[origin]}", "removed", _whole(old.questions[origin])))
    return changes


def _blocks(changes: Sequence[Change]) -> Iterator[Block]:
    yield Block("text", f"{counted(len(changes), 'change')}." if changes else "Nothing was changed.")
    for number, change in enumerate(changes, 1):
        yield Block("question", f"{change.place}: {change.what}", str(number))
        for name, text in (("Before", change.before), ("After", change.after)):
            if text is not None:
                yield Block("note", f"{name}: {one_line(text) or '(empty)'}")


def writer_for(name: str) -> Writer:
    """The kind of file that a list of changes with this name is."""
    for kind in WRITERS.values():
        if name.lower().endswith(kind.suffixes):
            return kind
    remedy = f"End the name with one of {', '.join(kind.suffixes[0] for kind in WRITERS.values())}."
    raise InputError("a list of changes cannot be written in this format", remedy, name)


def changes_output(changes: Sequence[Change], name: str, title: str | None, paper: str) -> Output:
    kind, document = writer_for(name), Cover(title, "List of changes", paper).above(_blocks(changes))

    def write(stream: BinaryIO) -> list[str]:
        omissions = Omissions(name)
        kind.write(document, stream, omissions)
        return omissions.notices()

    return Output(name, write)


def changes_file(changes: Sequence[Change], name: str, title: str | None = None, paper: str = "a4") -> File:
    return changes_output(changes, name, title, paper).in_memory()
