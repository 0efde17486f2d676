"""A bank as the student's copy, and as its key."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence

from whichone.core.remarks import REMARKS
from whichone.core.schema import LETTERS, Passage, Question
from whichone.formats.common import prose
from whichone.formats.omissions import place_of
from whichone.formats.printed.blocks import KEY_DASH, NAME_LINE, NO_KEY, NO_PASSAGE, UNUSABLE_KEY
from whichone.printing.document import Block, one_line, tidied
from whichone.printing.numbering import printed_numbers


def _headed(bank: Sequence[Passage], from_the_start: bool = False) -> Iterator[tuple[str, Passage]]:
    """Each passage with its heading. Questions without a passage get one only to part them from a text above."""
    count, under_general = 0, not from_the_start and not any(passage.text.strip() for passage in bank)
    for passage in bank:
        if passage.text.strip():
            count, under_general = count + 1, False
            title = passage.extra.get("title")
            title = one_line(title) if isinstance(title, str) else ""
            yield f"Passage {count}: {title}" if title else f"Passage {count}", passage
        elif passage.questions:
            yield "" if under_general else NO_PASSAGE, passage
            under_general = True


def _instruction(bank: Sequence[Passage]) -> str:
    count = sum(bool(passage.text.strip()) for passage in bank)
    opening = f"Read {'the' if count == 1 else 'each'} passage and choose" if count else "Choose"
    return f"{opening} the best answer to each question."


def exam(bank: Sequence[Passage], instructions: str = "") -> Iterator[Block]:
    """The student's copy. Nothing here looks at a key, or at a question's further fields."""
    numbers = iter(printed_numbers(bank))
    yield Block("text", NAME_LINE)
    said = list(filter(None, map(one_line, instructions.splitlines()))) or [_instruction(bank)]
    yield from (Block("text", line) for line in said)
    for heading, passage in _headed(bank, from_the_start=any(map(prose.is_long, said))):
        if heading:
            yield Block("heading", heading)
        yield from (Block("passage", paragraph) for paragraph in tidied(passage.text).split("\n\n") if paragraph)
        for question in passage.questions:
            yield Block("question", tidied(question.text), str(next(numbers)), question.emphasised)
            for letter, option in zip(LETTERS, question.options, strict=False):
                yield Block("option", tidied(option), letter)


def _answer(question: Question, number: str) -> Block:
    if question.key is not None:
        option = one_line(question.options[LETTERS.index(question.key)])
        return Block("question", f"{question.key}{KEY_DASH} {option}".rstrip(), number, (question.key,))
    written = one_line(question.key_as_written or "")
    return Block("question", f"{UNUSABLE_KEY}“{written}”" if written else NO_KEY, number)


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


def key(bank: Sequence[Passage], notes: Mapping[int, Sequence[str]]) -> Iterator[Block]:
    """The key. `notes` are printed under the questions that they name by their 0-based places in the bank."""
    numbers = iter(enumerate(printed_numbers(bank)))
    for heading, passage in _headed(bank):
        if heading and passage.questions:
            yield Block("heading", heading)
        for question in passage.questions:
            index, number = next(numbers)
            yield _answer(question, str(number))
            yield from (Block("note", one_line(note)) for note in (*notes.get(index, ()), *_remarks(question)))
