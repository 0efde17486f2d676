"""The model, which is downloaded and loaded behind the page so that nothing else waits for it."""

from __future__ import annotations

import asyncio
import logging
import threading
from collections.abc import Callable

from whichone.analysis.audit import beyond
from whichone.core import progress
from whichone.core.schema import InputError
from whichone.readers.reader import Reader
from whichone.web.refusals import Unavailable

log = logging.getLogger(__name__)


class Model:
    """It is loading until it has either a `reader` or a `failure`. `url` is that of a model on another server."""

    def __init__(self, load: Callable[[], Reader], url: str | None = None) -> None:
        self.url = url
        self.reader: Reader | None = None
        self.failure = ""
        self.progress: progress.Progress | None = None  # Of the download, or of what follows it.
        self.on_change: Callable[[], None] = lambda: None
        self._load = load
        self._loading = threading.Lock()

    @classmethod
    def loaded(cls, reader: Reader) -> Model:
        model = cls(lambda: reader)
        model.reader = reader
        return model

    @property
    def state(self) -> str:
        return "ready" if self.reader else "failed" if self.failure else "loading"

    def start(self) -> None:
        """Begin to load, or try again after a failure. A download does not keep the program from ending."""
        if self.reader is None and self._loading.acquire(blocking=False):
            self.failure, self.progress = "", None
            threading.Thread(target=self._run, name="whichone-loading", daemon=True).start()

    def now(self) -> Reader:
        """The reader, or a refusal that says why there is none."""
        if self.reader is None:
            raise Unavailable(self.failure or "The model is not ready yet. Try again when it is.")
        return self.reader

    async def when_ready(self) -> Reader:
        while self.state == "loading":
            await asyncio.sleep(0.1)
        return self.now()

    def _run(self) -> None:
        try:
            with progress.reported_to(self._note_progress):
                reader = self._load()
                reader.answer("It is ready.", "Is it ready?", ["Yes", "No"])  # The first answer prepares the model.
            beyond(reader)  # This asks the model once, so that no page has to wait for it.
            self.reader = reader
        except Exception as error:  # Nobody waits on this thread, so the page must be told.
            self.failure = f"The model could not be loaded. {error if isinstance(error, InputError) else repr(error)}"
            log.warning("%s", self.failure)
        finally:
            self._loading.release()
        self.on_change()

    def _note_progress(self, step: progress.Progress) -> None:
        self.progress = step
