"""An exam in memory, kept in step with its file."""

from __future__ import annotations

import functools
import threading
from collections.abc import Iterable
from dataclasses import dataclass, replace

from whichone.core.schema import InputError, Passage
from whichone.formats.summary import Notice
from whichone.printing.handout import can_edit
from whichone.web.exams import keys, skipped
from whichone.web.exams.edits import Edit
from whichone.web.exams.exam_file import ExamFile
from whichone.web.exams.history import History, Step, Tab, Way
from whichone.web.exams.records import ExamState, is_same
from whichone.web.exams.review import IncrementalChecker, Review
from whichone.web.exams.verdicts import Verdict, VerdictQueue
from whichone.web.model import Model
from whichone.web.refusals import Conflict


@dataclass(frozen=True)
class Snapshot:
    """An exam at one moment. `waiting` holds the ids of the questions that the model is about to read."""

    revision: int
    records: ExamState
    review: Review
    waiting: frozenset[str]


class OpenExam:
    """Any thread may call it."""

    def __init__(self, file: ExamFile, model: Model) -> None:
        self.file = file
        self.summary = file.summary()
        self.verdicts = VerdictQueue(file)
        self._model = model
        self._lock = threading.RLock()
        self._history = History(file.steps(after=-1))
        self.as_read = self._history.at(0)
        self._checker = IncrementalChecker(self.as_read, self.summary)
        if not file.is_stopped():
            self.verdicts.put_first(list(self._history.now.passage_ids), self._history.now)

    @functools.cached_property
    def has_own_document(self) -> bool:
        """Whether the upload is a Word file that can be given back with the edits in it."""
        upload = self.file.upload()
        return can_edit(upload.name, upload.content)

    @functools.cached_property
    def left_out(self) -> list[Notice]:
        """The text of the upload that the exam does not hold in any form."""
        return skipped.not_kept(self.summary.left_out, self.as_read)

    def stamp(self) -> str:
        """Changes whenever the snapshot does."""
        with self._lock:
            self._catch_up()
            verdicts = self.verdicts
            return f"{self._history.revision}.{len(verdicts.by_wording)}.{len(verdicts.waiting)}.{verdicts.queued_at}"

    def snapshot(self) -> Snapshot:
        with self._lock:
            self._catch_up()
            review = self._checker.review(self._history.now, self.verdicts.by_wording)
            return Snapshot(self._history.revision, self._history.now, review, frozenset(self.verdicts.waiting))

    def edit(self, edit: Edit, tab: Tab) -> Step:
        with self._lock:
            self._catch_up()
            history, now = self._history, self._history.now
            if edit.relies_on(now) != edit.relies_on(history.at(edit.revision)):
                raise Conflict("This was changed after you last saw it, perhaps in another tab, so nothing was saved.")
            if edit.begun_at is not None and edit.relies_on(now) != edit.relies_on(history.at(edit.begun_at)):
                edit = edit.over(history.at(edit.begun_at), now)
            return self._take(edit.step(now, history.revision + 1), tab)

    def reversible(self, tab: Tab) -> dict[Way, str | None]:
        """What this tab's Undo and Redo would do."""
        with self._lock:
            return {"undo": self._history.describe("undo", tab), "redo": self._history.describe("redo", tab)}

    def reverse(self, way: Way, tab: Tab, seen: int) -> Step:
        with self._lock:
            self._catch_up()
            return self._take(self._history.reverse(way, tab, seen), tab)

    def propose_keys(self, tab: Tab) -> Step:
        with self._lock:
            now = self.snapshot()
            return self._take(keys.propose(now.records, now.review), tab)

    def confirm_keys(self, tab: Tab, seen: str) -> Step:
        """`seen` is the `Review.proposals_digest` that the tab shows."""
        with self._lock:
            review = self.snapshot().review
            if review.proposals_digest != seen:
                raise Conflict("The proposed keys have just changed, so none was accepted. Look at them again.")
            return self._take(keys.confirm(review), tab)

    def take_keys(self, name: str, content: bytes, tab: Tab) -> Step:
        """From a list of keys that comes after its exam. What is amiss with the list is said with the step."""
        listed, summary = replace(self.file.upload(), key_name=name, key_content=content).read()
        known = set(self.summary.notices())
        news = "".join([f". {notice}" for notice in summary.notices() if notice not in known][:5])
        with self._lock:
            self._catch_up()
            now = self._history.now
            for_skipped = skipped.keys_for_skipped(now, self.summary, summary)
            step = keys.from_list(now, self.as_read, ExamState.of(listed, ""), name, for_skipped)
            if not step.patch:
                raise InputError(f"it changes no key{news}", "Check that it is this exam's.", name)
            return replace(self._take(step, tab), said=step.said + news)

    def run_model(self, wanted: bool) -> None:
        """Once it is stopped, the model reads only what is edited."""
        with self._lock:
            self.file.set_stopped(not wanted)
            self.verdicts.stop()
            if wanted:
                self.verdicts.forget_unanswered()
            self.verdicts.put_first(list(self._history.now.passage_ids) if wanted else [], self._history.now)

    def read_first(self, ids: Iterable[str]) -> None:
        with self._lock:
            self.verdicts.prefer(ids)

    def next_for_model(self) -> tuple[str, str, Passage] | None:
        """The id and wording of the next question that waits, and its passage with it alone.

        One at a time costs no more than several, and an edited question then waits for one other at most.
        """
        with self._lock:
            now = self._history.now
            self.verdicts.use(self._model.now(), now)
            if (id := next(iter(self.verdicts.waiting), None)) is None:
                return None
            passage = now.passage_record(now.passage_ids[id]).passage
            return id, now.wordings[id], replace(passage, questions=[now.question(id)])

    def add_verdict(self, id: str, wording: str, verdict: Verdict) -> None:
        with self._lock:
            self.verdicts.add(id, wording, verdict, self._history.now)

    def give_up(self, why: str) -> None:
        with self._lock:
            self.verdicts.stop(why)

    def _take(self, step: Step, tab: Tab) -> Step:
        now = self._history.now
        if step.kind == "edit" and all(is_same(now.by_id.get(id), record) for id, record in step.patch.items()):
            return Step("Nothing was changed", {})
        self.file.add_step(self._history.revision + 1, replace(step, tab=tab.id), now.patched([step.patch]))
        self._catch_up()
        return step

    def _catch_up(self) -> None:
        """Take in new steps from the file, so that memory holds nothing unsaved, and another server's steps too."""
        if self._model.reader is not None:
            self.verdicts.use(self._model.reader, self._history.now)
        if steps := self.file.steps(after=self._history.revision):
            before = self._history.now.wordings
            self._history.extend(steps)
            now = self._history.now
            self.verdicts.put_first([id for id, wording in now.wordings.items() if before.get(id) != wording], now)
