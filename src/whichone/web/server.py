"""Running the app on this computer's loopback address."""

from __future__ import annotations

import logging
import socket
import threading
import time
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import uvicorn
from filelock import FileLock, Timeout

from whichone.core.files import write_text, writing
from whichone.core.schema import InputError
from whichone.web.app import create_app
from whichone.web.exams.exam_file import data_folder
from whichone.web.exams.records import digest
from whichone.web.model import Model

log = logging.getLogger(__name__)

HOST = "127.0.0.1"
USUAL_PORT = 8000


def listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError as error:
        raise InputError(f"port {port} cannot be used ({error.strerror})", "Choose another with --port.") from error


def serve(model: Model, listening: socket.socket, open_browser: bool = False) -> None:
    """Serve until Ctrl+C or the page's Quit button. The model loads meanwhile."""

    def quit() -> None:
        server.should_exit = True

    # uvicorn's own logging needs a terminal, which a desktop shortcut does not have.
    config = uvicorn.Config(create_app(model, quit), log_config=None, log_level="warning", timeout_graceful_shutdown=3)
    server = uvicorn.Server(config)
    log.info("Serving at %s. Press Ctrl+C to stop.", _address(listening))
    if open_browser:  # In a thread, because some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[_address(listening)], daemon=True).start()
    server.run([listening])


def open_page(model: Model, settings: str = "") -> None:
    """What a desktop icon does: show the page that runs with these `settings`, or else serve one on a free port."""
    note = data_folder() / f"page-{digest(settings)[:8]}.address"
    with _only_one(note.with_suffix(".lock")) as is_first:
        if not is_first:
            time.sleep(0.5)  # After a double click, the other may be about to write its address.
            log.info("whichone is already running at %s.", address := note.read_text(encoding="utf-8"))
            webbrowser.open(address)
            return
        try:
            listening = listen(USUAL_PORT)
        except InputError:
            listening = listen(0)
        with listening:
            write_text(note, _address(listening))
            serve(model, listening, open_browser=True)


@contextmanager
def _only_one(path: Path) -> Iterator[bool]:
    """Whether this is the only program that holds the lock. The system frees the lock however the program ends."""
    lock = FileLock(path, blocking=False)
    with writing(data_folder()), suppress(Timeout):
        lock.acquire()
    try:
        yield lock.is_locked
    finally:
        lock.release()


def _address(listening: socket.socket) -> str:
    return f"http://{HOST}:{listening.getsockname()[1]}"
