"""Which bold, italics and underlining the students may see."""

from __future__ import annotations

import re
from collections.abc import Sequence

from whichone.core.layout import Block, Span
from whichone.core.schema import Question

STYLES = ("bold", "italic", "underline")
CHOICE = re.compile(r"^\W?[A-Ha-h][.)]|\b(?:True|False|TRUE|FALSE|Yes|No|T|F)\b(?=\W*$|\s*/|\s+(?:False|FALSE|F|No)\b)")
_FIRST_TO_LAST_WORD = re.compile(r"[^\W_](?:.*[^\W_])?")


def option_spans(question: Question) -> list[list[Span]]:
    """Each option's spans, without a style that could give the key away: one that is on the key alone, or on the whole
    of a few options. The underlined letters of a question on pronunciation are in every option, so they stay."""
    spans, hidden = [question.layout.spans_in_option(option) for option in question.options], set()
    for style in {span.kind for own in spans for span in own}.intersection(STYLES):
        lengths = [sum(span.end - span.start for span in own if span.kind == style) for own in spans]
        having = [place for place, length in enumerate(lengths) if length]
        whole = [place for place in having if lengths[place] >= len(question.options[place].rstrip(". "))]
        if [question.key_index] in (having, whole) or (
            style != "italic" and whole == having and 2 * len(whole) <= len(spans)
        ):
            hidden.add(style)
    return [[span for span in own if span.kind not in hidden] for own in spans]


def stem_spans(question: Question) -> Sequence[Span]:
    """Without a layout, each emphasised part is bold where it first stands as whole words."""
    spans = list(question.layout.spans_in(question.text))
    if any(span.kind in STYLES for span in spans):
        return spans
    for part in (match[0] for text in question.emphasised for match in _FIRST_TO_LAST_WORD.finditer(text)):
        for match in re.finditer(rf"(?<!\w){re.escape(part)}(?!\w)", question.text):
            if all(match.end() < span.start or span.end < match.start() for span in spans if span.kind == "bold"):
                spans.append(Span(*match.span(), "bold"))
                break
    return spans


def task_spans(block: Block) -> Sequence[Span]:
    """A block's spans, without a style that only some choices of a question have, as in "**True** / False"."""
    lines = [
        (line.start() + choice.start(), line.end() if not choice.start() else line.start() + choice.end())
        for line in re.finditer(".+", block.text)
        for choice in CHOICE.finditer(line[0])
    ]
    hidden = set()
    for style in STYLES if block.kind == "other question" else ():
        marked = [
            any(span.kind == style and span.start <= start and end - 1 <= span.end for span in block.spans)
            for start, end in lines
        ]
        hidden |= {style} if any(marked) and not all(marked) else set()
    return [
        span
        for span in block.spans
        if span.kind not in hidden or not any(span.start < end and start < span.end for start, end in lines)
    ]
