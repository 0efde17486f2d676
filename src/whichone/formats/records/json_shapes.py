"""Finding passages and questions in JSON of any shape, by the names of its fields."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import chain, islice
from typing import Any

from whichone.core.option_names import option
from whichone.formats import bank, datasets, prose, tables
from whichone.formats.common import fields, option_text
from whichone.formats.common.field_values import is_scalar, text_of
from whichone.formats.common.names import Roles, find_roles, role_of
from whichone.formats.drafts import Collector, PassageDraft, QuestionDraft
from whichone.formats.records.json_roles import RoleSurvey, flattened, is_question, is_schema
from whichone.formats.source import Settings
from whichone.formats.summary import excerpt

_SURVEYED = 1000  # The records of a JSON Lines file from which its fields' roles are told.
_MOST_TEXTS = 4  # Questions beside more texts than this are not about all of them.
_PASSAGES = ("passage", "vague")

Record = tuple[Any, str, int | None]  # A value, its place, and its row if it is one of the outermost list.


class Number(float):
    """A JSON fraction that remembers how it was written, so that the option 1.50 stays "1.50"."""

    def __init__(self, written: str) -> None:
        self.written = written

    def __str__(self) -> str:
        return self.written

    def __reduce__(self) -> tuple[type[float], tuple[float]]:
        return float, (float(self),)


def _transposed(record: dict[str, Any]) -> list[dict[str, Any]] | None:
    """The records of an object that holds a list for each field, or a data frame's columns."""
    lists = {name: value for name, value in record.items() if not is_scalar(value)}
    lists = {name: list(value.values()) if isinstance(value, dict) else value for name, value in lists.items()}
    questions = next((lists[name] for name in lists if role_of(name) == "question"), None)
    if not questions or not all(isinstance(question, str) for question in questions):
        return None
    parallel = {name: value for name, value in lists.items() if len(value) == len(questions)}
    listed = any(
        role_of(name) == "options" or name == "answers" for name in parallel if not is_scalar(parallel[name][0])
    )
    if not listed and not find_roles(list(parallel))["option"]:
        return None
    return [record | {name: value[index] for name, value in parallel.items()} for index in range(len(questions))]


