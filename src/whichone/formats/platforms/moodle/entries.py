"""The text of each passage and question that is written: its own source, edited, or a new item."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from whichone.core.schema import Passage, Question
from whichone.core.shuffling import may_shuffle
from whichone.formats import bank as own_format
from whichone.formats import prose
from whichone.formats.drafts import Collector
from whichone.formats.omissions import Omissions, place_of
from whichone.formats.platforms import exporting, notes, revising
from whichone.formats.platforms.content import SHUFFLING
from whichone.formats.platforms.exporting import Exporter
from whichone.formats.platforms.items import QuizItem
from whichone.formats.platforms.moodle.document import Dialect, Document
from whichone.formats.platforms.pairing import Pairing, QuestionSet, pair

_CATEGORY_WORDS = 5
_OUR_NAME = re.compile("Passage [0-9]+")


@dataclass
class ReadFile:
    document: Document
    pairing: Pairing

    @classmethod
    def of(cls, text: str, dialect: Dialect) -> ReadFile:
        document = dialect.parse(text, "")
        return cls(document, pair(document.items, Collector(""), by_name=True))


@dataclass(eq=False)
class Entry:
    """`item` is where it stood in the file, if it is to stand there again. `note` is for a file that needs ours."""

    text: str
    category: str
    item: QuizItem | None = None
    note: str = ""
    is_new: bool = False


@dataclass
class PassageEntries:
    """`openers` holds the descriptions, or else one entry with nothing but a note."""

    openers: list[Entry]
    questions: list[Entry] = field(default_factory=list)


class Entries:
    """`files` holds the files of this dialect that the bank was read from, by their text."""

    def __init__(self, bank: Sequence[Passage], dialect: Dialect, omissions: Omissions) -> None:
        self.dialect = dialect
        self.omissions = omissions
        self.exporter = Exporter(bank, dialect.holds, omissions)
        originals = (owner.original for passage in bank for owner in _with_questions(passage))
        texts = dict.fromkeys(each.data["file"] for each in originals if each and each.format == dialect.name)
        self.files = {text: ReadFile.of(text, dialect) for text in texts}
        sets = [each for file in self.files.values() for each in file.pairing.sets]
        self.set_of = {item: each for each in sets for item in (*each.descriptions, *each.stems)}
        self.names = {item.content.name for item in self.set_of}
        # No item can be taken back out of a category, so a file that has items in none gets no new one.
        self.adds_categories = all(item.content.category for item in self.set_of)
        self.category_uses = Counter(map(_category_as_read, bank))
        self.placed: set[QuizItem] = set()
        self.unscored: list[Question] = []  # Those in which no option earns anything.
        self.at_risk: list[Question] = []  # Those that Moodle will shuffle, and should not.
        self.always_shuffles = SHUFFLING not in dialect.holds
        self.passages = [self._passage(passage, number) for number, passage in enumerate(bank, 1)]

    def _items(self, owner: Passage | Question) -> list[QuizItem]:
        if owner.original is None or owner.original.format != self.dialect.name:
            return []
        document = self.files[owner.original.data["file"]].document
        return [document.item_at(offset) for offset in owner.original.data["at"]]

    def _passage(self, passage: Passage, number: int) -> PassageEntries:
        questions = [next(iter(self._items(question)), None) for question in passage.questions]
        sets = [self.set_of[item] for item in (*self._items(passage), *filter(None, questions))]
        home = next((each for each in sets if each.text == passage.text), sets[0] if sets else None)
        home = sets[0] if self._items(passage) else home
        category = home.opener.content.category if home else self._new_category(passage, number)
        texts = self._texts_with_passage(passage, questions) if home and home.text and not home.descriptions else None
        details = own_format.passage_details(passage)
        if passage.text and texts is None:
            entries = PassageEntries(list(self._descriptions(passage, number, home, category)))
        else:
            note = notes.spell(notes.PASSAGE_IN_STEMS if texts else notes.EMPTY_PASSAGE, details)
            entries = PassageEntries([Entry("", category, note=note)])
        names = self._names(passage, number, home)
        for index, (question, item) in enumerate(zip(passage.questions, questions, strict=True)):
            text = texts[index] if texts else question.text
            if item is None:
                content = self.exporter.question(question, passage, text, names[index])
                entry, id = Entry(self.dialect.question(content), category, is_new=True), content.id_number or None
                self.unscored += [] if content.marked else [question]
                self.at_risk += [question] if self.always_shuffles and not may_shuffle(question, passage.text) else []
            else:
                entry, id = self._kept_question(question, passage, item, text), item.id
                entry.category = entry.category if self.set_of[item] is home else category or entry.category
            if (known := own_format.question_details(question)) != ({"id": id} if id else {}):
                entry.note = notes.spell(notes.QUESTION, known)
            entries.questions.append(entry)
        return entries

    def _texts_with_passage(self, passage: Passage, items: list[QuizItem | None]) -> list[str] | None:
        """Each question's text with the passage in it, as its file had it; None if they would not come apart again."""
        texts = []
        for question, item in zip(passage.questions, items, strict=True):
            before, gap = "", "\n\n"
            if item and (old := self.set_of[item]).text and not old.descriptions:
                before, _, gap = item.text.removesuffix(old.stems[item]).rpartition(old.text)
            texts.append(before + passage.text + gap + question.text)
            if not passage.text or prose.split_at_last_line(texts[-1]) != (passage.text, question.text):
                return None
        return texts or None

    def _descriptions(self, passage: Passage, number: int, home: QuestionSet | None, category: str) -> Iterator[Entry]:
        note = notes.spell(notes.PASSAGE, own_format.passage_details(passage))
        if not home or not home.descriptions:
            content = self.exporter.passage(passage, self.exporter.passage_name(number), lists_losses=home is None)
            yield Entry(self.dialect.description(content), category, note=note, is_new=True)
            return
        shares = _shares([item.text for item in home.descriptions], passage.text)
        for item, share in zip(home.descriptions, shares, strict=False):
            entry = self._kept(passage, item, revising.revised_text(item.content, share))
            entry.note, note = note, notes.spell(notes.MORE_PASSAGE, {})
            yield entry

    def _kept_question(self, question: Question, passage: Passage, item: QuizItem, text: str) -> Entry:
        revision = revising.revised_question(item.content, question, text)
        if revision.outdates_feedback():
            exporting.warn_of_outdated_feedback(question, self.omissions)
        self.unscored += [] if revision.new.marked else [question]
        if (self.always_shuffles or revision.old.shuffles) and not may_shuffle(question, passage.text):
            if self.always_shuffles or revision.new.texts() == revision.old.texts():
                self.at_risk.append(question)  # A question that was not reworded keeps its author's setting.
            else:
                revision = replace(revision, new=replace(revision.new, shuffles=False))
        return self._kept(question, item, revision)

    def _kept(self, owner: Passage | Question, item: QuizItem, revision: revising.Revision) -> Entry:
        for feature in dict.fromkeys(revision.lost_features()):
            self.omissions.add(f"{feature} in edited text", place_of(owner))
        text = item.source if revision.new == revision.old else self.dialect.revise(item.source, revision)
        is_copy = item in self.placed
        self.placed.add(item)
        return Entry(text, item.content.category, None if is_copy else item)

    def _names(self, passage: Passage, number: int, home: QuestionSet | None) -> list[str]:
        """Names for new questions. In a teacher's own bank, they are named after their passage."""
        names = self.exporter.question_names(passage, number)
        if not home or not home.descriptions or not (title := home.opener.content.name):
            return names
        start = title.replace("Passage", "Question") + "." if _OUR_NAME.fullmatch(title) else f"{title} question "
        count = len(home.stems)
        for index, question in enumerate(passage.questions):
            if not question.label and not self._items(question):
                count += 1
                while f"{start}{count}" in self.names:
                    count += 1
                names[index] = f"{start}{count}"
        return names

    def _new_category(self, passage: Passage, number: int) -> str:
        """One category a passage, since Moodle keeps no order within one. Its first words keep two banks apart."""
        own = _category_as_read(passage)
        if not self.adds_categories or (own and self.category_uses[own] == 1):
            return own if self.adds_categories else ""
        name = self.exporter.passage_name(number)
        words = re.findall(r"\w{1,20}", passage.text[:200])[:_CATEGORY_WORDS]
        name = " ".join([name, *words]) if passage.text else name.replace("Passage", "Set")
        return f"{own}/{name}" if own else name


def _with_questions(passage: Passage) -> list[Passage | Question]:
    return [*passage.questions, passage]


def _category_as_read(passage: Passage) -> str:
    contents = (exporting.content_of(owner) for owner in _with_questions(passage))
    return next((content.category for content in contents if content), "")


def _shares(old: list[str], new: str) -> list[str]:
    """Part a passage among its descriptions. Paragraphs are added to, or taken from, the first that has changed."""
    paragraphs = new.split("\n\n")
    surplus = len(paragraphs) - sum(text.count("\n\n") + 1 for text in old)
    shares = []
    for index, text in enumerate(old):
        size = text.count("\n\n") + 1
        if paragraphs[:size] != text.split("\n\n") or index == len(old) - 1:
            size, surplus = size + surplus, 0
        shares.append("\n\n".join(paragraphs[: max(size, 0)]))
        paragraphs = paragraphs[max(size, 0) :]
    return shares if all(shares) and "\n\n".join(shares) == new else [new]
