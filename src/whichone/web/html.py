"""The page's templates. They escape users' text, and the page's scripts build no HTML of their own from it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from pathlib import Path

from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from whichone.analysis.audit.finding import SEVERITIES
from whichone.core.progress import duration
from whichone.core.schema import LETTERS
from whichone.core.shuffling import referring_options
from whichone.formats.registry import INPUT_FORMATS
from whichone.formats.summary import counted
from whichone.web.guard import MOST_BYTES
from whichone.web.refusals import KEY_STYLES, in_the_pages_words


def _around(text: str, parts: Sequence[str]) -> list[str]:
    """The text in pieces, of which every second is one of the parts."""
    return re.split(rf"(?<!\w)({'|'.join(map(re.escape, parts))})(?!\w)", text) if parts else [text]


_templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals.update(
    letters=LETTERS, severities=SEVERITIES, key_styles=KEY_STYLES, input_formats=INPUT_FORMATS, most_bytes=MOST_BYTES
)
_templates.filters.update(counted=counted, duration=duration, plain=in_the_pages_words, around=_around)
_templates.tests.update(referring=lambda question: bool(referring_options(question)))


def render(template: str, **values: object) -> HTMLResponse:
    return HTMLResponse(_templates.get_template(template).render(**values).encode(errors="replace"))
