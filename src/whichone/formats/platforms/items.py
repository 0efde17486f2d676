"""A platform's file as a flat list of items, in which a description stands for a passage."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import Enum, auto

from whichone.core.schema import LETTERS
from whichone.formats.platforms.content import Content
from whichone.formats.summary import counted, excerpt


class ItemKind(Enum):
    CHOICE = auto()  # A single-answer question.
    OTHER = auto()  # A question that a bank cannot hold.
    DESCRIPTION = auto()
    CATEGORY = auto()
    BOUNDARY = auto()  # The end of a quiz or section, past which no passage reaches.
    FILLER = auto()  # Comments and blank lines.


@dataclass(eq=False)
class QuizItem:
    """One question, description or category of a platform's file."""

    kind: ItemKind
    place: str
    content: Content = field(default_factory=Content)
    id: str | None = None
    source: str = ""  # The item's share of the file, to the letter.
    offset: int = 0  # Where that begins.
    comments: list[str] = field(default_factory=list)
    features: list[str] = field(default_factory=list)  # What it has that `content` has no place for.
    skipped_because: str = ""
    stimulus: QuizItem | None = None  # The description that the file itself links this question to.
    is_stimulus: bool = False  # Whether such links are the only way to this description.
    takes_passage: bool = True  # False where only such a link can give this question a passage.
    own_passage: str = ""

    @property
    def text(self) -> str:
        return self.content.text.plain

    @property
    def title(self) -> str:
        """What to call it in a message."""
        return excerpt(self.content.name or self.text, 30)


def other(type: str, place: str, content: Content) -> QuizItem:
    reason = f"{excerpt(content.text.plain)} is of the type {type}, not single-answer multiple choice"
    return QuizItem(ItemKind.OTHER, place, content, features=[f"questions of the type {type}"], skipped_because=reason)


def broken(reason: str, place: str, content: Content) -> QuizItem:
    return QuizItem(
        ItemKind.OTHER, place, content, features=["questions that could not be read"], skipped_because=reason
    )


def choice(place: str, content: Content) -> QuizItem:
    if 2 <= len(content.options) <= len(LETTERS):
        return QuizItem(ItemKind.CHOICE, place, content)
    reason = f"has {counted(len(content.options), 'option')}, and a question needs 2 to {len(LETTERS)}"
    return broken(f"{excerpt(content.text.plain)} {reason}", place, content)