class Walker:
    """A question's passage is its own, else the one that it names, else the nearest around or before it."""

    def __init__(self, collector: Collector, settings: Settings, format_name: str) -> None:
        self.collector = collector
        self.settings = settings
        self.format_name = format_name
        self.survey = RoleSurvey(settings.columns)
        self.by_id: dict[str, PassageDraft] = {}
        self.parts: dict[str, list[PassageDraft]] = {}  # Of each passage that was joined from several.
        self.loose: dict[int, PassageDraft] = {}  # Passages that no question has claimed so far.
        self.items = 0  # Questions met, whether usable or not.

    def read_all(self, records: Iterable[Record]) -> None:
        records = iter(records)
        first = list(islice(records, _SURVEYED))
        self.survey.look_at([record for record, _, _ in first])
        self._siblings(chain(first, records), None)
        for passage in self.loose.values():
            self.collector.row, reason = passage.row, f"no question belongs to the text {excerpt(passage.text)}"
            self.collector.skip(passage.place, reason, text=passage.text)
        if not self.collector.passages:
            self.collector.note("format", self.format_name)
        else:
            self.collector.summary.facts.pop("fields seen", None)

    def _siblings(self, nodes: Iterable[Record], passage: PassageDraft | None) -> None:
        start, idle, around = self.items, [], self.collector.row
        for node, place, row in nodes:
            before, self.collector.row = self.items, row
            if own := self._walk(node, place, passage):
                passage = own
            elif self.items == before and node:
                idle.append((place, row))
        for place, row in idle if self.items > start else ():
            self.collector.row = row
            self.collector.skip(place, "it holds no question with options, as the items beside it do")
        self.collector.row = around

    def _walk(self, node: Any, place: str, passage: PassageDraft | None) -> PassageDraft | None:
        """Read the questions in a value. If it is only a passage, return that, for the questions after it."""
        bank.check_version(node, place)
        for shape in () if self.settings.columns else (bank, *datasets.RECORD_SHAPES):
            if shape.matches(node):
                self.items += 1
                shape.read_record(node, place, self.collector)
                return None
        if isinstance(node, list):
            self._list(node, place, passage)
        elif isinstance(node, dict) and not is_schema(node, self.survey.named_roles(node)):
            if records := _transposed(node):
                self.survey.look_at(records)
                self._list(list(records), place, passage)
                return None
            record = flattened(node)
            roles = self.survey.named_roles(record)
            if is_question(record, roles):
                self._question(record, self.survey.fields_of(record), place, passage)
            else:
                return self._container(record, roles, place, passage)
        return None

    def _list(self, nodes: list[Any], place: str, passage: PassageDraft | None) -> None:
        row = self.collector.row
        placed = [(node, f"{place}, item {at + 1}", at if row is None else row) for at, node in enumerate(nodes)]
        if len(nodes) > 1 and all(isinstance(node, list) and all(map(is_scalar, node)) for node in nodes):
            table = [(at, [text_of(cell) for cell in node]) for node, at, _ in placed]
            if tables.find_header([cells for _, cells in table[:5]], self.settings.columns):
                self.collector.note("format", self.format_name)
                tables.read_rows(table, self.settings, self.collector, first_row=0)
        else:
            self._siblings(placed, passage)

    def _question(self, record: dict[str, Any], known: fields.Fields, place: str, around: PassageDraft | None) -> None:
        self.items += 1
        roles, values = known.roles, list(record.values())
        if not roles["question"] and not roles["passage"] and not around:
            self._note_fields(record)
            self.collector.skip(
                place, f"no field holds the question: name it with {option('columns', 'question=NAME')}"
            )
            return
        draft = known.draft(values, place)
        text, id, level = (known.text(values, role) for role in ("passage", "passage_id", "level"))
        race_level = datasets.race_level(id)
        if named := self._named(text or id):
            self._enter(named)
        elif prose.means_same(text) and self.collector.passages:
            pass
        elif around and not text.strip() and not (id and (around.text in self.parts or around.id not in (None, id))):
            self._enter(around)
            if around.text in self.parts:
                self.collector.note("passages from", "several texts together")
        else:
            if id and not text:
                self.collector.warn(place, f"no passage has the id {excerpt(id)}, so the question has no passage")
            self.collector.resume(text if race_level else text.strip(), place, id or None, level or race_level)
            if id and text:
                self.by_id[id] = self.collector.passages[-1]
        if level and level != self.collector.passages[-1].level:
            draft.extra["level"] = level
        self.collector.note("format", self.format_name)
        self.collector.note("fields", tables.describe_columns(roles))
        if roles["key"]:
            self.collector.likely_key_style = roles.likely_key_style(roles.names[roles["key"][0]])
        if race_level:  # The hub's RACE rows are kept exactly, as RACE's own files are.
            self.collector.add(draft)
        else:
            self.collector.add_typed(draft if draft.key or draft.marked else option_text.take_marks(draft))

    def _joined(self, parts: list[PassageDraft]) -> PassageDraft:
        if len(parts) == 1:
            return parts[0]
        joined = PassageDraft("\n\n".join(part.text for part in parts), parts[0].place)
        self.parts[joined.text] = parts
        return joined

    def _named(self, ids: str) -> PassageDraft | None:
        parts = fields.named_by(ids, self.by_id)
        return self._joined(parts) if parts else None

    def _enter(self, passage: PassageDraft) -> None:
        for part in self.parts.get(passage.text, [passage]):
            self.loose.pop(id(part), None)
        self.collector.resume(passage.text, passage.place, passage.id, passage.level)
        self.collector.passages[-1].extra = passage.extra

    def _note_fields(self, record: dict[str, Any]) -> None:
        for name in list(record)[:20]:
            self.collector.note("fields seen", excerpt(name, 30))

    def _passage_in(self, record: dict[str, Any], roles: Roles, place: str) -> tuple[PassageDraft, int] | None:
        """The passage among an object's own fields, and that field's position."""
        names, values = list(record), list(record.values())

        def is_text(value: Any) -> bool:
            inner = value if isinstance(value, list) else [value]
            holds_questions = (isinstance(v, dict) and not all(map(is_scalar, v.values())) for v in inner)
            parts = isinstance(value, dict) and any(role_of(name) == "passage" for name in value)
            return (parts or not any(holds_questions)) and bool(text_of(value).strip()) and not _has_question(value)

        named = [at for at in roles["passage"] + roles["vague"] if is_text(values[at])]
        long = [at for at in roles.unknown() if self.survey.holds_passages(names[at], values[at])]
        if not (positions := named or long):
            reference = self._named(text_of(values[roles["passage_id"][0]])) if roles["passage_id"] else None
            return (reference, -1) if reference else None
        if known := self._named(text_of(values[positions[0]])):
            return known, positions[0]
        ids, levels = roles["passage_id"] + roles["id"], roles["level"]
        positions = roles["texts"] if len(roles["texts"]) > 1 else positions[:1]
        passage = PassageDraft("\n\n".join(filter(None, (text_of(values[at]).strip() for at in positions))), place)
        passage.id, passage.level = (text_of(values[at[0]]) or None if at else None for at in (ids, levels))
        used = {*positions, *ids[:1], *levels[:1]}
        passage.extra = {name: values[at] for at, name in enumerate(names) if at not in used and is_scalar(values[at])}
        self.collector.note("passages from", f"the field {excerpt(names[positions[0]], 30)}")
        return passage, positions[0]

    def _container(
        self, record: dict[str, Any], roles: Roles, place: str, around: PassageDraft | None
    ) -> PassageDraft | None:
        self._note_fields(record)
        values, before, waiting = list(record.values()), self.items, len(self.collector.awaiting_keys)
        loose_before = len(self.loose)
        own, taken = self._passage_in(record, roles, place) or (None, -1)
        not_walked = {taken, *roles["texts"], *(at for at in roles["key"] if roles["question"])}
        children = [(name, value) for at, (name, value) in enumerate(record.items()) if at not in not_walked]
        for name, value in sorted(children, key=lambda child: role_of(child[0].removesuffix("s")) not in _PASSAGES):
            if isinstance(value, dict) and role_of(name[:-1]) in _PASSAGES and not _has_question(value):
                for id, text in value.items():  # {"passages": {"p1": "..."}}
                    if text_of(text):
                        self._keep(PassageDraft(text_of(text).strip(), f"{place}, {name}", id))
            elif isinstance(value, list) and role_of(name[:-1]) in _PASSAGES and all(map(_is_sentence, value)):
                for number, text in enumerate(value, 1):  # {"passages": ["...", "..."]}
                    self._keep(PassageDraft(text.strip(), f"{place}, {name}, item {number}"))
            elif isinstance(value, list) and role_of(name[:-1]) == "passage" and not _has_question(value):
                self._list_of_passages(value, f"{place}, {name}")
            elif not is_scalar(value):
                self._walk(value, f"{place}, {name}", own or self._texts_beside(loose_before, around))
        if self.items > before:
            self._listed_keys([values[at] for at in roles["key"]], self.collector.awaiting_keys[waiting:], place)
            return None
        if asked := next((values[at] for at in roles["question"] if isinstance(values[at], str) and values[at]), None):
            self.items += 1
            self.collector.skip(place, f"{excerpt(asked)} has no options", text=asked)
            return None
        if own and around and not prose.is_long(own.text) and not roles["passage"]:
            self.collector.skip(place, f"{excerpt(own.text)} has no options", text=own.text)
            return None
        return self._keep(own) if own else None

    def _list_of_passages(self, nodes: list[Any], place: str) -> None:
        """Each is a passage, however short, and not a stray item under the one before it."""
        for number, node in enumerate(nodes, 1):
            self._walk(node, f"{place}, item {number}", None)

    def _texts_beside(self, loose_before: int, around: PassageDraft | None) -> PassageDraft | None:
        """The passage of questions that name none: the texts listed beside them, else the one around or before."""
        count = len(self.loose) - loose_before
        if 1 <= count <= _MOST_TEXTS:
            return self._joined(list(islice(reversed(self.loose.values()), count))[::-1])
        return around or (next(iter(self.loose.values())) if len(self.loose) == 1 else None)

    def _listed_keys(self, values: list[Any], drafts: list[QuestionDraft], place: str) -> None:
        """Keys kept beside the list of questions, in its order or by the questions' ids."""
        listed = next((value for value in values if not is_scalar(value)), None)
        if not listed or any(draft.key or draft.marked for draft in drafts):
            return
        names = [draft.id or draft.number or str(number) for number, draft in enumerate(drafts, 1)]
        keys = [listed.get(name) for name in names] if isinstance(listed, dict) else listed
        if len(keys) != len(drafts) or not all(map(is_scalar, keys)) or keys.count(None) == len(keys):
            self.collector.warn(place, "its list of answers does not line up with its questions, and is not used")
            return
        for draft, key in zip(drafts, keys, strict=True):
            draft.key = text_of(key)

    def _keep(self, passage: PassageDraft) -> PassageDraft:
        self.loose[id(passage)], passage.row = passage, self.collector.row
        if passage.id:
            self.by_id[passage.id] = passage
        return passage


def _is_sentence(value: Any) -> bool:
    return isinstance(value, str) and " " in value.strip()


def _has_question(value: Any) -> bool:
    """Whether any object within a value has a field for a question or for options."""
    if isinstance(value, dict):
        named = any(role_of(name) in ("question", "options") or name == "answers" for name in value)
        return named or any(map(_has_question, value.values()))
    return isinstance(value, list) and any(map(_has_question, value))
