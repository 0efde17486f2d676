"""The page's templates. They escape users' text, and the page's scripts build no HTML of their own from it."""

from __future__ import annotations

import re
from pathlib import Path

from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from whichone.analysis.audit.finding import SEVERITIES
from whichone.core.layout import Span
from whichone.core.progress import duration, size
from whichone.core.schema import LETTERS, Question
from whichone.core.shuffling import referring_options
from whichone.formats.registry import INPUT_FORMATS
from whichone.formats.summary import counted, some
from whichone.report.findings import chance_words
from whichone.web.guard import MOST_BYTES
from whichone.web.reading_options import KEY_STYLES
from whichone.web.styled import styled


def _stem(question: Question) -> Markup:
    """Format 1 knew only which words of a stem stood out, and not where or how."""
    spans = question.layout.spans_in(question.text)
    if question.emphasised and not spans:
        words = re.finditer(rf"(?<!\w)(?:{'|'.join(map(re.escape, question.emphasised))})(?!\w)", question.text)
        spans = tuple(Span(*found.span(), "bold") for found in words)
    return styled(question.text, spans)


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
_templates.filters.update(counted=counted, duration=duration, size=size, some=some, chance_words=chance_words)
_templates.filters.update(styled=styled, stem=_stem)
_templates.tests.update(referring=lambda question: bool(referring_options(question)))


def render(template: str, **values: object) -> HTMLResponse:
    return HTMLResponse(_templates.get_template(template).render(**values).encode(errors="replace"))
