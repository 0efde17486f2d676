"""Home-made XML, read by the names of its elements as JSON is by the names of its fields."""

from __future__ import annotations

from typing import Any
from xml.etree.ElementTree import Element

from whichone.formats.common import markup, xml_tree
from whichone.formats.common.names import role_of
from whichone.formats.drafts import Collector
from whichone.formats.records.json_shapes import Walker
from whichone.formats.source import Source

_HTML = {"p", "br", "b", "i", "u", "em", "strong", "span", "sub", "sup"}


def matches(source: Source) -> bool:
    return xml_tree.root_name(source) is not None


def _value(element: Element) -> Any:
    children = [child for child in element if child.tag != xml_tree.COMMENT]
    is_text = all(child.tag in _HTML for child in children) and not any(
        child.tag == "b" and not child.tail for child in children[1:]
    )
    if is_text:
        text = markup.to_text(xml_tree.inner_markup(element)) if children else (element.text or "").strip()
        return {**element.attrib, **({"text": text} if text else {})} if element.attrib else text
    grouped: dict[str, list[Any]] = {}
    for child in children:
        grouped.setdefault(child.tag, []).append(_value(child))
    own = (element.text or "").strip()
    if len(grouped) == 1 and not own and (role_of(element.tag) == "options" or element.tag == "answers"):
        return next(iter(grouped.values()))
    fields = {name: values if len(values) > 1 else values[0] for name, values in grouped.items()}
    return {**element.attrib, **({"text": own} if own else {}), **fields}


def read(source: Source, collector: Collector) -> None:
    Walker(collector, source.settings, "XML").read_all([(_value(xml_tree.parse(source).root), source.name, None)])
