"""An item of QTI 1.2, as Canvas, Blackboard, Brightspace and Respondus export it."""

from __future__ import annotations

import html
from collections.abc import Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from whichone.formats.common import markup, xml_tree
from whichone.formats.common.names import squash
from whichone.formats.drafts import Collector
from whichone.formats.platforms import items
from whichone.formats.platforms.content import FULL_CREDIT, SHUFFLING, Content, Option, Text, number
from whichone.formats.platforms.items import ItemKind, QuizItem
from whichone.formats.platforms.qti import scoring

_TEXTS = ("mattext", "mat_formattedtext", "matemtext", "intro_message")
_RESPONSES = ("response_lid", "response_str", "response_num", "response_xy", "response_grp")
_TYPE_LABELS = ("bbmd_questiontype", "question_type", "cc_profile", "qmd_questiontype", "qmd_itemtype")
_MARKS_LABELS = ("points_possible", "qmd_absolutescore_max", "cc_weighting", "qmd_weighting")
_NOT_CHOICE = ("truefalse", "eitheror", "matching", "dropdown", "ordering", "opinion", "likert", "blanks")
_DESCRIPTIONS = ("text", "presentation", "image")
_GENERAL_FEEDBACK = "general_fb"


def _is_unseen(element: Element) -> bool:
    """Brightspace exports texts that are switched off, and a footer that stands under every page."""
    is_off = any(name.endswith("isdisplayed") and value.lower() == "no" for name, value in element.attrib.items())
    return is_off or element.get("label", "").lower() == "page footer"


def _materials(element: Element) -> Iterator[str]:
    """The HTML under an element, apart from that of its options."""
    for child in element:
        if _is_unseen(child):
            continue
        if child.tag in _TEXTS:
            text = xml_tree.inner_markup(child) if len(child) else child.text or ""
            is_html = "html" in f"{child.get('texttype')}{child.get('type')}".lower() or markup.has_html(text)
            yield text if is_html else html.escape(text.strip()).replace("\n", "<br>")
        elif child.tag in ("matimage", "mataudio", "matvideo"):
            yield "<img>"
        elif child.tag != "response_label":
            yield from _materials(child)


def text_of(element: Element) -> Text:
    return Text.parse("<br>".join(_materials(element)))


def metadata(item: Element) -> dict[str, str]:
    fields: dict[str, str] = {}
    for element in (element for block in item.findall("itemmetadata") for element in block.iter()):
        if element.tag in ("qtimetadatafield", "qti_metadatafield"):
            fields[element.findtext("fieldlabel", "").strip()] = element.findtext("fieldentry", "").strip()
        elif element.tag.startswith(("bbmd_", "qmd_")) and element.tag != "qmd_itemtype":
            fields[element.tag] = (element.text or "").strip()
    return fields


def identifier(item: Element) -> str | None:
    """Brightspace gives the items of a pool one `ident`, and tells them apart by their labels."""
    label = item.get("label", "")
    return label if label.startswith("QUES_") else item.get("ident") or metadata(item).get("bbmd_asi_object_id")


def _tested(condition: Element, *, wanted: bool = True) -> Iterator[tuple[str, bool]]:
    """The options that a condition names, each with whether it must be chosen."""
    for child in condition:
        if child.tag == "varequal":
            yield (child.text or "").strip() or child.get("respident", ""), wanted
        else:
            yield from _tested(child, wanted=wanted and child.tag != "not")


def _chosen(condition: Element, options: list[str]) -> list[str]:
    """Blackboard may call the options by other ids in a condition. It then names all of them, in order."""
    tested = [each for test in condition.iter("conditionvar") for each in _tested(test)]
    names = [name for name, _ in tested]
    by_place = len(set(names)) == len(names) == len(options) and set(names) != set(options)
    return [options[index] if by_place else name for index, (name, wanted) in enumerate(tested) if wanted]


