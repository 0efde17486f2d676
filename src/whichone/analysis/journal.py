"""Answers saved as they come, so that an interrupted command goes on where it stopped."""

from __future__ import annotations

import contextlib
import functools
import hashlib
import json
import logging
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from whichone.core import banks
from whichone.core.files import cache_dir, write_text, writing
from whichone.core.schema import Answer, Explanation, Passage, Question
from whichone.readers.reader import Reader

log = logging.getLogger(__name__)

Result = TypeVar("Result", Answer, Explanation)


class Journal:
    """One model's answers, a line each: a digest of the question, the probabilities, the warnings and any evidence.

    It holds no passage or question.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.used: set[str] = set()
        with writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            self.saved = self._read()

    def _read(self) -> dict[str, list[Any]]:
        saved = {}
        for line in self.path.read_bytes().splitlines() if self.path.exists() else ():
            with contextlib.suppress(ValueError, TypeError):  # The line that was being written when a run was killed.
                name, probabilities, warnings, *evidence = json.loads(line)
                saved[name] = [[float(each) for each in probabilities], tuple(warnings), *evidence]
        return saved

    def add(self, name: str, answer: Answer) -> None:
        evidence = [answer.sentences, answer.weights] if isinstance(answer, Explanation) else []
        self.saved[name] = [answer.probabilities, answer.warnings, *evidence]
        with writing(self.path), self.path.open("a", encoding="utf-8") as file:
            file.write("\n" + json.dumps([name, *self.saved[name]]))  # The line break first: it ends a torn line.

    def forget_used(self) -> None:
        """What other unfinished runs saved stays."""
        if kept := [json.dumps([name, *fields]) for name, fields in self._read().items() if name not in self.used]:
            write_text(self.path, "\n".join(kept))
        else:
            self.path.unlink(missing_ok=True)


class JournalledReader(Reader):
    """A reader that asks its model only what its journal in `folder` lacks. A refusal is asked again."""

    def __init__(self, original: Reader, folder: Path) -> None:
        super().__init__(original.name, original._scorer, original._temperature)
        self.original = original
        self.journal = Journal(journal_path(folder, original))

    @functools.cached_property
    def hurried(self) -> JournalledReader:
        hurried = self.original.hurried
        return self if hurried is self.original else JournalledReader(hurried, self.journal.path.parent)

    def answer_each(self, bank: Iterable[Passage], *, progress: bool = True) -> Iterator[Answer]:
        return self._each(banks.as_bank(bank), lambda left: self.original.answer_each(left, progress=progress), _answer)

    def explain_each(self, bank: Iterable[Passage], *, progress: bool = True) -> Iterator[Explanation]:
        return self._each(
            banks.as_bank(bank), lambda left: self.original.explain_each(left, progress=progress), _explanation
        )

    def _each(
        self,
        bank: Sequence[Passage],
        ask: Callable[[list[Passage]], Iterator[Result]],
        restore: Callable[[Passage, Question, list[Any]], Result | None],
    ) -> Iterator[Result]:
        rows: list[tuple[str, Result | None]] = []
        left = []
        for passage in bank:
            missing = []
            for question in passage.questions:
                fields = self.journal.saved.get(name := _digest(passage, question))
                rows.append((name, restore(passage, question, fields) if fields else None))
                if rows[-1][1] is None:
                    missing.append(question)
            left.append(replace(passage, questions=missing))
        fresh = ask(left)  # Here, and not in the generator, so that a bank past the limits is refused at once.

        def results() -> Iterator[Result]:
            for name, saved in rows:
                self.journal.used.add(name)
                result = saved or next(fresh)
                if saved is None and result.answered:
                    self.journal.add(name, result)
                yield result

        return results()


def _digest(passage: Passage, question: Question) -> str:
    """Names a question by all that a model sees of it."""
    return hashlib.sha256(json.dumps([passage.text, question.text, *question.options]).encode()).hexdigest()[:32]


def _answer(_: Passage, question: Question, fields: list[Any]) -> Answer | None:
    return Answer(question, *fields[:2])


def _explanation(passage: Passage, question: Question, fields: list[Any]) -> Explanation | None:
    if len(fields) < 4:  # It was answered without evidence.
        return None
    sentences = [(start, end) for start, end in fields[2]]
    return Explanation(question, *fields[:2], passage=passage.text, sentences=sentences, weights=fields[3])


def journal_path(folder: Path, reader: Reader) -> Path:
    return folder / f"{reader.fingerprint}.jsonl"


@contextlib.contextmanager
def resuming(reader: Reader, bank: Sequence[Passage], folder: Path | None = None) -> Iterator[Reader]:
    """The reader, with a journal. It stays in `folder`; with none, it is in the cache until the block ends well."""
    if not reader.resumable or isinstance(reader, JournalledReader) or not (place := folder or _cache_folder()):
        yield reader
        return
    journalled = JournalledReader(reader, place)
    saved = journalled.journal.saved
    if saved and (done := sum(_digest(p, question) in saved for p in bank for question in p.questions)):
        log.info("Resuming: %s of %s questions are already answered.", f"{done:,}", f"{banks.count(bank):,}")
    yield journalled
    if folder is None:
        for each in {journalled, journalled.hurried}:
            each.journal.forget_used()


def _cache_folder() -> Path | None:
    folder = cache_dir() / "journals"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        log.warning(
            "%s cannot be written, so this run cannot be resumed. Set WHICHONE_CACHE to a folder that can.", folder
        )
        return None
    return folder
