"""What a quiz that was saved from Moodle, Canvas, Google Forms or a test centre has beside each question."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from whichone.formats.extract.lines import Line

_POINTS = r"(?:points?|marks?|pts|poin|puntos?|pontos?|punti|punto|điểm|балл\w*|puan|分|점)"
_CONTROL = re.compile(
    r"not yet answered|answer saved|not answered|not flagged|(?:remove )?flag(?: this)?(?: question)?|question text"
    r"|clear my choice|(?:marked|points|mark -?[\d.,]+) out of [\d.,]+|group of answer choices|clear selection"
    rf"|\*?\s?(?:[\d.,]+ ?/ ?)?[\d.,]+ {_POINTS}|.{{5,30}}\b(?:oval|óvalo|ôvan|ovale|овал)\b.{{0,8}}\.|\*|[01]/1"
    r"|(?:question|option \d) id ?: ?\w+|status ?: ?(?:not )?(?:answered|attempted).*|chosen option ?: ?\S*"
    r"|correct marks ?: ?[\d.]+ wrong marks ?:.*|question type ?: ?\w+",
    re.I,
)
_STATES = ("Correct", "Incorrect", "Complete", "Partially correct")
_OF_AN_ATTEMPT = re.compile(r"answer saved|(?:in|partially )?correct|complete|mark -?[\d.,]+ out of.*|[01]/1", re.I)


def is_an_attempt(controls: Iterable[Line]) -> bool:
    """Whether the page was saved after a student had answered, so that its filled boxes are that student's."""
    return any(_OF_AN_ATTEMPT.fullmatch(line.text.strip()) for line in controls)


def controls(lines: Sequence[Line]) -> list[int]:
    """The lines such as "Flag question" and "1 point", where they come again and again and do not stand in a list."""
    found = [
        index
        for index, line in enumerate(lines)
        if len(line.text) < 60 and not line.cell and _CONTROL.fullmatch(line.text.strip())
    ]
    scores = {index for index in found if lines[index].text.strip()[0].isdigit()}
    found = [index for index in found if index not in scores or scores.isdisjoint({index - 1, index + 1})]
    states = [
        index - 1 for index in found if lines[index - 1].text.strip() in _STATES and " out of " in lines[index].text
    ]
    states += [
        at - 1
        for at, line in enumerate(lines)
        if line.text.startswith("Accepted Answers") and lines[at - 1].text.startswith("Score:")
    ]
    return [*found, *states] if len(found) > 2 else []
