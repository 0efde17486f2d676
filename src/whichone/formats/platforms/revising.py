"""Applying the edits of a question to the content that it was read from."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from whichone.core.schema import Question
from whichone.formats.platforms.content import FULL_CREDIT, Content, Option, Text, best
from whichone.formats.platforms.rewording import reworded

_ALIKE = 0.7  # An option this like an old one is that option, edited.


@dataclass(frozen=True)
class Revision:
    """`origins` has, for each new option, the place of the old one that it comes from, or None."""

    old: Content
    new: Content
    origins: Sequence[int | None]

    def lost_features(self) -> list[str]:
        """The markup of texts that were changed too much to keep it."""
        pairs = [(self.old.text, self.new.text)]
        for option, origin in zip(self.new.options, self.origins, strict=True):
            pairs += [] if origin is None else [(self.old.options[origin].text, option.text)]
        return [lost for old, new in pairs if old != new and new == Text.showing(new.plain) for lost in old.features()]

    def outdates_feedback(self) -> bool:
        """Whether the key has changed under feedback: the question's own, or that of the old or the new key."""
        was, now = self.old.marked, self.new.marked
        changed = [index for index, origin in enumerate(self.origins) if (origin in was) != (index in now)]
        is_removed = any(origin not in self.origins for origin in was)
        feedbacks = [self.new.feedback, *(self.new.options[index].feedback for index in changed)]
        return bool(changed or is_removed) and any(feedback.plain for feedback in feedbacks)


def revised_text(old: Content, text: str) -> Revision:
    return Revision(old, replace(old, text=_edited(old.text, text)), ())


def revised_question(old: Content, question: Question, text: str) -> Revision:
    """`text` is the question's whole text in the platform, which may hold its passage too."""
    origins = _origins([option.text.plain for option in old.options], question.options)
    options = [
        Option(reworded(Text(format=old.text.format), plain), _credit_of_a_wrong_option(old))
        if origin is None
        else replace(old.options[origin], text=_edited(old.options[origin].text, plain))
        for plain, origin in zip(question.options, origins, strict=True)
    ]
    credits = _credits([option.credit for option in options], question.key_index, old)
    options = [replace(option, credit=credit) for option, credit in zip(options, credits, strict=True)]
    new = replace(old, text=_edited(old.text, text), options=options, name=question.label or old.name)
    return Revision(old, new, origins)


def _edited(text: Text, plain: str) -> Text:
    return text if text.plain == plain else reworded(text, plain)


def _origins(old: Sequence[str], new: Sequence[str]) -> list[int | None]:
    """Find each option among the old ones: unchanged wherever it went, else reworded, else by its place."""
    origins: list[int | None] = [i if i < len(old) and old[i] == text else None for i, text in enumerate(new)]
    unclaimed = [index for index in range(len(old)) if index not in origins]
    likeness = [
        (SequenceMatcher(None, old[origin], text).ratio(), index, origin)
        for index, text in enumerate(new)
        for origin in (unclaimed if origins[index] is None else ())
    ]
    for ratio, index, origin in sorted(likeness, key=lambda entry: -entry[0]):
        if ratio >= _ALIKE and origins[index] is None and origin not in origins:
            origins[index] = origin
    for index in range(len(new)):
        before = origins[index - 1] if index else -1
        if origins[index] is None and before is not None and before + 1 < len(old) and before + 1 not in origins:
            origins[index] = before + 1
    return origins


def _credit_of_a_wrong_option(content: Content) -> float:
    """Nothing, unless the question takes marks off for every wrong option."""
    return max((option.credit for option in content.options if option.credit <= 0), default=0.0)


def _credits(credits: list[float], key: int | None, old: Content) -> list[float]:
    """Credits that make `key` the key. Partial credit stays, and so do several right options while there is no key."""
    marked, wrong = best(credits), _credit_of_a_wrong_option(old)
    if key is None:
        still_unusable = (
            len(marked) > 1 and len(old.marked) > 1 and (len(marked) < len(credits) or marked == old.marked)
        )
        return credits if still_unusable else [wrong if credit > 0 else credit for credit in credits]
    full = max((option.credit for option in old.options), default=0)
    if marked == [key] and credits[key] == full:
        return credits
    demoted = credits[key] if credits[key] <= 0 else wrong
    return [
        FULL_CREDIT if index == key else demoted if credit == full > 0 or credit >= FULL_CREDIT else credit
        for index, credit in enumerate(credits)
    ]
