"""Finding passages and questions in JSON of any shape, by the names of its fields."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from whichone.formats import bank, dream, race
from whichone.formats.drafts import Draft, Findings
from whichone.formats.source import Settings


class Number(float):
    """A JSON fraction that remembers how it was written, so that the option 1.50 stays "1.50"."""

    def __init__(self, written: str) -> None:
        self.written = written

    def __str__(self) -> str:
        return self.written

    def __reduce__(self) -> tuple[type[float], tuple[float]]:
        return float, (float(self),)


class Walker:
    def __init__(self, found: Findings, settings: Settings, format_name: str) -> None:
        self.found = found

    def read_all(self, records: Iterable[tuple[Any, str]]) -> None:
        for record, place in records:
            self._walk(record, place)

    def _walk(self, node: Any, place: str) -> None:
        bank.check_version(node, place)
        for shape in (bank, race, dream):
            if shape.matches(node):
                shape.read_record(node, place, self.found)
                return
        if isinstance(node, list):
            for number, child in enumerate(node, 1):
                self._walk(child, f"{place}, item {number}")
        elif isinstance(node, dict) and "options" in node:
            self.found.resume(node["passage"], place)
            self.found.add(Draft(node["question"], node["options"], place, node["label"]).tidy())
        elif isinstance(node, dict):
            for child in node.values():
                self._walk(child, place)
