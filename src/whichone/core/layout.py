"""What a printed paper shows besides the words of its passages and questions."""

from __future__ import annotations

import difflib
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal

SpanKind = Literal["bold", "italic", "underline", "table", "line number", "gap", "text", "picture"]
BlockKind = Literal["title", "heading", "direction", "other question"]


@dataclass(frozen=True)
class Span:
    """The characters `start:end` of a text, and how the paper showed them.

    A "table" has a line for each row and a tab between its cells. A "line number" is one printed line, with its number
    as `label`. A "gap" is a numbered blank with its number as `label`. A "text" is a whole text of a passage, which may
    hold several, and its `label` is its name on the paper, such as "Passage A". A "picture" is empty, and marks where a
    picture stood that could not be kept.
    """

    start: int
    end: int
    kind: SpanKind
    label: str = ""


@dataclass(frozen=True)
class Block:
    """Text of the paper that is no passage and no multiple-choice question. `label` is its printed number, if any."""

    kind: BlockKind
    text: str
    label: str = ""
    spans: tuple[Span, ...] = ()


@dataclass(frozen=True)
class Layout:
    """How a passage or a question stood on its paper.

    `before` is what was printed between it and the passage or question above it, and `after` is what followed the last
    question. `spans` lie in `text`, which is the passage or stem as it was read, and `option_spans` has the spans of
    each option under that option's text. The two methods give them for a text that was since edited or moved.

    In the text itself, a line feed is one that the writer meant, as in a poem. Paragraph numbers stay in the text.
    """

    text: str = ""
    spans: tuple[Span, ...] = ()
    option_spans: Mapping[str, tuple[Span, ...]] = field(default_factory=dict, hash=False)
    before: tuple[Block, ...] = ()
    after: tuple[Block, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.spans or self.option_spans or self.before or self.after)

    def spans_in(self, text: str) -> tuple[Span, ...]:
        """The spans of the passage or stem, whose text is now `text`."""
        return self.spans if text == self.text or not self.spans else _moved(self.spans, self.text, text)

    def spans_in_option(self, option: str) -> tuple[Span, ...]:
        """The spans of an option, wherever it now stands. An option that was edited has none."""
        return self.option_spans.get(option, ())

    def to_json(self, text: str, options: Sequence[str] = ()) -> dict[str, Any]:
        """The stored form, for the passage or stem `text` and its options as they now are."""
        option_spans = [_rows(self.spans_in_option(option)) for option in options]
        parts = {
            "spans": _rows(self.spans_in(text)),
            "option_spans": option_spans if any(option_spans) else [],
            "before": [asdict(block) | {"spans": _rows(block.spans)} for block in self.before],
            "after": [asdict(block) | {"spans": _rows(block.spans)} for block in self.after],
        }
        return {name: part for name, part in parts.items() if part}

    @classmethod
    def from_json(cls, stored: Any, text: str, options: Sequence[str] = ()) -> Layout:
        """The reverse of `to_json`. Anything of another shape raises `ValueError`."""
        try:
            if not stored.keys() <= {"spans", "option_spans", "before", "after"}:
                raise TypeError
            pairs = zip(options, stored.get("option_spans", ()), strict=False)
            before, after = (
                tuple(
                    Block(each["kind"], each["text"] + "", each["label"] + "", _spans(each["spans"], each["text"]))
                    for each in stored.get(side, ())
                )
                for side in ("before", "after")
            )
            by_option = {option: _spans(rows, option) for option, rows in pairs if rows}
            return cls(text, _spans(stored.get("spans", ()), text), by_option, before, after)
        except (AttributeError, KeyError, TypeError) as error:
            raise ValueError("this is not a layout") from error


NO_LAYOUT = Layout()


def _rows(spans: Sequence[Span]) -> list[list[int | str]]:
    return [[span.start, span.end, span.kind, span.label] for span in spans]


def _spans(rows: Any, text: str) -> tuple[Span, ...]:
    return tuple(Span(int(start), int(end), kind, label + "") for start, end, kind, label in rows if end <= len(text))


def _moved(spans: Sequence[Span], old: str, new: str) -> tuple[Span, ...]:
    """Spans of `old` at their places in `new`. A span goes when all of its words have gone."""
    old_words, new_words = re.findall(r"\w+|\W", old), re.findall(r"\w+|\W", new)
    starts: list[int] = []  # Where a span that starts, or ends, at each place of `old` does so now.
    ends, reached = [0], 0
    for kind, first, last, new_first, new_last in difflib.SequenceMatcher(None, old_words, new_words).get_opcodes():
        before, now = len("".join(old_words[first:last])), len("".join(new_words[new_first:new_last]))
        starts += range(reached, reached + now) if kind == "equal" else [reached] * before
        ends += range(reached + 1, reached + now + 1) if kind == "equal" else [reached + now] * before
        reached += now
    starts.append(reached)
    moved = []
    for span in spans:
        start = starts[span.start]
        if span.start == span.end:
            moved.append(replace(span, start=start, end=start))
        elif span.kind == "text" and (span.start, span.end) == (0, len(old)):
            moved.append(replace(span, end=len(new)))
        elif start < ends[span.end]:
            moved.append(replace(span, start=start, end=ends[span.end]))
    return tuple(moved)
