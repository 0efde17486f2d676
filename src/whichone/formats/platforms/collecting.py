"""From a file's items to drafts, each of which remembers what the file knew about it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from whichone.core.schema import Original
from whichone.formats import bank
from whichone.formats.drafts import Collector, PassageDraft, QuestionDraft
from whichone.formats.platforms import notes
from whichone.formats.platforms.content import CATEGORIES, Content, Text
from whichone.formats.platforms.items import ItemKind, QuizItem
from whichone.formats.platforms.pairing import QuestionSet, pair

MOODLE, GIFT, QTI = "moodle", "gift", "qti"
_NUMBERED = re.compile(r"(?:q|question)?[\s._#-]*0*([0-9]{1,4})\.?", re.I)


def collect(items: Sequence[QuizItem], collector: Collector, format: str, file: str = "") -> None:
    """`file` is the whole text of a file that can be written back. Every draft refers to this one string."""
    pairing = pair(items, collector, by_name=format != QTI)
    origins = _Origins(format, file)
    kept = [each for each in pairing.sets if each.stems or each.details is not None]
    used = {item for each in kept for item in (*each.descriptions, *each.stems)}
    unused = [feature for item in items if item not in used for feature in _lost_with(item)]
    for item in items:
        _report(item, collector)
    for each in pairing.sets:
        passage = PassageDraft(each.text, each.opener.place)
        if each.stems or each.details is not None:
            passage.original = origins.of_passage(each, unused)
            unused = []
        collector.start(passage if each.details is None else bank.restore_passage(passage, each.details))
        for item, stem in each.stems.items():
            draft = question_draft(item, stem, pairing.question_details.get(item))
            draft.emphasised = tuple(part for part in item.content.text.emphasised() if part in stem)
            draft.original = origins.of_question(item, is_ours=each.details is not None)
            collector.add(draft)


def question_draft(item: QuizItem, stem: str, details: notes.Details | None) -> QuestionDraft:
    options = [option.text.plain for option in item.content.options]
    draft = QuestionDraft(stem, options, item.place, marked=item.content.marked, id=item.id)
    if details is not None:
        bank.restore_question(draft, details)
        draft.unusable_key = None if draft.marked else draft.unusable_key
    draft.label = item.content.name or None
    if numbered := _NUMBERED.fullmatch(item.content.name):
        draft.number = numbered[1]
    return draft


def _report(item: QuizItem, collector: Collector) -> None:
    if item.skipped_because:
        collector.skip(item.place, item.skipped_because, text=item.text)
    elif any(text.has_media for text in item.content.texts()):
        collector.warn(item.place, "a picture or recording is not read")


def _lost_with(item: QuizItem) -> list[str]:
    """What another format lacks because this item is not in the bank."""
    if item.kind is ItemKind.DESCRIPTION and item.content.text.source:
        return ["instructions and descriptions that are no passage"]
    return item.features if item.kind in (ItemKind.OTHER, ItemKind.CATEGORY) else []


class _Origins:
    """Makes `Original`s, whose data users may have stored.

    In it, `at` has the offset in `file` of a character of each item, and `beyond` the features that `content` lacks.
    """

    def __init__(self, format: str, file: str) -> None:
        self.format = format
        self.file = file

    def _original(self, items: list[QuizItem], content: Content, beyond: list[str], held: Iterable[str]) -> Original:
        data = {"version": 1, "content": content.to_json(), "beyond": beyond}
        if self.file:
            data |= {"file": self.file, "at": [item.offset + len(item.source.rstrip()) - 1 for item in items]}
        return Original(self.format, data, (*dict.fromkeys(held), *beyond))

    def of_question(self, item: QuizItem, *, is_ours: bool) -> Original:
        content = item.content
        held = list(content.features())
        if content.category and not is_ours:
            held.append(CATEGORIES)
        return self._original([item], content, item.features, held)

    def of_passage(self, passage: QuestionSet, unused: list[str]) -> Original:
        """`unused` is what the file holds outside the bank. It is listed with the first passage."""
        parts = passage.descriptions
        if parts:
            html = "<p></p>".join(part.content.text.html for part in parts)
            content = replace(parts[0].content, text=Text(html, plain=passage.text))
        else:
            content = Content(passage.opener.content.text if passage.text else Text())
        beyond = [feature for part in parts for feature in part.features]
        return self._original(parts, content, beyond + unused, content.features() if parts else ())
