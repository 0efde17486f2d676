"""QTI 2.x and 3.0 items, which differ only in how their elements' names are spelled."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from xml.etree.ElementTree import Element

from whichone.core.layout import Span
from whichone.formats import prose
from whichone.formats.common import xml_tree
from whichone.formats.drafts import Collector
from whichone.formats.platforms import items
from whichone.formats.platforms.content import FEEDBACK, SHUFFLING, Content, Option, Text, number
from whichone.formats.platforms.items import ItemKind, QuizItem
from whichone.formats.platforms.qti import scoring

Fetch = Callable[[Element], str | None]  # From an element that refers to another file, to that file's HTML.

_NOT_SHOWN = ("feedbackinline", "feedbackblock", "modalfeedback", "templateblock")


def name_of(element: Element) -> str:
    return element.tag.removeprefix("qti-").replace("-", "").lower()


def named(parent: Element, name: str) -> list[Element]:
    return [element for element in parent.iter() if name_of(element) == name]


def _attribute(element: Element, name: str) -> str | None:
    return next((value for key, value in element.attrib.items() if key.replace("-", "").lower() == name), None)


def html_of(parent: Element, fetch: Fetch) -> str:
    def instead(element: Element) -> str | None:
        name = name_of(element)
        if name == "inlinechoiceinteraction":
            return "_____"
        for_staff = name == "rubricblock" and "candidate" not in element.get("view", "candidate")
        if for_staff or name in _NOT_SHOWN or name.endswith("interaction"):
            return ""
        if name in ("object", "include") and (included := fetch(element)):
            return f"<div>{included}</div>"
        return None

    return xml_tree.inner_markup(parent, instead)


def _declared_rules(item: Element, response: str | None) -> list[scoring.Rule]:
    for declaration in named(item, "responsedeclaration"):
        if declaration.get("identifier") == response:
            values = [value for correct in named(declaration, "correctresponse") for value in named(correct, "value")]
            if right := [name for value in values if (name := (value.text or "").strip())]:
                return [scoring.Rule(right, 1.0)]
            entries = named(declaration, "mapentry")
            return [
                scoring.Rule([_attribute(e, "mapkey") or ""], number(_attribute(e, "mappedvalue"))) for e in entries
            ]
    return []


def _values(parent: Element) -> list[str]:
    return [(value.text or "").strip() for value in named(parent, "basevalue")]


def _processing_rules(item: Element, response: str | None) -> Iterator[scoring.Rule]:
    """The branches of the item's own scoring that ask whether one option was chosen."""
    for branch in named(item, "responseif") + named(item, "responseelseif"):
        test = next(iter(branch), branch)
        asks = any(variable.get("identifier") == response for variable in named(test, "variable"))
        if not asks or named(test, "not"):
            continue
        rule = scoring.Rule(_values(test))
        for change in (child for child in branch if name_of(child) == "setoutcomevalue"):
            rule.names += _values(change)
            if "score" in change.get("identifier", "").lower():
                to_the_most = any("max" in each.get("identifier", "").lower() for each in named(change, "variable"))
                rule.score = max(map(number, _values(change)), default=float(to_the_most))
                rule.score *= -1 if named(change, "subtract") else 1
        yield rule


def _options(item: Element, interaction: Element, fetch: Fetch) -> tuple[list[Option], str]:
    """The options, and any doubt about the key."""
    choices = named(interaction, "simplechoice") + named(interaction, "inlinechoice")
    names = [choice.get("identifier", "") for choice in choices]
    response = _attribute(interaction, "responseidentifier")
    rules = _declared_rules(item, response)
    if not any(rule.score > 0 for rule in rules):
        rules += _processing_rules(item, response)
    for feedback in named(item, "modalfeedback") + named(item, "feedbackinline"):
        if _attribute(feedback, "showhide") != "hide":
            rules.append(scoring.Rule([feedback.get("identifier", "")], feedback="".join(feedback.itertext()).strip()))
    key = scoring.key_of(names, rules)
    texts = (Text.parse(html_of(choice, fetch)) for choice in choices)
    return [Option(text, credit) for text, credit in zip(texts, key.credits, strict=True)], key.doubt


def _passage_and_stem(around: str, prompt: str, *, has_passage: bool) -> tuple[str, str]:
    """Part the text around the options from their prompt. Either may be the question."""
    passage, stem = (around, prompt) if prompt else prose.split_off_passage(around)
    if "\n" not in passage and prose.is_instruction(passage):
        return "", stem
    if prompt and prose.is_instruction(prompt) and prose.asks(around) and not prose.is_long(around):
        return "", around
    if passage and not prose.is_long(passage) and has_passage:
        return "", f"{passage}\n{stem}"
    return passage, stem


def read_item(
    element: Element, place: str, collector: Collector, fetch: Fetch, *, has_passage: bool
) -> Iterator[QuizItem]:
    """An item for each interaction. `has_passage` says that the item's section has one."""
    body = next(iter(named(element, "itembody")), Element("itembody"))
    stimuli = filter(None, map(fetch, named(element, "assessmentstimulusref")))
    shared = Text.parse("".join(f"<div>{html}</div>" for html in stimuli))
    around = Text.parse(html_of(body, fetch))
    name = element.get("title", "").strip()
    interactions = [each for each in body.iter() if name_of(each).endswith("interaction")]
    if not interactions:
        yield QuizItem(ItemKind.DESCRIPTION, place, Content(around, name=name))
    elif shared.has_media or around.has_media:
        collector.warn(place, "a picture or recording is not read")
    for position, interaction in enumerate(interactions, 1):
        prompt = Text.parse("<br>".join(html_of(each, fetch) for each in named(interaction, "prompt")))
        content = Content(prompt if prompt.plain else around, name=name)
        options, doubt = _options(element, interaction, fetch)
        lone_gap = name_of(interaction) == "inlinechoiceinteraction" and len(interactions) == 1
        if name_of(interaction) != "choiceinteraction" and not lone_gap:
            yield items.other(interaction.tag, place, content)
            continue
        content = replace(content, options=options)
        if _attribute(interaction, "maxchoices") not in (None, "1") and len(content.marked) != 1:
            yield items.other("multiple response", place, content)
            continue
        if doubt:
            collector.warn(place, doubt)
        passage, stem = _passage_and_stem(around.plain, prompt.plain, has_passage=has_passage or bool(shared.plain))
        once = [part for part in around.emphasised() if stem.count(part) == 1]
        bold = [Span(stem.index(part), stem.index(part) + len(part), "bold") for part in once]
        text = prompt if stem == prompt.plain else Text.showing(stem, bold)
        item = items.choice(place, replace(content, text=text))
        item.own_passage = "\n\n".join(filter(None, (shared.plain, passage)))
        item.id = element.get("identifier")
        item.id = f"{item.id}-{position}" if item.id and len(interactions) > 1 else item.id
        item.features += dict.fromkeys([*shared.features(), *around.features(), *_settings(element, interaction)])
        yield item


def _settings(item: Element, interaction: Element) -> Iterator[str]:
    if any("feedback" in name_of(each) and "".join(each.itertext()).strip() for each in item.iter()):
        yield FEEDBACK
    if interaction.get("shuffle") == "true":
        yield SHUFFLING
