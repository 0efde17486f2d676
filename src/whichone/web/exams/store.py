"""The exams on this computer: adding, opening and deleting them, and having the model check those that are open."""

from __future__ import annotations

import logging
import threading
import time
from collections import deque
from pathlib import Path
from statistics import fmean

from whichone.analysis.audit import check_with_model
from whichone.web.attachments import stem
from whichone.web.exams import exam_file
from whichone.web.exams.exam_file import ExamFile
from whichone.web.exams.open_exam import OpenExam
from whichone.web.exams.records import ExamState
from whichone.web.exams.uploads import Upload
from whichone.web.exams.verdicts import Verdict
from whichone.web.model import Model
from whichone.web.refusals import Missing

log = logging.getLogger(__name__)

MOST_OPEN = 8  # In memory. The model's work on any other goes on when it is opened again.


class ExamStore:
    def __init__(self, model: Model, folder: Path) -> None:
        self.model = model
        self.folder = folder
        self._open: dict[str, OpenExam] = {}  # The least lately used first.
        self._lock = threading.Lock()
        self._seconds: deque[float] = deque(maxlen=40)  # For each of the last questions.

    def add(self, upload: Upload) -> str:
        """Read and store an exam, and return its id."""
        bank, summary = upload.read()
        return ExamFile.create(self.folder, upload, summary, ExamState.of(bank, summary.title or stem(upload.name))).id

    def open(self, id: str) -> OpenExam:
        with self._lock:
            self._open[id] = exam = self._open.pop(id, None) or OpenExam(ExamFile(self.folder, id), self.model)
            if len(self._open) > MOST_OPEN:
                del self._open[next(iter(self._open))]
            return exam

    def delete(self, id: str) -> None:
        with self._lock:
            self._open.pop(id, None)
            ExamFile(self.folder, id).delete()

    def remove_unfinished(self) -> None:
        exam_file.remove_unfinished(self.folder)

    def seconds_for(self, questions: int) -> float | None:
        """How long the model will take, once it has read enough to tell."""
        seconds = self._seconds.copy()
        return questions * fmean(seconds) if len(seconds) > 2 else None

    def check_next(self) -> bool:
        """The exams' turn in the `Worker`. The one that was last opened or edited goes first."""
        with self._lock:
            latest_first = sorted(self._open.values(), key=lambda exam: -exam.verdicts.queued_at)
        return self.model.reader is not None and any(map(self._check_next_of, latest_first))

    def _check_next_of(self, exam: OpenExam) -> bool:
        started = time.monotonic()
        try:
            if (waiting := exam.next_for_model()) is None:
                return False
            id, wording, passage = waiting
            (checked,) = check_with_model(self.model.now(), [passage])
            exam.add_verdict(id, wording, Verdict.of(checked))
            self._seconds.append(time.monotonic() - started)
        except Missing:
            exam.give_up("")
            return False
        except Exception as error:  # Nobody waits on this thread, so the page must be told.
            log.warning("The model failed: %r", error)
            exam.give_up(f"The model failed: {error}")
            return False
        return True
