"""The content to write for a passage or question that does not come from the format being written."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from whichone.core import remarks, styles
from whichone.core.references import bare_labels
from whichone.core.schema import Passage, Question
from whichone.core.shuffling import may_shuffle
from whichone.formats.common import markup
from whichone.formats.omissions import Omissions, place_of
from whichone.formats.platforms import revising
from whichone.formats.platforms.collecting import GIFT, MOODLE, QTI
from whichone.formats.platforms.content import CONTROL_CHARACTER, FULL_CREDIT, SHUFFLING, Content, Option, Text, number
from whichone.formats.summary import counted, some

PLATFORM_FORMATS = frozenset({MOODLE, GIFT, QTI})
_LONGEST_ID = 100  # Moodle's limit.
_WORTH_ZERO = "Moodle imports such a question with every option worth zero"
_USE_XML = 'turn off "Shuffle within questions" in the quiz, or export Moodle XML, which keeps these in order'
_LIKE_A_WEB_PAGE = re.compile(r"<(?:table|a\s+href|html|head|title|script|style|!doctype)", re.I)  # To libmagic.
_PICTURE = re.compile(r"<img\b[^<>]*>", re.I)


def one_line(text: str) -> str:
    """A name or a tag, without what no file can hold."""
    return " ".join("".join(character if character.isprintable() else " " for character in text).split())


def warn_of_missing_keys(questions: Iterable[Question], omissions: Omissions, outcome: str = _WORTH_ZERO) -> None:
    if keyless := [place_of(each) for each in questions if each.key is None]:
        omissions.warn(f"{counted(len(keyless), 'question')} without a key ({some(keyless, 2, '; ')}): {outcome}")


def warn_of_outdated_feedback(question: Question, omissions: Omissions) -> None:
    omissions.warn(f"{place_of(question)}: the key has changed, so check that its feedback still fits")


def warn_of_shuffling(questions: Sequence[Question], omissions: Omissions, remedy: str = _USE_XML) -> None:
    """Name the questions that Moodle will shuffle, although their meaning may depend on the options' order."""
    if questions:
        names = some([f"question {each.label}" if each.label else place_of(each) for each in questions], 20, "; ")
        omissions.warn(f"Moodle shuffles options, which may change what is right in {names}: {remedy}")


def warn_of_suffix(text: str, omissions: Omissions) -> None:
    """Moodle takes GIFT and Aiken only as plain text. Under a suffix that it does not know, it guesses the type."""
    if omissions.name.lower().endswith((".gift", ".aiken")) and _LIKE_A_WEB_PAGE.search(text):
        omissions.warn("Moodle may take the file for a web page and refuse it: add .txt to its name")


class Exporter:
    """`holds` names the features that the format being written has a place for. Others are listed as left out."""

    def __init__(self, bank: Sequence[Passage], holds: Collection[str], omissions: Omissions) -> None:
        self.holds = holds
        self.omissions = omissions
        self.passage_digits = len(str(len(bank)))

    def passage_name(self, passage_number: int) -> str:
        return f"Passage {passage_number:0{self.passage_digits}}"

    def question_names(self, passage: Passage, passage_number: int) -> list[str]:
        """The questions' own names, or names that pair them with their passage and sort as they stand."""
        labels = [one_line(question.label or "") for question in passage.questions]
        numbers = [label if re.fullmatch("[0-9]+", label) else str(index) for index, label in enumerate(labels, 1)]
        digits = max(map(len, numbers), default=0)
        return [
            label if label and label != own else f"Question {passage_number:0{self.passage_digits}}.{own.zfill(digits)}"
            for label, own in zip(labels, numbers, strict=True)
        ]

    def passage(self, passage: Passage, name: str, *, lists_losses: bool = True) -> Content:
        old = content_of(passage)
        spans = passage.layout.spans_in(passage.text)
        content = revising.revised_text(old, passage.text).new if old else Content(Text.showing(passage.text, spans))
        content = _portable(replace(content, name=one_line(content.name) or name))
        if lists_losses:
            self._list_losses(passage, content)
        return content

    def question(self, question: Question, passage: Passage, text: str, name: str) -> Content:
        """`text` is the question's whole text in the platform, which may hold its passage too."""
        if old := content_of(question):
            revision = revising.revised_question(old, question, text)
            content = revision.new
            if revision.outdates_feedback():
                warn_of_outdated_feedback(question, self.omissions)
        else:
            content = _from_the_bank(question, text)
            if any(feedback.plain.startswith(remarks.EARLIER_KEY) for feedback in content.feedbacks()):
                warn_of_outdated_feedback(question, self.omissions)
        options = [
            replace(option, credit=_credit(option, index, question)) for index, option in enumerate(content.options)
        ]
        shuffles = _is_shuffling_wanted(question, content) and may_shuffle(question, passage.text)
        content = _portable(replace(content, options=options, name=name, shuffles=shuffles))
        self._list_losses(question, content)
        return content

    def _list_losses(self, owner: Passage | Question, content: Content) -> None:
        """Compare what the source file had with what is written."""
        original = owner.original
        if original is None or (old := content_of(owner)) is None:
            return
        had, has = set(old.features()), set(content.features())
        for feature in original.features:
            if feature == SHUFFLING and (content.shuffles or SHUFFLING not in self.holds):
                continue  # A format that has no such setting is always shuffled.
            if feature in original.data["beyond"] or feature not in self.holds or feature in had - has:
                self.omissions.add(feature, place_of(owner))


