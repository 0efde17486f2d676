"""One SQLite file for each exam, in the user's data folder. docs/web.md describes the format.

A file holds the exam as it was read, so no reader is needed to open it again.
"""

from __future__ import annotations

import json
import os
import re
import secrets
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

import platformdirs
from filelock import FileLock

from whichone.core.files import TEMPORARY, atomic, writing
from whichone.core.schema import InputError
from whichone.formats.summary import Notice, SkippedQuestion, Summary
from whichone.web.exams import records
from whichone.web.exams.history import Step
from whichone.web.exams.originals import has_originals
from whichone.web.exams.records import ExamState
from whichone.web.exams.uploads import Upload
from whichone.web.refusals import Conflict, Missing

VERSION = 2
_SCHEMA = f"""
PRAGMA user_version = {VERSION};
CREATE TABLE exam (summary TEXT NOT NULL, has_originals INTEGER NOT NULL, stopped INTEGER NOT NULL, printing TEXT);
CREATE TABLE upload (name TEXT NOT NULL, key_name TEXT, options TEXT NOT NULL, content BLOB NOT NULL, key_content BLOB);
CREATE TABLE steps (
    revision INTEGER PRIMARY KEY, made REAL NOT NULL, title TEXT NOT NULL, questions INTEGER NOT NULL,
    kind TEXT NOT NULL, said TEXT NOT NULL, patch TEXT NOT NULL, tab TEXT NOT NULL DEFAULT '', reverses INTEGER
);
CREATE TABLE verdicts (judge TEXT, wording TEXT, verdict TEXT NOT NULL, PRIMARY KEY (judge, wording));
"""
_NOTICES = ("skipped", "warnings", "left_out", "changed_keys")
_GONE = "There is no such exam on this computer. It may have been deleted, perhaps in another tab."


def data_folder() -> Path:
    """The folder for the teacher's work: `WHICHONE_DATA`, else `whichone` in the user's data folder."""
    chosen = os.environ.get("WHICHONE_DATA")
    return Path(chosen).expanduser().absolute() if chosen else platformdirs.user_data_path("whichone", appauthor=False)


@dataclass(frozen=True)
class Listing:
    """A line of the list of exams. One that cannot be opened has a `problem`."""

    id: str
    title: str
    changed: float
    file_name: str = ""
    questions: int = 0
    problem: str = ""


class ExamFile:
    def __init__(self, folder: Path, id: str) -> None:
        if not re.fullmatch(r"\w[\w ().-]{0,200}", id):
            raise Missing(_GONE)
        self.id = id
        self.path = folder / f"{id}.sqlite"

    @classmethod
    def create(cls, folder: Path, upload: Upload, summary: Summary, read: ExamState) -> ExamFile:
        file = cls(folder, secrets.token_hex(6))
        with writing(folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)  # Exams are secrets, on a shared computer too.
        with (
            _adding_lock(folder),
            atomic(file.path) as temporary,
            file._errors(),
            closing(sqlite3.connect(temporary)) as database,
            database,
        ):
            database.executescript(_SCHEMA)
            about = [json.dumps(asdict(summary)), has_originals(read.bank)]
            database.execute("INSERT INTO exam (summary, has_originals, stopped) VALUES (?, ?, 0)", about)
            given = [upload.name, upload.key_name, json.dumps(upload.options), upload.content, upload.key_content]
            database.execute("INSERT INTO upload VALUES (?, ?, ?, ?, ?)", given)
            _insert_step(database, 0, Step(f"Read {upload.name}", read.by_id, "read"), read)
        return file

    def delete(self) -> None:
        with writing(self.path):
            self.path.unlink(missing_ok=True)
            self.path.with_suffix(".sqlite-journal").unlink(missing_ok=True)

    def listing(self) -> Listing:
        try:
            with self._open(migrate=False) as database:
                last = "SELECT title, made, name, questions FROM steps, upload ORDER BY revision DESC LIMIT 1"
                return Listing(self.id, *database.execute(last).fetchone())
        except InputError as error:
            return Listing(self.id, self.path.name, self.path.stat().st_mtime, problem=str(error))

    def summary(self) -> Summary:
        with self._open() as database:
            fields = json.loads(database.execute("SELECT summary FROM exam").fetchone()[0])
        notices = {
            kind: [(SkippedQuestion if "stem" in each else Notice)(**each) for each in fields[kind]]
            for kind in _NOTICES
        }
        return Summary(**fields | notices)

    def upload(self) -> Upload:
        with self._open() as database:
            *files, options = database.execute(
                "SELECT name, content, key_name, key_content, options FROM upload"
            ).fetchone()
        name, content, key_name, key_content = files
        return Upload(name, content, key_name, key_content, json.loads(options))

    def has_originals(self) -> bool:
        """Whether the upload knew more than the records hold."""
        with self._open() as database:
            return bool(database.execute("SELECT has_originals FROM exam").fetchone()[0])

    def steps(self, after: int) -> list[Step]:
        with self._open() as database:
            later = "SELECT said, patch, kind, tab, reverses FROM steps WHERE revision > ? ORDER BY revision"
            return [
                Step(said, {id: each and records.from_json(each) for id, each in json.loads(patch).items()}, *rest)
                for said, patch, *rest in database.execute(later, [after])
            ]

    def add_step(self, revision: int, step: Step, result: ExamState) -> None:
        with self._open() as database:
            try:
                _insert_step(database, revision, step, result)
            except sqlite3.IntegrityError:
                raise Conflict("Another running whichone changed this exam at the same moment. Try again.") from None

    def verdicts(self, judge: str) -> dict[str, dict[str, Any]]:
        """What was made of each wording of a question. See `verdicts.judge_of`."""
        with self._open() as database:
            rows = database.execute("SELECT wording, verdict FROM verdicts WHERE judge = ?", [judge])
            return {wording: json.loads(verdict) for wording, verdict in rows}

    def add_verdict(self, judge: str, wording: str, verdict: dict[str, Any]) -> None:
        with self._open() as database:
            database.execute("REPLACE INTO verdicts VALUES (?, ?, ?)", [judge, wording, json.dumps(verdict)])

    def is_stopped(self) -> bool:
        """Whether the teacher has stopped the model."""
        with self._open() as database:
            return bool(database.execute("SELECT stopped FROM exam").fetchone()[0])

    def set_stopped(self, stopped: bool) -> None:
        with self._open() as database:
            database.execute("UPDATE exam SET stopped = ?", [stopped])

    def printing(self) -> dict[str, Any]:
        """What was chosen for the last download, such as the shuffle number."""
        with self._open() as database:
            return dict(json.loads(database.execute("SELECT printing FROM exam").fetchone()[0] or "{}"))

    def set_printing(self, choice: dict[str, Any]) -> None:
        with self._open() as database:
            database.execute("UPDATE exam SET printing = ?", [json.dumps(choice)])

    @contextmanager
    def _open(self, migrate: bool = True) -> Iterator[sqlite3.Connection]:
        """One transaction."""
        if not self.path.exists():
            raise Missing(_GONE)
        with self._errors(), closing(sqlite3.connect(address_of(self.path), uri=True)) as database, database:
            if (version := database.execute("PRAGMA user_version").fetchone()[0]) > VERSION:
                cause = f"the exam was saved in format {version}, and this whichone reads up to format {VERSION}"
                raise InputError(cause, "Upgrade whichone.", str(self.path))
            if version == 1 and migrate:
                _migrate_from_1(database)
            yield database

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            remedy = "Check that the disk has room and can be written to. If the file is damaged, restore a copy."
            raise InputError(f"the saved exam cannot be used ({error})", remedy, str(self.path)) from error


