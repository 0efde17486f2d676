"""Writing a QTI 1.2 package, laid out as Canvas exports a quiz."""

from __future__ import annotations

import hashlib
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import BinaryIO
from xml.etree import ElementTree
from xml.etree.ElementTree import Comment, Element

from whichone.core.schema import Passage
from whichone.formats import bank as own_format
from whichone.formats.omissions import Omissions
from whichone.formats.platforms import content, notes
from whichone.formats.platforms.content import FULL_CREDIT, Content, Text
from whichone.formats.platforms.exporting import Exporter, one_line, warn_of_missing_keys

_HOLDS = {content.FEEDBACK, content.FORMATTING, content.LINKS, content.MARKS, content.SHUFFLING}
_QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_PACKAGE = "http://www.imsglobal.org/xsd/imsccv1p1/imscp_v1p1"
_CANVAS = "http://canvas.instructure.com/xsd/cccv1p0"
_CANVAS_RESOURCE = "associatedcontent/imscc_xmlv1p1/learning-application-resource"
_RESPONSE = "response1"


def _element(tag: str, /, *children: Element | str, **attributes: str) -> Element:
    element = Element(tag, attributes)
    element.text = "".join(child for child in children if isinstance(child, str)) or None
    element.extend(child for child in children if not isinstance(child, str))
    return element


def _material(text: Text) -> Element:
    return _element("material", _element("mattext", text.source, texttype="text/html"))


def _metadata(**fields: str) -> Element:
    entries = (
        _element("qtimetadatafield", _element("fieldlabel", label), _element("fieldentry", entry))
        for label, entry in fields.items()
        if entry
    )
    return _element("itemmetadata", _element("qtimetadata", *entries))


def _note(kind: str, details: notes.Details) -> Element:
    return Comment(f" {notes.spell(kind, details)} ")  # type: ignore[return-value]


def _stimulus(ident: str, passage: Content) -> Element:
    metadata = _metadata(question_type="text_only_question", points_possible="0")
    shown = _element("presentation", _material(passage.text))
    return _element("item", metadata, shown, ident=ident, title=passage.name)


def _condition(option: str | None, consequence: Element, *, goes_on: bool) -> Element:
    """What follows when an option is chosen; with None, whichever is."""
    test = _element("other") if option is None else _element("varequal", option, respident=_RESPONSE)
    condition = _element("respcondition", _element("conditionvar", test), consequence)
    condition.set("continue", "Yes" if goes_on else "No")
    return condition


def _question(ident: str, question: Content, stimulus: str) -> Element:
    options = {str(number): option for number, option in enumerate(question.options, 1001)}
    metadata = _metadata(
        question_type="multiple_choice_question",
        points_possible=f"{question.marks:.10g}",
        original_answer_ids=",".join(options),
        parent_stimulus_item_ident=stimulus,
    )
    labels = (_element("response_label", _material(option.text), ident=name) for name, option in options.items())
    choice = _element("render_choice", *labels, shuffle="Yes" if question.shuffles else "No")
    response = _element("response_lid", choice, ident=_RESPONSE, rcardinality="Single")
    score = _element("decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")
    processing = _element("resprocessing", _element("outcomes", score))
    shown = _element("presentation", _material(question.text), response)
    item = _element("item", metadata, shown, processing, ident=ident, title=question.name)
    for name, text in [(None, question.feedback), *((name, option.feedback) for name, option in options.items())]:
        if text.source:
            link = f"{name or 'general'}_fb"
            display = _element("displayfeedback", feedbacktype="Response", linkrefid=link)
            processing.append(_condition(name, display, goes_on=True))
            item.append(_element("itemfeedback", _element("flow_mat", _material(text)), ident=link))
    # New Quizzes fails on a score that tests no option. Without a key, Canvas itself tests for an empty one.
    key = next((name for name, option in options.items() if option.credit == FULL_CREDIT), "")
    scored = _element("setvar", "100", action="Set", varname="SCORE")
    processing.append(_condition(key, scored, goes_on=False))
    return item


