"""A text with its spans as HTML: emphasis, tables, gaps, line numbers and the names of texts.

Every character of the text is kept and none is added, so that static/evidence.js can find a sentence in it. Labels
are attributes, which the style sheet shows.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence

from markupsafe import Markup, escape

from whichone.core.layout import Span

_TAGS = {"bold": "strong", "italic": "em", "underline": "u", "gap": "mark"}
_MARKERS = {"text": "text-name", "line number": "line-number", "picture": "picture"}


def styled(text: str, spans: Sequence[Span]) -> Markup:
    return Markup().join(_pieces(text, spans))


def _pieces(text: str, spans: Sequence[Span]) -> Iterator[str]:
    starting: dict[int, list[Span]] = defaultdict(list)
    cuts = {0, len(text)}
    for span in spans:
        starting[span.start].append(span)
        cuts |= {span.start, span.end}
        if span.kind == "table":
            cuts |= {place + n for place in range(span.start, span.end) if text[place] in "\t\n" for n in (0, 1)}

    covering: list[Span] = []
    table_end = -1
    for start, end in itertools.pairwise([*sorted(cuts), len(text)]):
        if start == table_end:
            yield Markup("</td></tr></table>")
        for span in starting[start]:
            if span.kind == "table" and table_end <= start < span.end:
                table_end = span.end
                yield Markup("<table><tr><td>")
            elif span.kind == "picture" or (span.kind in _MARKERS and span.label):
                yield Markup('<span class="{}" data-label="{}"></span>').format(_MARKERS[span.kind], span.label)
        covering = [span for span in (*covering, *starting[start]) if span.end > start and span.kind in _TAGS]
        piece = escape(text[start:end])
        if start < table_end and piece in ("\t", "\n"):
            yield Markup("<span hidden>{}</span></td>{}<td>").format(piece, Markup("</tr><tr>") * (piece == "\n"))
            continue
        for tag in sorted({_TAGS[span.kind] for span in covering}):
            piece = Markup(f"<{tag}>{{}}</{tag}>").format(piece)
        yield piece
