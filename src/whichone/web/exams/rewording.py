"""What the editor's form makes of a question, also when another tab has changed the question meanwhile."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Any

from pydantic import BaseModel, Field

from whichone.core.layout import Layout
from whichone.core.schema import LETTERS, InputError, Question


class Option(BaseModel):
    text: str
    was: int | None = Field(None, ge=0)  # Its place before the edit, unless it is new.

    def among(self, before: Sequence[str]) -> str:
        """Its own entry in a list that had one for each option."""
        return before[self.was] if self.was is not None and self.was < len(before) else ""


def typed(text: str, before: str) -> str:
    """A browser's text box changes line ends, and that alone is no edit."""
    return before if text == re.sub(r"\r\n?", "\n", before) else text.strip()


def mine_or_theirs(mine: str, before: str, theirs: str) -> str:
    """A box that was left alone takes what the other tab saved."""
    return theirs if typed(mine, before) == before else mine


def noted(extra: Mapping[str, Any], notes: Iterable[tuple[str, str]]) -> dict[str, Any]:
    """Further fields after an edit. One that is emptied goes."""
    changed = {name: new for name, text in notes if (new := typed(text, extra.get(name, ""))) != extra.get(name)}
    return {name: value for name, value in {**extra, **changed}.items() if changed.get(name) != ""}


def check_not_empty(text: str, options: Sequence[Option]) -> None:
    if not any(option.text.strip() for option in options):
        lacking = "options are" if text.strip() else "question and its options are"
        raise InputError(f"The {lacking} empty", "Type them, or press Cancel.")


def reworded(old: Question, text: str, options: Sequence[Option], key: str | None) -> Question:
    """Styles follow their words, and feedback its option. What reading was unsure of goes with the old wording."""
    text, texts = typed(text, old.text), tuple(typed(each.text, each.among(old.options)) for each in options)
    if (text, texts) == (old.text, old.options):
        return replace(old, key=key)
    extra = dict(old.extra)
    if isinstance(feedback := extra.get("option_feedback"), list):
        extra["option_feedback"] = [each.among(feedback) for each in options]
    option_spans = {
        new: Layout(was, old.layout.spans_in_option(was)).spans_in(new)
        for new, each in zip(texts, options, strict=True)
        for was in [each.among(old.options)]
    }
    written = old.key_as_written
    if key is None and written and [each.was for each in options] != list(range(len(old.options))):
        key, written = _key_named(written, texts), None
    return replace(
        old,
        text=text,
        options=texts,
        key=key,
        key_as_written=written,
        extra=extra,
        emphasised=tuple(part for part in old.emphasised if part in text),
        gap=old.gap if text == old.text else None,
        notices=(),
        layout=replace(old.layout, option_spans=option_spans),
    )


def _key_named(written: str, options: Sequence[str]) -> str | None:
    """The option that a key which could not be used names now, as "D" does once a merged C and D are split."""
    named = written.strip("()[]. ").casefold()
    letters = [
        letter for letter, text in zip(LETTERS, options, strict=False) if named in (letter.lower(), text.casefold())
    ]
    return letters[0] if len(letters) == 1 else None


def options_over(
    mine: Sequence[Option], key: str | None, before: Question, theirs: Question
) -> tuple[list[Option], str | None]:
    """Options and a key that were typed over `before`, as an edit of `theirs` that keeps what was not touched."""
    places = _places(before.options, theirs.options)
    merged: list[tuple[Option, bool]] = []
    for letter, option in zip(LETTERS, mine, strict=False):
        place = None if option.was is None else places.get(option.was)
        untouched = option.was is not None and typed(option.text, was := option.among(before.options)) == was
        if not untouched or place is not None:
            text = theirs.options[place] if untouched and place is not None else option.text
            merged.append((Option(text=text, was=place), letter == key))
    for place in sorted(set(range(len(theirs.options))) - set(places.values())):
        merged.insert(place, (Option(text=theirs.options[place], was=place), False))

    chosen = next((option for letter, option in zip(LETTERS, mine, strict=False) if letter == key), None)
    if (chosen is None and before.key is None) or (chosen and before.key and chosen.was == before.key_index):
        merged = [(option, theirs.key is not None and option.was == theirs.key_index) for option, _ in merged]
    key = next((letter for letter, (_, is_key) in zip(LETTERS, merged, strict=False) if is_key), None)
    return [option for option, _ in merged], key


def _places(before: Sequence[str], after: Sequence[str]) -> dict[int, int]:
    """Where each option stands after an edit, unless it was removed. One that was reworded is still the same one."""
    blocks = SequenceMatcher(None, before, after).get_opcodes()
    return {old: new for _, a, b, c, d in blocks for old, new in zip(range(a, b), range(c, d), strict=False)}