def content_of(owner: Passage | Question) -> Content | None:
    """What the platform that it was read from knew about it."""
    original = owner.original
    return Content.from_json(original.data["content"]) if original and original.format in PLATFORM_FORMATS else None


def _is_shuffling_wanted(question: Question, content: Content) -> bool:
    """It is not where the question's own platform had it off, nor where feedback says "B is right"."""
    original = question.original
    was_off = original and original.format in (MOODLE, QTI) and SHUFFLING not in original.features
    return not was_off and not any(bare_labels(text.plain, len(question.options)) for text in content.feedbacks())


def _from_the_bank(question: Question, text: str) -> Content:
    """With the feedback and marks that other formats keep among a question's further fields."""
    listed = question.extra.get("option_feedback")
    feedbacks = listed if isinstance(listed, list) and len(listed) == len(question.options) else None
    options = [
        Option(Text.showing(option, spans), feedback=_feedback(feedbacks[index] if feedbacks else None))
        for index, (option, spans) in enumerate(zip(question.options, styles.option_spans(question), strict=True))
    ]
    at = len(text) - len(question.text)  # The stem ends the text.
    spans = [replace(span, start=span.start + at, end=span.end + at) for span in styles.stem_spans(question)]
    id = question.id or ""
    return Content(
        Text.showing(text, spans),
        options,
        feedback=_feedback(question.extra.get("feedback") or question.extra.get("explanation")),
        id_number=id if id == one_line(id) and len(id) <= _LONGEST_ID and not id.endswith("\\") else "",
        marks=number(question.extra.get("points"), 1.0),
    )


def _feedback(value: object) -> Text:
    return Text.showing(value) if value and isinstance(value, str) else Text()


def _credit(option: Option, index: int, question: Question) -> float:
    """The key earns everything. Without a key, no option earns anything."""
    if index == question.key_index:
        return FULL_CREDIT
    return min(option.credit, 0) if question.key is None else option.credit


def _portable(content: Content) -> Content:
    """The content with every text as HTML."""
    options = [
        Option(_as_html(option.text), option.credit, _as_html(option.feedback) if option.feedback.plain else Text())
        for option in content.options
    ]
    feedback = _as_html(content.feedback) if content.feedback.plain else Text()
    return replace(content, text=_as_html(content.text), options=options, feedback=feedback)


def _as_html(text: Text) -> Text:
    """Pictures are taken out, since their files stay behind. Markup that cannot be carried over leaves the words."""
    html, pictures = _PICTURE.subn("", text.html)
    has_lost_words = pictures and markup.to_text(html) != text.plain
    if not text.plain or has_lost_words or markup.has_media(html) or CONTROL_CHARACTER.search(html):
        return Text.showing(text.plain)
    return Text(html, plain=text.plain)
