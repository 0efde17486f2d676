"""The last stage of reading, for every format: drafts become questions, with each key a letter or reported."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from whichone.core.schema import LETTERS, InputError, Passage, Question
from whichone.formats import bank, key_styles
from whichone.formats.drafts import CHOSEN, Collector, QuestionDraft
from whichone.formats.summary import Notice, SkippedQuestion, counted, excerpt


def build(collector: Collector, key_style: str | None) -> list[Passage]:
    """A file's passages. `key_style` is the user's, if they gave one."""
    keys = _Keys(collector, key_style)
    if any(draft.text for draft in collector.drafts()) or not all(passage.text for passage in collector.passages):
        for draft in collector.without_text:
            collector.warn(draft.source, "the question's text is empty")
    passages, claimed = [], {passage.text for passage in collector.passages if passage.drafts}
    for passage in collector.passages:
        if passage.drafts and passage.ended_by:
            collector.summary.warnings.append(passage.ended_by)
        if passage.drafts or passage.kept_if_empty:
            questions = [_question(draft, *keys.of(draft)) for draft in passage.drafts]
            for draft in passage.drafts:
                for notice in draft.notices:
                    collector.warn(draft.source, notice)
            extra = _renamed(passage.extra, bank.PASSAGE_FIELDS)
            passages.append(
                Passage(
                    passage.text,
                    questions,
                    id=passage.id,
                    level=passage.level,
                    extra=extra,
                    original=passage.original,
                    layout=passage.layout,
                )
            )
        elif passage.text.strip() and not (passage.id and passage.text in claimed):
            collector.row = passage.row
            collector.skip(passage.place, f"no question belongs to the text {excerpt(passage.text)}", text=passage.text)
    collector.summary.skipped[:] = map(keys.with_key, collector.summary.skipped)
    return passages


def _renamed(extra: dict[str, Any], ours: tuple[str, ...]) -> dict[str, Any]:
    """Further fields under names that a bank does not use for its own."""
    if extra.keys().isdisjoint(ours):
        return extra
    return {f"original_{name}" if name in ours else name: value for name, value in extra.items()}


def _question(draft: QuestionDraft, key: str | None, unusable_key: str | None) -> Question:
    return Question(
        draft.text,
        draft.options,
        key,
        source=draft.source,
        id=draft.id,
        label=draft.label or draft.number,
        emphasised=draft.emphasised,
        stable_id=draft.stable_id,
        key_as_written=unusable_key,
        extra=_renamed(draft.extra, bank.QUESTION_FIELDS),
        original=draft.original,
        gap=draft.gap,
        notices=tuple(draft.notices),
        layout=draft.layout,
        row=draft.row,
    )


class _Keys:
    """A file's own keys and those of a key file, each read in the one style that was settled for them."""

    def __init__(self, collector: Collector, chosen_style: str | None) -> None:
        self.collector = collector
        drafts = list(collector.drafts())
        for draft in drafts:
            draft.key = None if key_styles.is_blank(draft, draft.key) else draft.key
            draft.listed_key = None if key_styles.is_blank(draft, draft.listed_key) else draft.listed_key
        own = [(draft, draft.key) for draft in drafts if draft.key is not None]
        listed = [(draft, draft.listed_key) for draft in drafts if draft.listed_key is not None]
        self.own_style = chosen_style or collector.key_style
        try:
            self.own_style = self.own_style or key_styles.settle(own, collector)
        except InputError:
            if not all(draft.listed_key for draft, _ in own):  # The style of keys that are all replaced is no matter.
                raise
        fits = chosen_style and any(key_styles.option_named(*entry, chosen_style) is not None for entry in listed)
        self.listed_style = chosen_style if chosen_style and fits else key_styles.settle(listed, collector)
        for style, written in ((self.own_style, own), (self.listed_style, listed)):
            if style and written:
                collector.note("keys", key_styles.describe(style, written))
        if any(draft.marked for draft in drafts):
            collector.note("keys", "marks on the options")
        elif not own and not listed:
            self._point_out_letters(drafts)

    def _point_out_letters(self, drafts: list[QuestionDraft]) -> None:
        """In a file without keys, name a further field that holds nothing but letters."""
        for name in drafts[0].extra if drafts else ():
            if name != CHOSEN and all(
                str(draft.extra.get(name)).strip("().").upper() in LETTERS[: len(draft.options)] for draft in drafts
            ):
                self.collector.warn(
                    self.collector.name, f'if {excerpt(name)} holds the keys, say so with --columns "key={name}"'
                )

    def of(self, draft: QuestionDraft) -> tuple[str | None, str | None]:
        """The key's letter, or else what was written in its place."""
        key, unusable = self._own(draft)
        if draft.listed_key is not None:
            before = key or (unusable and excerpt(unusable))
            index = key_styles.option_named(draft, draft.listed_key, self.listed_style)
            key, unusable = (None, draft.listed_key) if index is None else (LETTERS[index], None)
            if before and before != key:
                name = draft.label or draft.number
                whose = f"the key of question {name}" if name else "the key"
                change = f"{whose} is changed from {before} to {key or excerpt(draft.listed_key)}"
                self.collector.summary.changed_keys.append(Notice(draft.source, change, draft.text))
        if unusable is not None:
            reason = (
                f"the key {excerpt(unusable)} does not name exactly one of the {counted(len(draft.options), 'option')}"
            )
            self.collector.warn(draft.source, f"{reason}; the question is kept without a key", text=unusable)
        return key, unusable

    def with_key(self, notice: Notice) -> Notice:
        """A skipped question's key, which may name one of the options that it lacks."""
        if not isinstance(notice, SkippedQuestion):
            return notice
        if (key := self.collector.skipped_keys.get(notice.label, notice.key)) is None:
            return notice
        padded = QuestionDraft(notice.stem, [*notice.options, *[""] * len(LETTERS)][: len(LETTERS)], notice.place)
        index = key_styles.option_named(padded, key, self.own_style or self.listed_style or "letter")
        return replace(notice, key=key if index is None else LETTERS[index])

    def _own(self, draft: QuestionDraft) -> tuple[str | None, str | None]:
        marks = ", ".join(LETTERS[mark] for mark in draft.marked)
        if draft.key is None:
            return (marks, None) if len(draft.marked) == 1 else (None, marks or draft.unusable_key)
        index = key_styles.option_named(draft, draft.key, self.own_style) if self.own_style else None
        if index is None:
            return None, draft.key
        if draft.marked and list(draft.marked) != [index]:
            return None, f"{draft.key} (but {marks} is marked)"
        return LETTERS[index], None