def _rule(condition: Element, options: list[str], feedback: dict[str, Text]) -> scoring.Rule:
    shown = [link.get("linkrefid", "") for link in condition.iter("displayfeedback")]
    rule = scoring.Rule(_chosen(condition, options), names=[condition.get("title", ""), *shown])
    rule.feedback = next((feedback[name].plain for name in shown if name in feedback), "")
    for change in condition.iter("setvar"):
        variable, value = change.get("varname") or change.get("variablename", ""), (change.text or "").lower()
        if not scoring.says_wrong(variable):
            score = FULL_CREDIT if "max" in value else number(value, rule.score)
            rule.score = -score if change.get("action") == "Subtract" else score
            rule.sets_score = change.get("action") == "Set"
    return rule


def _options(item: Element, labels: list[Element], feedback: dict[str, Text]) -> tuple[list[Option], str]:
    """The options, and any doubt about the key. Feedback that is given to an option is taken out of `feedback`."""
    idents = [label.get("ident", "") for label in labels]
    rules = [_rule(condition, idents, feedback) for condition in item.iter("respcondition")]
    key = scoring.key_of(idents, rules)
    options = []
    for label, ident, credit in zip(labels, idents, key.credits, strict=True):
        shown = [name for rule in rules if rule.chosen == [ident] for name in rule.names[1:]]
        own = (name for name in (ident, *shown) if name in feedback and name != _GENERAL_FEEDBACK)
        name = next((name for name in own if not scoring.says_wrong(name)), None)
        options.append(Option(text_of(label), credit, Text() if name is None else feedback.pop(name)))
    return options, key.doubt


def _has_one_answer(item: Element, response: Element) -> bool:
    """Blackboard Ultra exports every choice item as "Multiple Answer", and flags those that have one."""
    flags = (change.text or "" for change in item.iter("setvar") if "single_correct_answer" in change.attrib.values())
    return response.get("rcardinality", "Single").lower() == "single" or "true" in map(str.strip, flags)


def read_item(element: Element, place: str, collector: Collector) -> QuizItem:
    item = _item(element, place, collector)
    item.id = identifier(element)
    return item


def _item(element: Element, place: str, collector: Collector) -> QuizItem:
    shown = element.find("presentation")
    shown = Element("presentation") if shown is None else shown
    fields = metadata(element)
    stated = next((fields[label] for label in _TYPE_LABELS if fields.get(label)), "")
    content = Content(text_of(shown), name=element.get("title", "").strip())
    responses = [each for each in shown.iter() if each.tag in _RESPONSES]
    is_asked = responses or shown.find(".//response_extension") is not None
    if not responses and (any(kind in stated.lower() for kind in _DESCRIPTIONS) if stated else not is_asked):
        return QuizItem(ItemKind.DESCRIPTION, place, content)
    labels = [label for choice in shown.iter("render_choice") for label in choice.iter("response_label")]
    if len(responses) != 1 or not labels or any(kind in squash(stated) for kind in _NOT_CHOICE):
        return items.other(stated or "open or compound", place, content)
    texts = {each.get("ident", ""): text_of(each) for each in element.iter("itemfeedback")}
    feedback = {name: text for name, text in texts.items() if text.plain}
    options, doubt = _options(element, labels, feedback)
    marks = next((number(fields[label], 1.0) for label in _MARKS_LABELS if fields.get(label)), 1.0)
    content = replace(content, options=options, marks=marks, feedback=feedback.pop(_GENERAL_FEEDBACK, Text()))
    if len(content.marked) != 1 and not _has_one_answer(element, responses[0]):
        return items.other(stated or "multiple response", place, content)
    if doubt:
        collector.warn(place, doubt)
    item = items.choice(place, content)
    is_shuffled = any(choice.get("shuffle", "").lower() == "yes" for choice in shown.iter("render_choice"))
    item.features += ["feedback for right and wrong answers"] * bool(feedback) + [SHUFFLING] * is_shuffled
    return item