def _items(bank: Sequence[Passage], quiz: str, omissions: Omissions) -> Iterator[Element]:
    exporter = Exporter(bank, _HOLDS, omissions)
    for number, passage in enumerate(bank, 1):
        stimulus = f"{quiz}_{number}" if passage.text else ""
        yield _note(notes.PASSAGE if stimulus else notes.EMPTY_PASSAGE, own_format.passage_details(passage))
        description = exporter.passage(passage, exporter.passage_name(number))
        if stimulus:
            yield _stimulus(stimulus, description)
        names = exporter.question_names(passage, number)
        for index, (question, name) in enumerate(zip(passage.questions, names, strict=True), 1):
            yield _note(notes.QUESTION, own_format.question_details(question))
            asked = exporter.question(question, passage, question.text, name)
            yield _question(f"{quiz}_{number}_{index}", asked, stimulus)


def _identifier(bank: Sequence[Passage], title: str) -> str:
    """Canvas replaces a quiz that it has imported under the same identifier, so another bank must get another."""
    digest = hashlib.sha256(title.encode())
    for line in own_format.bank_lines(bank):
        digest.update(line.encode())
    return f"g{digest.hexdigest()[:32]}"


def _files(bank: Sequence[Passage], title: str, omissions: Omissions) -> dict[str, Element]:
    quiz = _identifier(bank, title)
    questions_path, settings_path = f"{quiz}/{quiz}.xml", f"{quiz}/assessment_meta.xml"
    section = _element("section", *_items(bank, quiz, omissions), ident="root_section")
    questions = _element("questestinterop", _element("assessment", section, ident=quiz, title=title), xmlns=_QTI)
    # New Quizzes reads each question's own setting. Classic Quizzes has only this one, for all of them.
    shuffles = all(choice.get("shuffle") == "Yes" for choice in section.iter("render_choice"))
    values = {"title": title, "description": "", "shuffle_answers": str(shuffles).lower(), "quiz_type": "assignment"}
    settings = _element("quiz", *map(_element, values, values.values()), identifier=quiz, xmlns=_CANVAS)
    resources = _element(
        "resources",
        _element(
            "resource",
            _element("file", href=questions_path),
            _element("dependency", identifierref=f"{quiz}_settings"),
            identifier=quiz,
            type="imsqti_xmlv1p2",
        ),
        _element(
            "resource",
            _element("file", href=settings_path),
            identifier=f"{quiz}_settings",
            type=_CANVAS_RESOURCE,
            href=settings_path,
        ),
    )
    about = _element("metadata", _element("schema", "IMS Content"), _element("schemaversion", "1.1.3"))
    manifest = _element(
        "manifest", about, _element("organizations"), resources, identifier=f"{quiz}_manifest", xmlns=_PACKAGE
    )
    return {"imsmanifest.xml": manifest, questions_path: questions, settings_path: settings}


def write(bank: Sequence[Passage], stream: BinaryIO, omissions: Omissions) -> None:
    """An exam with no title takes the file's name."""
    title = one_line(omissions.title) or one_line(PurePath(omissions.name).stem.removesuffix(".qti")) or "Quiz"
    with zipfile.ZipFile(stream, "w") as package:
        for path, root in _files(bank, title, omissions).items():
            ElementTree.indent(root)
            member = zipfile.ZipInfo(path)  # It has no date, so the same bank gives the same bytes.
            member.external_attr = 0o644 << 16
            package.writestr(member, ElementTree.tostring(root, "UTF-8", xml_declaration=True), zipfile.ZIP_DEFLATED)
    outcome = "Canvas imports such a question with no right answer, and asks you to fix it"
    warn_of_missing_keys((question for passage in bank for question in passage.questions), omissions, outcome)
