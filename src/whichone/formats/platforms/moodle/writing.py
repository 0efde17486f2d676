"""Writing Moodle XML or GIFT.

A bank that was read from the same format is its file again, with nothing changed but the edits. That file is read
back before it is written. If a question would then have another passage or place than it has in the bank, the items are
put in the bank's order, and if that is not enough, our own comments say what belongs together.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, BinaryIO

from whichone.core.schema import Passage
from whichone.formats import bank as own_format
from whichone.formats.omissions import Omissions
from whichone.formats.platforms import exporting, notes
from whichone.formats.platforms.collecting import question_draft
from whichone.formats.platforms.items import ItemKind
from whichone.formats.platforms.moodle.document import Dialect
from whichone.formats.platforms.moodle.entries import Entries, Entry, ReadFile
from whichone.formats.summary import counted, log

_BEFORE, _AT, _AFTER = -1, 0, 1
_Place = tuple[int, int]  # Beside which entry or item, and on which side of it.


def write(dialect: Dialect, bank: Sequence[Passage], stream: BinaryIO, omissions: Omissions) -> None:
    layout = _Layout(Entries(bank, dialect, omissions))
    text = next(layout.faithful_texts(bank))
    stream.write(text.encode())
    exporting.warn_of_suffix(text, omissions)
    exporting.warn_of_missing_keys(layout.entries.unscored, omissions)
    if layout.entries.always_shuffles:
        exporting.warn_of_shuffling(layout.entries.at_risk, omissions)
    else:
        exporting.warn_of_shuffling(layout.entries.at_risk, omissions, 'turn off "Shuffle the choices?" there')
    if kept := sum(item.kind is ItemKind.OTHER for item in layout.others):
        log.info("%s keeps, unchanged, the %s skipped in reading", omissions.name, counted(kept, "question"))


class _Layout:
    def __init__(self, entries: Entries) -> None:
        self.entries = entries
        self.dialect = entries.dialect
        files = list(entries.files.values())
        self.document = files[0].document if files else self.dialect.empty
        self.line_end = "\r\n" if next(iter(entries.files), "").partition("\n")[0].endswith("\r") else "\n"
        self.items = [item for file in files for item in file.document.items]
        self.position = {item: index for index, item in enumerate(self.items)}
        self.follower = {
            a: b for file in files for a, b in zip(file.document.items, file.document.items[1:], strict=False)
        }
        sets = (each for file in files for each in file.pairing.sets if each.stems or each.details is not None)
        in_bank = {item for each in sets for item in (*each.descriptions, *each.stems)}
        self.others = {
            item: Entry(item.source, item.content.category, item) for item in self.items if item not in in_bank
        }
        self.in_order = [entry for each in entries.passages for entry in (*each.openers, *each.questions)]

    def faithful_texts(self, bank: Sequence[Passage]) -> Iterator[str]:
        """The texts that read back as the bank, the least changed first."""
        for arrange in (self._in_the_files_order, self._in_the_banks_order) if self.items else ():
            text = self._text(arrange(), with_notes=False)
            read = self.entries.files.get(text) or ReadFile.of(text, self.dialect)
            if list(_rows_as_read(read)) == list(_rows(bank)):
                yield text
        yield self._text(self._in_the_banks_order(), with_notes=True)

    def _in_the_files_order(self) -> list[Entry]:
        """What is new stands beside its neighbours in the bank."""
        places = {entry: (self.position[item], _AT) for item, entry in self.others.items()}
        furthest = 0
        for passage in self.entries.passages:
            first = next((entry.item for entry in passage.questions if entry.item), None)
            place = (self.position[first], _BEFORE) if first else self._after_questions_from(furthest)
            for entry in (*passage.openers, *passage.questions):
                places[entry] = (self.position[entry.item], _AT) if entry.item else place
                if entry.item and (not first or entry.item.kind is ItemKind.CHOICE):
                    place = (self.position[entry.item], _AFTER)
                furthest = max(furthest, places[entry][0])
        return sorted(places, key=places.__getitem__)

    def _after_questions_from(self, position: int) -> _Place:
        """A new passage does not come between a passage and its questions of other types."""
        while position + 1 < len(self.items) and self.items[position + 1].kind is ItemKind.OTHER:
            position += 1
        return position, _AFTER

    def _in_the_banks_order(self) -> list[Entry]:
        """Questions of other types stay behind their neighbour in the file, and all else stays in front of it."""
        places = {entry: (index, _AT) for index, entry in enumerate(self.in_order)}
        index_of = {entry.item: index for index, entry in enumerate(self.in_order)}
        last, waiting = -1, list[Entry]()
        for item in self.items:
            if item in index_of:
                last = index_of[item]
                is_first = last > 0 and not self.in_order[last - 1].text  # Its passage's note stays next to it.
                places |= dict.fromkeys(waiting, (last - is_first, _BEFORE))
                waiting = []
            elif item in self.others and item.kind is ItemKind.OTHER and not waiting:
                places[self.others[item]] = (last, _AFTER)
            elif item in self.others:
                waiting.append(self.others[item])
        return sorted(places, key=places.__getitem__) + waiting

    def _text(self, entries: list[Entry], *, with_notes: bool) -> str:
        within = self._within_a_passage(entries) if with_notes else set()
        parts, category = [self.document.head], ""
        shown = [entry for entry in entries if entry.text or with_notes]
        for entry, following in zip(shown, [*shown[1:], None], strict=True):
            kind = entry.item.kind if entry.item else None
            aside = self._comment(notes.spell(notes.ASIDE, {})) if entry in within else ""
            if kind is ItemKind.CATEGORY:
                category = entry.category
            elif entry.category not in ("", category) and kind is not ItemKind.FILLER:
                category = entry.category
                parts += [aside, self._new(self.dialect.category(category))]
            text = self._new(entry.text) if entry.is_new else entry.text
            if with_notes:
                text = self.dialect.without_notes(text)
                is_aside = entry.item in self.others and kind in (ItemKind.CATEGORY, ItemKind.DESCRIPTION)
                parts.append(aside if is_aside else self._comment(entry.note))
            parts.append(text)
            if following and not (following.item and entry.item and self.follower.get(entry.item) is following.item):
                parts.append(self._new(self.dialect.separator(text)))
        return "".join([*parts, self.document.tail])

    def _within_a_passage(self, entries: list[Entry]) -> set[Entry]:
        """The entries that stand after the start of a passage, up to its last question."""
        starts = {passage.openers[0] for passage in self.entries.passages}
        in_bank = set(self.in_order)
        within, is_within = set(), False
        for entry in reversed(entries):
            is_within = entry not in starts if entry in in_bank else is_within
            if is_within:
                within.add(entry)
        return within

    def _comment(self, note: str) -> str:
        return self._new(self.dialect.comment(note)) if note else ""

    def _new(self, text: str) -> str:
        return text.replace("\n", self.line_end)


def _rows(bank: Sequence[Passage]) -> Iterator[tuple[Any, ...]]:
    for passage in bank:
        about = passage.text, own_format.passage_details(passage)
        for question in passage.questions:
            yield about, question.text, list(question.options), question.key_index, question.id, dict(question.extra)


def _rows_as_read(file: ReadFile) -> Iterator[tuple[Any, ...]]:
    for each in file.pairing.sets:
        for item, stem in each.stems.items():
            draft = question_draft(item, stem, file.pairing.question_details.get(item))
            key = draft.marked[0] if len(draft.marked) == 1 else None
            yield (each.text, each.details or {}), draft.text, draft.options, key, draft.id, draft.extra
