"""`whichone serve`"""

from __future__ import annotations

import logging
from typing import Annotated, Any

import typer

from whichone.cli import running
from whichone.readers import loading
from whichone.readers.reader import Reader

Port = Annotated[
    int | None, typer.Option(metavar="N", min=0, max=65535, help="The port: 8000 if not given, 0 for any free one.")
]


def serve(
    model: running.Model = None,
    port: Port = None,
    open_browser: Annotated[bool, typer.Option("--open", help="Open the page in your browser.")] = False,
    device: running.Device = "auto",
    runtime: running.Runtime = "auto",
    precision: running.Precision = "auto",
    threads: running.Threads = None,
    encoder: running.EncoderFolder = None,
    url: running.Url = None,
) -> None:
    """Check, fix and print exams in a web page, for this computer only. It has a JSON API too."""
    from whichone.web import server
    from whichone.web.model import Model

    flags = {"device": device, "runtime": runtime, "precision": precision, "threads": threads, "encoder": encoder}
    options: dict[str, Any] = {**flags, "url": url}
    loading.check(model, **options)

    def load() -> Reader:
        reader = running.load(model, **options)
        logging.getLogger("whichone.progress").setLevel(logging.WARNING)  # The page shows how far its checks are.
        return reader

    if open_browser and port is None:
        server.open_page(Model(load, url), repr([model, options]))
        return
    with server.listen(server.USUAL_PORT if port is None else port) as socket:
        server.serve(Model(load, url), socket, open_browser)
