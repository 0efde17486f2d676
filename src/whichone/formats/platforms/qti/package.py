"""QTI: a single XML file, or a package of them in the order that its test or manifest gives."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from urllib.parse import unquote
from xml.etree.ElementTree import Element

from whichone.core.schema import InputError
from whichone.formats import containers, prose
from whichone.formats.common import markup, xml_tree
from whichone.formats.drafts import Collector
from whichone.formats.platforms.collecting import QTI, collect
from whichone.formats.platforms.content import Content, Text
from whichone.formats.platforms.items import ItemKind, QuizItem, broken
from whichone.formats.platforms.qti import version2
from whichone.formats.platforms.qti.quizzes import Quizzes, introduction
from whichone.formats.source import Source
from whichone.formats.summary import excerpt

_ROOTS = ("questestinterop", "assessmentitem", "assessmenttest")
_TEXT_SUFFIXES = (".html", ".htm", ".xhtml", ".xml", ".txt")
_INCLUSION = re.compile(r"<\w+:include\s")
_DEEPEST_INCLUSION = 2


def _kind(source: Source) -> str:
    return (xml_tree.root_name(source) or "").removeprefix("qti-").replace("-", "")


def is_package(source: Source) -> bool:
    return any(posixpath.basename(name) == "imsmanifest.xml" for name in containers.zip_names(source))


def matches(source: Source) -> bool:
    return _kind(source) in _ROOTS


def _resolve(base: str, reference: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(base), unquote(reference)))


class _Package:
    def __init__(self, collector: Collector, open_file: Callable[[str], Source | None]) -> None:
        self.collector = collector
        self.open_file = open_file
        self.items: list[QuizItem] = []
        self.trees: dict[str, xml_tree.Tree | None] = {}  # None for a file that is broken.
        self.done: set[str] = set()
        self.has_passage = False  # Whether a description reaches the next item of version 2.

    def read(self, sources: dict[str, Source]) -> None:
        """Tests and quizzes come first, since they give the order of the items that they refer to."""
        self.trees = {name: self._parse(source, len(sources) > 1) for name, source in sources.items()}
        trees = {name: tree for name, tree in self.trees.items() if tree}
        quizzes = Quizzes([tree for tree in trees.values() if tree.root.tag == "questestinterop"], self.collector)
        for name, tree in sorted(trees.items(), key=lambda entry: _rank(entry[1].root)):
            if version2.name_of(tree.root) == "assessmentitem":
                self._item(name, tree)
                continue
            self._add([QuizItem(ItemKind.BOUNDARY, tree.name)])
            if version2.name_of(tree.root) == "assessmenttest":
                self._test(name, tree, tree.root)
            else:
                self._add(self._canvas_description(name, tree) + quizzes.read(tree))
            self._add([QuizItem(ItemKind.BOUNDARY, tree.name)])
        collect(self.items, self.collector, QTI)

    def _parse(self, source: Source, may_skip: bool = True) -> xml_tree.Tree | None:
        try:
            return xml_tree.parse(source)
        except InputError as error:
            if not may_skip:
                raise
            self.collector.skip(error.place or source.name, error.cause)
            return None

    def _add(self, items: Iterable[QuizItem]) -> None:
        for item in items:
            self.items.append(item)
            if item.kind is ItemKind.BOUNDARY or (
                item.kind is ItemKind.DESCRIPTION and not prose.is_instruction(item.text)
            ):
                self.has_passage = bool(item.text)

    def _canvas_description(self, name: str, tree: xml_tree.Tree) -> list[QuizItem]:
        """Canvas keeps a quiz's text beside it, or in a course's export in a folder named after it."""
        quiz = tree.root.find("assessment")
        if quiz is None:
            return []
        paths = ("assessment_meta.xml", f"../{quiz.get('ident')}/assessment_meta.xml")
        source = next(filter(None, (self.open_file(_resolve(name, path)) for path in paths)), None)
        if not source or not (about := self._parse(source)):
            return []
        text = Text.parse(about.root.findtext("description", ""))
        if prose.is_long(text.plain):
            return introduction(text, about.name, self.collector)
        if text.plain:
            self.collector.leave_out(about.name, text.plain)
        return []

    def _fetch(self, base: str, place: str, depth: int, element: Element) -> str | None:
        """The HTML of the file that an element includes. A text that cannot be had is warned of."""
        reference = element.get("data") or element.get("href") or ""
        is_text = reference.lower().endswith(_TEXT_SUFFIXES) or element.get("type", "").startswith("text/")
        if version2.name_of(element) == "object" and not is_text:
            return None
        name = _resolve(base, reference)
        source = self.open_file(name) if depth < _DEEPEST_INCLUSION else None
        if source is None:
            self.collector.warn(place, f"its passage is in another file, {excerpt(reference)}, which was not found")
            return None
        if element.get("parse") == "text" or (name.lower().endswith(".txt") and not markup.has_html(source.text)):
            return markup.from_text(source.text.strip())
        if _kind(source) != "assessmentstimulus" and not _INCLUSION.search(source.text):
            return source.text
        tree = self._parse(source)
        return version2.html_of(tree.root, partial(self._fetch, name, place, depth + 1)) if tree else None

    def _item(self, name: str, tree: xml_tree.Tree) -> None:
        if name not in self.done:
            self.done.add(name)
            place = tree.place(tree.root)
            fetch = partial(self._fetch, name, place, 0)
            self._add(version2.read_item(tree.root, place, self.collector, fetch, has_passage=self.has_passage))

    def _test(self, name: str, tree: xml_tree.Tree, parent: Element) -> None:
        for child in parent:
            kind, place = version2.name_of(child), tree.place(child)
            if kind == "rubricblock" and "candidate" in child.get("view", "candidate"):
                html = version2.html_of(child, partial(self._fetch, name, place, 0))
                self._add(introduction(Text.parse(html), place, self.collector))
            elif kind == "assessmentitemref":
                target = _resolve(name, child.get("href", ""))
                if not (source := self.open_file(target)):
                    self._add([broken(f"the item {target} is not in the package", place, Content())])
                elif item := self.trees[target] if target in self.trees else self._parse(source):
                    self._item(target, item)
            elif kind != "testfeedback":
                self._test(name, tree, child)
                has_text = any(version2.name_of(each) == "rubricblock" for each in child)
                if kind == "assessmentsection" and has_text and version2.named(child, "assessmentitemref"):
                    self._add([QuizItem(ItemKind.BOUNDARY, place)])


def _rank(root: Element) -> int:
    return 0 if version2.name_of(root) == "assessmenttest" else 2 if root.find("objectbank") is not None else 1


def is_unzipped_package(names: Sequence[str]) -> bool:
    return any(name.rpartition("/")[2] == "imsmanifest.xml" and name.count("/") < 2 for name in names)


def read_package(names: list[str], open_file: Callable[[str], Source | None], collector: Collector) -> None:
    """Read the files of a package, zipped or not."""
    manifest = next((name for name in names if posixpath.basename(name) == "imsmanifest.xml"), "")
    listed: list[str] = []
    if source := open_file(manifest):
        for element in xml_tree.parse(source).root.iter():
            references = (value for key, value in element.attrib.items() if key == "href" or key.endswith("}file"))
            listed += (_resolve(manifest, reference) for reference in references)
    sources = {}
    for name in dict.fromkeys([*listed, *sorted(names, key=containers.natural_order)]):
        source = open_file(name) if name.lower().endswith((".xml", ".dat", ".qti")) else None
        if source and source.data.lstrip(b"\xef\xbb\xbf\xff\xfe \r\n\t").startswith(b"<") and matches(source):
            sources[name] = source
    # A Canvas course holds each quiz twice; the copy in its own dialect is the complete one.
    twice = {posixpath.basename(name).removesuffix(".xml.qti") for name in sources if name.endswith(".xml.qti")}
    once = {name: each for name, each in sources.items() if posixpath.basename(posixpath.dirname(name)) not in twice}
    _Package(collector, open_file).read(once)


def read(source: Source, collector: Collector) -> None:
    if not source.data.startswith(b"PK"):
        _Package(collector, source.beside).read({source.path.name: source})
        return
    archive = containers.open_zip(source.name, source.data)
    names = set(archive.namelist())

    def open_file(name: str) -> Source | None:
        return (
            Source(f"{source.name}:{name}", containers.zip_member(source.name, archive, name))
            if name in names
            else None
        )

    read_package(archive.namelist(), open_file, collector)
