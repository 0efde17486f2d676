"""`whichone shortcut`"""

from __future__ import annotations

import logging
import os
from pathlib import Path
from typing import Annotated

import typer

from whichone.cli import running
from whichone.readers import loading

log = logging.getLogger(__name__)


def shortcut(
    remove: Annotated[bool, typer.Option("--remove", help="Take the icon away again.")] = False,
    model: running.Model = None,
    encoder: running.EncoderFolder = None,
    url: running.Url = None,
) -> None:
    """Put an icon on the desktop or in the menu that opens the page, with no terminal."""
    from whichone.cli import desktop

    if remove:
        for place in (removed := desktop.remove()):
            log.info("Removed %s.", place)
        if not removed:
            log.info("There is no icon to remove.")
        return
    loading.check(model, encoder=encoder, url=url)
    chosen = {"--model": model and "+".join(map(_from_anywhere, loading.members(model)))}
    chosen |= {"--encoder": encoder and _from_anywhere(encoder), "--url": url}
    for place in desktop.add(["serve", "--open", *(f"{flag}={value}" for flag, value in chosen.items() if value)]):
        log.info("Made %s.", place)
    log.info("Open whichone from that icon. To stop it, press Quit in the page.")


def _from_anywhere(model: loading.Model) -> str:
    """An icon starts in another folder, so a folder's path must be whole. A model's name stays as it is."""
    name = os.fspath(model)
    kind = "prompted:" if name.startswith("prompted:") else ""
    folder = Path(name.removeprefix(kind)).expanduser()
    return f"{kind}{folder.resolve()}" if (folder / "config.json").is_file() else name
