"""Messages and progress on stderr."""

from __future__ import annotations

import ctypes
import logging
import os
import sys
from pathlib import Path

from rich.console import Console
from rich.live import Live
from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from whichone.core.files import cache_dir
from whichone.core.progress import Progress
from whichone.report.terminal import printable


def log_file() -> Path:
    """Where messages go when whichone was started from its icon. Each start writes it anew."""
    return cache_dir() / "whichone.log"


def without_a_terminal() -> bool:
    """Windows starts a program from its icon with no stdout or stderr. If so, give it the log file for both."""
    if sys.stdout is not None and sys.stderr is not None:
        return False
    try:
        log_file().parent.mkdir(parents=True, exist_ok=True)
        stream = log_file().open("w", buffering=1, encoding="utf-8")
    except OSError:
        stream = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115  (it stays open until the program ends)
    sys.stdout, sys.stderr = sys.stdout or stream, sys.stderr or stream
    return True


def show_in_a_window(message: str) -> None:
    if sys.platform == "win32":
        ctypes.windll.user32.MessageBoxW(None, message, "whichone", 0x10)  # With the error icon.


class Messages(logging.Handler):
    """Prints the library's log. Progress is a bar on a terminal, and a line now and then anywhere else."""

    def __init__(self) -> None:
        super().__init__()
        self.console = Console(stderr=True, soft_wrap=True)
        self.bar: Live | None = None

    def emit(self, record: logging.LogRecord) -> None:
        progress = getattr(record, "progress", None)
        if progress is not None and self.console.is_terminal:
            self._draw(progress)
        elif record.levelno >= logging.WARNING:
            self.say("warning: ", record.getMessage(), "yellow")
        elif record.levelno >= logging.INFO:
            self.say("", record.getMessage())

    def say(self, label: str, message: str, style: str = "") -> None:
        self.console.print(Text.assemble((label, style), printable(message)))

    def clear(self) -> None:
        if self.bar is not None:
            self.bar.stop()
            self.bar = None

    def _draw(self, progress: Progress) -> None:
        if progress.done >= progress.total:
            self.clear()
            return
        if self.bar is None:
            # Results that go to the same terminal are printed above the bar; results in a pipe stay there.
            self.bar = Live(console=self.console, transient=True, redirect_stdout=sys.stdout.isatty())
            self.bar.start()
        row = Table.grid(padding=(0, 1))
        row.add_row(ProgressBar(progress.total, progress.done, width=24), Text(printable(str(progress))))
        self.bar.update(row)
