"""MCScript: `<instance>` elements, each with a text and questions whose answers carry a `correct` flag."""

from __future__ import annotations

from whichone.formats.common import xml_tree
from whichone.formats.drafts import Collector, PassageDraft, QuestionDraft
from whichone.formats.source import Source


def matches(source: Source) -> bool:
    return xml_tree.root_name(source) == "data" and "<instance" in source.head


def read(source: Source, collector: Collector) -> None:
    tree = xml_tree.parse(source)
    for instance in tree.root.iter("instance"):
        extra = {"scenario": instance.get("scenario")} if "scenario" in instance.attrib else {}
        collector.start(
            PassageDraft(
                instance.findtext("text", ""), tree.place(instance), instance.get("id"), extra=extra, kept_if_empty=True
            )
        )
        for question in instance.iter("question"):
            answers = question.findall("answer")
            draft = QuestionDraft(question.get("text", ""), [a.get("text", "") for a in answers], tree.place(question))
            draft.marked = [index for index, a in enumerate(answers) if a.get("correct", "").lower() == "true"]
            draft.id = question.get("id")
            draft.extra = {"type": question.get("type")} if "type" in question.attrib else {}
            collector.add(draft)
