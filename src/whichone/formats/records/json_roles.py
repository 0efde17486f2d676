"""Which of a JSON object's fields plays which role. A field keeps its role through the file."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from whichone.formats import prose
from whichone.formats.common import fields
from whichone.formats.common.field_values import is_scalar, text_of
from whichone.formats.common.names import Roles, find_roles, role_of, squash

_SURVEYED = 1000  # The values of one field from which its role is told.
_TYPES = ("array", "object", "string", "Value", "List", "LargeList", "Sequence", "ClassLabel")  # In schemas.
_SEVERAL_TEXTS = ("passages", "texts", "articles", "stories", "contexts", "documents")


def flattened(record: dict[str, Any]) -> dict[str, Any]:
    """Lift the fields of `"question": {"stem": ..., "choices": ...}`, as in ARC, up beside the key."""
    for name, value in record.items():
        if isinstance(value, dict) and role_of(name) == "question" and "options" in map(role_of, value):
            return {other: record[other] for other in record if other != name} | value
    return record


def is_schema(record: dict[str, Any], roles: Roles) -> bool:
    """Whether an object only describes a question's fields, as `{"options": {"type": "array"}}` does."""
    values = list(record.values())
    described = (values[at] for role in ("question", "options", "option", "wrong") for at in roles[role])
    return any(isinstance(value, dict) and value.get("_type", value.get("type")) in _TYPES for value in described)


def is_question(record: dict[str, Any], roles: Roles) -> bool:
    values = list(record.values())
    if any(isinstance(values[at], list) and any(isinstance(v, dict) for v in values[at]) for at in roles["question"]):
        return False  # Its "options" are the quiz's settings.
    listed = [item for at in roles["options"] if isinstance(values[at], list) for item in values[at]]
    if any(isinstance(item, dict) and "answer_start" in item for item in listed):
        return False  # Spans of the passage, all of them right.
    if roles["option"]:
        return not any(isinstance(values[at], dict) and len(values[at]) > 2 for at in roles["option"])
    return bool(roles["wrong"] and roles["key"]) or any(values[at] is not None for at in roles["options"])


def _settle_answers(roles: Roles, values: list[Any]) -> None:
    """A field called "answers" is the options, unless they are elsewhere; then it is the key."""
    for position, name in enumerate(roles.names):
        if squash(name) in ("answers", "answer", "a") and not roles["option"]:
            elsewhere = any(
                values[other] is not None for other in roles["options"] + roles["wrong"] if other != position
            )
            elsewhere = elsewhere or any(isinstance(values[other], list) for other in roles["question"])
            if elsewhere and position not in roles["key"]:
                roles.assign("key", [*roles["key"], position])
            elif not elsewhere and not is_scalar(values[position]) and len(values[position]) > 1:
                roles.assign("options", [position])


def _kind(value: Any) -> object:
    """As much about a value as its field's role depends on."""
    return type(value), not is_scalar(value) and len(value) > 1


class RoleSurvey:
    """Gives fields their roles by their names and, where those do not say, by their values in the whole file."""

    def __init__(self, chosen: Mapping[str, Sequence[str]]) -> None:
        self.chosen = chosen
        self.in_questions: dict[str, list[str]] = defaultdict(list)  # Each field's values.
        self.long_elsewhere: set[str] = set()  # The fields of other objects that hold a long text somewhere.
        self._named: dict[tuple[object, ...], Roles] = {}
        self._settled: dict[tuple[object, ...], fields.Fields] = {}

    def look_at(self, node: Any) -> None:
        """Note the values of the fields in this part of the file."""
        if isinstance(node, list):
            for item in node:
                self.look_at(item)
        elif isinstance(node, dict):
            record = flattened(node)
            if is_question(record, roles := self.named_roles(record)):
                self._note_values(record, roles)
                return
            self.long_elsewhere |= {
                name for name, text in node.items() if isinstance(text, str) and prose.is_long(text)
            }
            self.look_at([value for value in node.values() if not is_scalar(value)])

    def _note_values(self, record: dict[str, Any], roles: Roles) -> None:
        values = list(record.values())
        for position in roles["question"] + fields.unsettled(roles):
            column = self.in_questions[roles.names[position]]
            if len(column) < _SURVEYED and (text := text_of(values[position]).strip()):
                column.append(text)

    def holds_passages(self, name: str, value: Any) -> bool:
        """Whether a field with an unknown name, in an object that is no question, is a passage."""
        return isinstance(value, str) and bool(value.strip()) and (name in self.long_elsewhere or prose.is_long(value))

    def named_roles(self, record: dict[str, Any]) -> Roles:
        """The roles that the names give, with the user's choices over them."""
        shape = _shape(record)
        if shape not in self._named:
            self._named[shape] = self._find(record)
        return self._named[shape]

    def _find(self, record: dict[str, Any]) -> Roles:
        roles, present = find_roles(list(record)), list(map(squash, record))
        _settle_answers(roles, list(record.values()))
        for role, names in self.chosen.items():
            if positions := [present.index(name) for name in map(squash, names) if name in present]:
                roles.chosen.add(role)
                if role == "options":
                    roles.positions |= {"option": [], "options": []}
                roles.assign("option" if role == "options" and len(names) > 1 else role, positions)
        return roles

    def fields_of(self, question: dict[str, Any]) -> fields.Fields:
        """How to read a question's object, with the stem and the passage found where the names leave them open."""
        shape = _shape(question)
        if shape not in self._settled:
            roles = self._find(question)
            roles.chosen |= self.chosen.keys() & {"passage", "question"}
            if not roles["passage"]:
                roles.assign("passage", [at for at, name in enumerate(question) if squash(name) in _SEVERAL_TEXTS])
            if not self.in_questions.keys() >= {roles.names[at] for at in roles["question"] + fields.unsettled(roles)}:
                self._note_values(question, roles)
            fields.settle_texts(roles, lambda position: self.in_questions[roles.names[position]])
            self._settled[shape] = fields.Fields(roles)
        return self._settled[shape]


def _shape(record: dict[str, Any]) -> tuple[object, ...]:
    return (*record, *map(_kind, record.values()))
