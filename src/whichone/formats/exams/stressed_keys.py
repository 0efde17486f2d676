"""Keys that a paper shows only by setting the right option in bold, underline or colour."""

from __future__ import annotations

import re
from collections.abc import Sequence

from whichone.core.schema import LETTERS
from whichone.formats.common import emphasis, option_text
from whichone.formats.drafts import Collector, QuestionDraft
from whichone.formats.exams import labels
from whichone.formats.exams.lines import Line

_NOTE = re.compile(r"\.?\s*(?:\((.*)\)\.?|\[(.*)\]|(?:<-+|[-=]+>|[–—←→⬅✓✔✅:]|(?<=\s)-+)[\s\ufe0f]*(.*))", re.S)
_DASH = re.compile(r"\s[-–—]+\s")


def _stressed_start(line: Line) -> str | None:
    """The stressed start of an option's line, if that is all of it, or all but a note."""
    text = " ".join(line.bare.split())
    for span in emphasis.spans(line.pieces, emphasis.MARKS_A_KEY):
        label = labels.label_in(span) or labels.digit_label_in(span)
        for start in (span, label.rest) if label else (span,):
            rest = text.removeprefix(start)
            if start and rest != text and (not rest.strip(" .") or _NOTE.fullmatch(rest)):
                return start if rest.strip(" .") else text
    return None


def _take_notes(draft: QuestionDraft, key: int, start: str) -> None:
    """Take the note off the key, and off the other options if each of them has one after a dash."""
    option = " ".join(draft.options[key].split())
    if not option.startswith(start) or not (note := _NOTE.fullmatch(option, len(start))):
        return
    draft.options[key] = start
    option_text.add_feedback(draft, key, note[1] or note[2] or note[3] or "")
    others = {index: _DASH.split(text, maxsplit=1) for index, text in enumerate(draft.options) if index != key}
    if all(len(parts) == 2 for parts in others.values()):
        for index, (text, reason) in others.items():
            draft.options[index] = text
            option_text.add_feedback(draft, index, reason)


class StressedKeys:
    """Where most questions have one stressed option, and no written key says otherwise, that option is the key."""

    def __init__(self) -> None:
        self.questions = 0
        self.stressed: list[tuple[QuestionDraft, dict[int, str]]] = []

    def look_at(self, draft: QuestionDraft, option_lines: Sequence[Line]) -> None:
        self.questions += 1
        if any(line.pieces for line in option_lines) and len(option_lines) <= len(LETTERS):
            starts = {index: start for index, line in enumerate(option_lines) if (start := _stressed_start(line))}
            if 0 < len(starts) < len(option_lines):
                self.stressed.append((draft, starts))

    def mark(self, collector: Collector) -> None:
        single = [(draft, min(starts)) for draft, starts in self.stressed if len(starts) == 1]
        if len(single) * 2 <= self.questions or any(_says_otherwise(draft, index) for draft, index in single):
            return
        for draft, starts in self.stressed:
            if draft.key is None and not draft.marked:
                collector.note("keys from", "the options in bold, underline or colour")
                draft.marked = list(starts)
            if len(starts) == 1:
                _take_notes(draft, *starts.popitem())


def _says_otherwise(draft: QuestionDraft, index: int) -> bool:
    key = (draft.key or "").upper()
    return (key in LETTERS[: len(draft.options)] and key != LETTERS[index]) or list(draft.marked) not in ([], [index])
