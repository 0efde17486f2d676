"""JSON and JSON Lines: from text to records, and each record to the reader of its shape."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from whichone.core.schema import InputError
from whichone.formats import limits
from whichone.formats.common.field_values import is_scalar, text_of
from whichone.formats.common.names import find_roles
from whichone.formats.drafts import Collector
from whichone.formats.records.json_shapes import Number, Record, Walker
from whichone.formats.source import Source

_START = re.compile(r'\s*(?:\{\s*["}\']|\{\s*\w+\s*:|\[\s*[\[{\]]|\[\s*"[^"\n]*"\s*[,\]])')
_SURROGATE_ESCAPE = re.compile(r"\\u[dD][89a-fA-F]")
_STRING_OR_LITTER = re.compile(
    r'("(?:[^"\\]|\\.)*+"?)|//[^\n]*|/\*.*?(?:\*/|\Z)|^```\w*|,(?=\s*+[\]}])|^(?:const|let|var) \w+ *=|(?<=[\]}]);',
    re.S | re.M,
)
_MAY_BE_LITTERED = re.compile(r"//|```|,\s*+[\]}]")
_BETWEEN = re.compile(r"[\s,]*")
_DECODER = json.JSONDecoder(parse_float=Number, parse_constant=lambda name: None, strict=False)


def _relaxed(text: str) -> str:
    """Blank out what JSON copied from a script or a chat brings along: comments, code fences and last commas."""
    return _STRING_OR_LITTER.sub(lambda match: match[1] or re.sub(".", " ", match[0]), text)


def matches(source: Source) -> bool:
    return bool(_START.match(_relaxed(source.head[:2000])))


def _check_depth(value: Any, place: str) -> None:
    level = [value]
    for _ in range(limits.NESTING + 1):
        inner = (item.values() if isinstance(item, dict) else item for item in level if isinstance(item, dict | list))
        level = [child for children in inner for child in children if isinstance(child, dict | list)]
        if not level:
            return
    raise limits.too_deep(place)


def _decode(text: str, start: int, place: str, collector: Collector) -> tuple[Any, int]:
    try:
        value, end = _DECODER.raw_decode(text, start)
    except RecursionError:
        raise limits.too_deep(place) from None
    except json.JSONDecodeError:
        raise
    except ValueError:
        raise json.JSONDecodeError("A number is too long", text, start) from None
    _check_depth(value, place)
    if _SURROGATE_ESCAPE.search(text, start, end):
        mended, halves = re.subn("[\ud800-\udfff]", "\ufffd", json.dumps(value, ensure_ascii=False))
        if halves:
            collector.warn(place, "half of a character (a lone surrogate) was replaced by \ufffd")
            value = _DECODER.decode(mended)
    return value, end


def _is_lines(source: Source) -> bool:
    """Whether a record ends on its first line. One broken line at the top must not hide that."""
    lines = list(islice(filter(str.strip, map(_relaxed, source.stream())), 4))
    whole = [line[0] in "{[" and line.rstrip().endswith(("}", "]")) for line in lines]
    return len(lines) > 1 and lines[0].strip() != "[" and (whole[0] or (all(whole[1:]) and lines[0][0] == lines[1][0]))


def _lines(source: Source, collector: Collector) -> Iterator[Record]:
    for row, (number, line) in enumerate(source.filled_lines()):
        line = _relaxed(line) if _MAY_BE_LITTERED.search(line) else line
        place, position = collector.at(f"line {number}"), len(line) - len(line.lstrip("\ufeff \t\n"))
        try:
            while position < len(line):
                value, end = _decode(line, position, place, collector)
                yield value, place, row
                position = _after(line, end)
        except json.JSONDecodeError as error:
            reason = f"the line is not JSON ({error.msg.removesuffix(' at')} at character {error.pos + 1})"
            collector.row = row
            collector.skip(place, reason, text=line.strip())


def _after(text: str, position: int) -> int:
    match = _BETWEEN.match(text, position)
    return match.end() if match else position


def documents(source: Source, collector: Collector) -> Iterator[Record]:
    """The file's values with their places: usually one, but pretty-printed records may follow one another."""
    text = _relaxed(source.text)
    position, line, counted_to, row = _after(text, 0), 1, 0, 0
    while position < len(text):
        line, counted_to = line + text.count("\n", counted_to, position), position
        try:
            value, end = _decode(text, position, source.name, collector)
        except json.JSONDecodeError as error:
            place = collector.at(f"line {error.lineno}")
            if error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated"):
                raise InputError("the JSON is cut short", "Save or download the whole file again.", place) from None
            cause = f"the JSON is broken at column {error.colno} ({error.msg.removesuffix(' at')})"
            remedy = "Look there for a missing or extra comma, quote or bracket; JSON has only double quotes."
            raise InputError(cause, remedy, place) from None
        alone = position == _after(text, 0) and _after(text, end) == len(text)
        yield (value, source.name, None) if alone else (value, collector.at(f"line {line}"), row)
        position, row = _after(text, end), row + 1


def read(source: Source, collector: Collector) -> None:
    lines = _is_lines(source)
    walker = Walker(collector, source.settings, "JSON Lines" if lines else "JSON")
    walker.read_all(_lines(source, collector) if lines else documents(source, collector))


def _key_lines(value: Any) -> Iterator[str]:
    if isinstance(value, list):
        yield from (line for item in value for line in _key_lines(item))
    elif not isinstance(value, dict):
        yield text_of(value)
    elif (roles := find_roles(list(value)))["key"] and is_scalar(key := list(value.values())[roles["key"][0]]):
        names = [list(value.values())[place] for place in roles["number"] + roles["id"] + roles["question"]]
        yield " ".join([*(f"{name}." for name in names[:1] if str(name).lstrip("Qq").isdigit()), text_of(key)])
    else:
        for name, item in value.items():
            yield from [f"{name}. {text_of(item)}"] if is_scalar(item) else _key_lines(item)


def key_lines(source: Source) -> list[str]:
    """Keys kept as `["B", "A"]`, `{"1": "B"}` or `[{"number": 1, "answer": "B"}]`, as the lines of a list."""
    return list(_key_lines([value for value, _, _ in documents(source, Collector(source.name))]))
