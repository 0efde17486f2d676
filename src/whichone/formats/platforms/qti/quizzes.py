"""The quizzes and item banks of QTI 1.2: the order of their items, and the links between them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from xml.etree.ElementTree import Element

from whichone.formats import prose
from whichone.formats.common import xml_tree
from whichone.formats.drafts import Collector
from whichone.formats.platforms import items
from whichone.formats.platforms.content import Content, Text
from whichone.formats.platforms.items import ItemKind, QuizItem
from whichone.formats.platforms.qti import version1

_PARENT = "parent_stimulus_item_ident"
_CONTAINERS = ("assessment", "objectbank", "section", "selection_ordering", "selection")
_FOR_STUDENTS = ("all", "candidate")
_ABOUT_THE_QUIZ = re.compile(
    r"\b(?:this (?:quiz|test|exam|assessment)|(?:your|the) (?:quiz|score|grade|answers|attempts?)|good luck|welcome to"
    r"|time limit|you (?:have|get) \w+ (?:minutes|attempts?)|multiple[- ]choice)\b",
    re.I,
)
_FEWEST_WORDS = 4


def introduction(text: Text, place: str, collector: Collector) -> list[QuizItem]:
    """The text above a quiz or a section. It is a passage unless it speaks of the quiz itself."""
    words = prose.word_count(text.plain)
    mentions = len(_ABOUT_THE_QUIZ.findall(text.plain))
    if words >= _FEWEST_WORDS and words > mentions * 2 * prose.PASSAGE_WORDS:
        return [QuizItem(ItemKind.DESCRIPTION, place, Content(text))]
    if text.plain:
        collector.leave_out(place, text.plain)
    if text.has_media:
        collector.warn(place, "a picture or recording is not read")
    return []


class Quizzes:
    """Reads the trees of one package. An item that a quiz draws from a bank is read once, where the quiz has it."""

    def __init__(self, trees: Sequence[xml_tree.Tree], collector: Collector) -> None:
        self.collector = collector
        self.items_by_id: dict[str, tuple[xml_tree.Tree, Element]] = {}
        self.banks: dict[str, tuple[xml_tree.Tree, Element]] = {}
        for tree in trees:
            self.banks |= {bank.get("ident", ""): (tree, bank) for bank in tree.root.iter("objectbank")}
            self.items_by_id |= {version1.identifier(item) or "": (tree, item) for item in tree.root.iter("item")}
        self.read_items: dict[Element, QuizItem] = {}
        self.placed: set[Element] = set()
        self.parents: dict[QuizItem, str] = {}

    def read(self, tree: xml_tree.Tree) -> list[QuizItem]:
        read = list(self._children(tree, tree.root, ""))
        self._link(read)
        return read

    def _children(self, tree: xml_tree.Tree, parent: Element, stimulus: str) -> Iterator[QuizItem]:
        for child in parent:
            place, link = tree.place(child), child.get(_PARENT) or stimulus
            if child.tag == xml_tree.COMMENT:
                yield QuizItem(ItemKind.FILLER, place, comments=[child.text or ""])
            elif child.tag == "item":
                yield from self._place(tree, child, link)
            elif child.tag in ("presentation_material", "rubric") and child.get("view", "all").lower() in _FOR_STUDENTS:
                yield from introduction(version1.text_of(child), place, self.collector)
            elif child.tag == "assess_procextension":  # Among Brightspace's settings.
                shown = Element(child.tag)
                shown.extend(child.findall("intro_message"))
                yield from introduction(version1.text_of(shown), place, self.collector)
            elif child.tag in ("itemref", "bankentry_item"):
                target = self.items_by_id.get(child.get("item_ref") or child.get("linkrefid") or "?")
                yield from self._place(*target, link) if target else [_missing("a question", place)]
            elif child.tag == "sourcebank_ref":
                bank = self.banks.get((child.text or "").strip())
                yield from self._container(*bank, link) if bank else [_missing("questions", place)]
            elif child.tag in _CONTAINERS:
                yield from self._container(tree, child, link)

    def _container(self, tree: xml_tree.Tree, element: Element, stimulus: str) -> Iterator[QuizItem]:
        """A section's own text reaches no further than the section."""
        if element in self.placed:
            return
        self.placed.add(element)
        read = list(self._children(tree, element, stimulus))
        has_text = element.find("presentation_material") is not None or element.find("rubric") is not None
        first = next((item for item in read if item.kind is not ItemKind.FILLER), None)
        yield from read
        is_asked = any(item.kind in (ItemKind.CHOICE, ItemKind.OTHER) for item in read)
        if element.tag == "section" and has_text and first and first.kind is ItemKind.DESCRIPTION and is_asked:
            yield QuizItem(ItemKind.BOUNDARY, tree.place(element))

    def _item(self, tree: xml_tree.Tree, element: Element) -> QuizItem:
        if element not in self.read_items:
            self.read_items[element] = version1.read_item(element, tree.place(element), self.collector)
        return self.read_items[element]

    def _place(self, tree: xml_tree.Tree, element: Element, stimulus: str) -> Iterator[QuizItem]:
        if element not in self.placed:
            self.placed.add(element)
            item = self._item(tree, element)
            if parent := stimulus or version1.metadata(element).get(_PARENT):
                self.parents[item] = parent
            yield item

    def _link(self, read: list[QuizItem]) -> None:
        """Where Canvas links questions to a stimulus, that text is theirs alone, wherever it stands."""
        own = {item.id: item for item in read if item.kind is ItemKind.DESCRIPTION}
        for item in read:
            if (parent := self.parents.get(item)) is None:
                continue
            elsewhere = self.items_by_id.get(parent)
            stimulus = own.get(parent) or (self._item(*elsewhere) if elsewhere else None)
            item.takes_passage = False
            if stimulus and stimulus.kind is ItemKind.DESCRIPTION:
                item.stimulus, stimulus.is_stimulus = stimulus, True
            elif item.kind is ItemKind.CHOICE:
                self.collector.warn(item.place, f"its passage, the stimulus {parent}, is not in the export")


def _missing(what: str, place: str) -> QuizItem:
    return items.broken(f"it draws {what} from a bank that must be exported too", place, Content())
