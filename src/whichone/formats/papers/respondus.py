"""Respondus's and text2qti's settings, and their titles and feedback where these lack lines of their own.

`~` and `@` are also "about", "at" and the start of a handle, so what follows the sign must read as feedback.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from whichone.formats.common import option_text
from whichone.formats.extract.lines import Line
from whichone.formats.papers.questions import PaperQuestion, add_note
from whichone.formats.summary import excerpt

_VERDICT = r"(?:correct|incorrect|wrong|right|yes|no|good|great|exactly|sorry|well done|good job|try again|not quite)"
_OPENER = (
    r"(?:The|Th[ai][st]|The[sry]e?|It|S?[Hh]e|You|Not?|See|Look|Re-?read|Read|Check|Try|Remember|Think|Only|Good)"
    r"(?:['’]\w+)?"
)
_SIGN = r"(?<![^\s.?!])[~@] ?"
_PLAINLY = (
    rf"{_SIGN}(?=(?i:{_VERDICT})[.,:!](?:\s|$)|(?=[A-Z])(?i:{_VERDICT})(?:$| [-–—~@])"
    rf"|{_OPENER} [a-z][^?~@]*+(?!\?))|(?<=\n)[~@](?=(?i:{_OPENER}) [^?]*[.!]$)"
)
_SENTENCE = r"[\"“]?[A-Z][^\s@]* [^~@]{1,400}?[.!][\"”]?(?:$|\s[~@])"
_FEEDBACK = re.compile(_PLAINLY)
_FEEDBACK_IN_ITS_FILES = re.compile(rf"{_PLAINLY}|(?:(?<=[.?!\t\n])|(?<=[.?!\s]\s))[~@] ?(?={_SENTENCE})")
_DOUBTFUL = re.compile(r"(?<!\S)[~@] ?[^\W\d]\S* \S+ [^~@]{1,400}[.!]$|(?:^|\n)Title:|(?<=[\n.?!])\s?[~@] ?[A-Z]")
_TITLE = re.compile(r"(?<=[.?:_])\s+Title:\s*([^?_\n]{1,120})$|^Title:\s*([^?_\n]{1,120})\n")
_SETTING = re.compile(
    r"(?:[Ss]olutions )?[Pp]ick: *\d+|[Pp]oints per question: *[\d.]+|END_GROUP|(?i:(?:shuffle answers"
    r"|show correct answers|one question at a time|can't go back|feedback is solution"
    r"|solutions \w+ groups): *(?:true|false))"
)
_LONGEST = 3000
# Respondus letters the accepted answers to these types of question as it does options.
OTHER_TYPES = {"E": "an essay", "F": "a fill-in", "S": "a short-answer", "FMB": "a fill-in", "MT": "a matching"}
OTHER_TYPES |= {"ORD": "an ordering", "JUM": "a jumbled-sentence", "ES": "an essay", "SA": "a short-answer"}


def is_its_style(lines: Sequence[Line]) -> bool:
    """Whether a paper stars its keys, or has a title or feedback where Respondus puts them."""
    return any(re.match(r"\s*(?:\*[a-z][.)]\s|\[\*\]\s|[~@] |Title:|Quiz title:)", line.text) for line in lines)


def settings(lines: Sequence[Line]) -> Iterator[int]:
    """The lines of text2qti's settings and comments. A line that starts with "%" in running text is no comment."""
    texts = [line.text for line in lines]
    has_groups, comments_left, is_comment = "END_GROUP" in texts, texts.count("END_COMMENT"), False
    for index, text in enumerate(texts):
        is_comment = is_comment or (text == "COMMENT" and comments_left > 0)
        is_remark = text.startswith("%") and (lines[index].spaced or not index or texts[index - 1].startswith("%"))
        if is_comment or is_remark or _SETTING.fullmatch(text) or (text == "GROUP" and has_groups):
            yield index
        if text == "END_COMMENT":
            is_comment, comments_left = False, comments_left - 1


def take_notes(question: PaperQuestion, in_its_style: bool) -> None:
    """Take a title and feedback out of the stem and the options, and report what may still be either."""
    pattern, draft = _FEEDBACK_IN_ITS_FILES if in_its_style else _FEEDBACK, question.draft
    if in_its_style and (title := _TITLE.search(question.stem.text[:_LONGEST])):
        add_note(question.draft, "title", title[1] or title[2])
        question.stem = question.without(question.stem, *title.span(), "explanation")
    for place, text in [(None, question.stem), *enumerate(question.options)]:
        has_sign = len(text.text) < _LONGEST and ("~" in text.text or "@" in text.text)
        signs = [sign for sign in pattern.finditer(text.text) if sign.start()] if has_sign else []
        for sign, end in zip(signs, [*(sign.start() for sign in signs[1:]), None], strict=False):
            said = text.text[sign.end() : end].strip()
            if place is None:
                add_note(question.draft, "correct feedback" if sign[0][0] == "~" else "incorrect feedback", said)
            else:
                option_text.add_feedback(draft, place, said)
        kept = question.without(text, signs[0].start(), len(text.text), "explanation", place) if signs else text
        if place is None:
            question.stem = kept
        else:
            question.options[place] = kept
        if in_its_style and _DOUBTFUL.search(kept.text[:_LONGEST]):
            advice = 'put that on a line of its own, after "Title: " or "@ "'
            draft.notices = [
                *draft.notices,
                f"{excerpt(kept.text)} is kept whole; if it holds a title or feedback, {advice}",
            ]