def address_of(path: PurePath) -> str:
    """SQLite's address of a file that exists. `mode=rw` never creates one, so nothing brings a deleted exam back.

    SQLite takes no host, so a folder on the network, such as //server/share, is written as a path after an empty one.
    """
    name = path.as_posix()
    return f"file://{quote(os.fsencode(name if name.startswith('/') else f'/{name}'), safe='/:')}?mode=rw"


def remove_unfinished(folder: Path) -> None:
    """Delete what a program that was killed while it stored an upload left behind."""
    if any(folder.glob(f"{TEMPORARY}*")):
        with suppress(OSError), _adding_lock(folder):
            for path in folder.glob(f"{TEMPORARY}*"):
                path.unlink()


def _adding_lock(folder: Path) -> FileLock:
    """Held while an upload is stored, so that another server does not take its temporary file for a leftover."""
    return FileLock(folder.with_suffix(".lock"))


def _migrate_from_1(database: sqlite3.Connection) -> None:
    """In format 1 no step knew its tab, an undo reversed the last edit that stood, and a redo the last undo."""
    database.execute("BEGIN IMMEDIATE")
    if database.execute("PRAGMA user_version").fetchone()[0] != 1:  # Another thread or server was first.
        return
    database.execute("ALTER TABLE exam ADD printing TEXT")
    database.execute("ALTER TABLE steps ADD tab TEXT NOT NULL DEFAULT ''")
    database.execute("ALTER TABLE steps ADD reverses INTEGER")
    done: list[int] = []
    undone: list[int] = []
    for revision, kind in database.execute("SELECT revision, kind FROM steps ORDER BY revision").fetchall():
        if kind in ("undo", "redo"):
            reverses = (done if kind == "undo" else undone).pop()
            database.execute("UPDATE steps SET reverses = ? WHERE revision = ?", [reverses, revision])
        (undone if kind == "undo" else done).append(revision)
    database.execute("PRAGMA user_version = 2")


def listings(folder: Path) -> list[Listing]:
    """The latest first."""
    found = []
    for path in folder.glob("*.sqlite"):
        try:
            found.append(ExamFile(folder, path.stem).listing())
        except Missing:
            continue
    return sorted(found, key=lambda listing: -listing.changed)


def _insert_step(database: sqlite3.Connection, revision: int, step: Step, result: ExamState) -> None:
    patch = {id: record and records.to_json(record) for id, record in step.patch.items()}
    title, said = (text.encode(errors="replace").decode() for text in (result.outline.title, step.said))
    row = [revision, time.time(), title, len(result.passage_ids), step.kind, said, json.dumps(patch, default=str)]
    database.execute("INSERT INTO steps VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", [*row, step.tab, step.reverses])
