"""What lies between a paper's questions: passages, headings, instructions, open questions and lists of keys."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from whichone.core.schema import InputError
from whichone.formats.common import key_lists, prose
from whichone.formats.common.directions import Direction
from whichone.formats.drafts import Collector, PassageDraft
from whichone.formats.exams.items import preamble_start
from whichone.formats.exams.lines import Line, Wrapping, ends_sentence, without_margin_numbers
from whichone.formats.summary import Notice, excerpt

_FORM_FIELD = re.compile(  # Only with a blank to fill: "Date: 5 July" may belong to an advertisement.
    r"(?:(?:student(?:'s)?\s+|full\s+)?name|class|date|score|period|teacher|grade|姓名|班级)"
    r"\s*(?:[:：]\s*$|[:：]?\s*[_.]{3})"
    r"|(?:time\s+allowed|(?:total|max(?:imum|\.)?)\s+marks)\b|end\s+of\s+(?:the\s+)?(?:test|paper|exam|quiz|section)\b",
    re.I,
)
_EXAM_TITLE = re.compile(
    r"\b(?:test|quiz|exam|examination|comprehension|worksheet|assessment|practice|homework|questions?|export(?:ed)?|reading"
    r"|(?:term|year|grade|unit|class|form|level|week|lesson)\s+[0-9]+)\b|阅读理解",
    re.I,
)
_STRAY_ANSWER = re.compile(r"(?:ANSWER|Answer|Ans|Correct [Aa]nswer)\s*[:：]")
_OPEN_ANSWER = re.compile(r"[=*]\s+\S|_{3,}$")  # text2qti's numerical, short and essay answers.
_READ_ON = re.compile(r"\bread the following\b|\bread the \w+ below\b", re.I)
_EXPLAINS = re.compile(
    r"(?:according to )?the (?:passage|text|correct answer)\b|(?:see|in) (?:paragraph|line) \d|option [A-H]\b|根据|【",
    re.I,
)
_ANNOUNCES = re.compile(r"\b(?:read|following|below)\b", re.I)
_TASK = re.compile(
    r"(?:wh\w+|how|explain|describe|write|give|name|list|discuss|summari[sz]e|find|true or false)\b", re.I
)


class _Paragraph(NamedTuple):
    text: str
    kind: str
    lines: list[Line]


def _kind(text: str, styled_as_heading: bool) -> str:
    """What a paragraph is, if it stands at a passage's start or end."""
    title = prose.after_passage_heading(text)
    if prose.is_instruction(text):
        return "instruction"
    if len(text) < 4 and re.fullmatch(r"\(?[A-H]\)?", text):
        return "passage heading"
    if title is not None and prose.word_count(title) <= 10 and not ends_sentence(title):
        return "passage heading"
    if prose.is_section(text):
        return "section"
    if _FORM_FIELD.match(text) and not prose.is_long(text):
        return "form"
    if styled_as_heading:
        return "heading"
    return "title" if prose.word_count(text) <= 12 and not ends_sentence(text) else "text"


def _title(heading: str, kind: str) -> str:
    """The passage's own title, in the heading right above it."""
    if kind == "heading":
        return "" if _EXAM_TITLE.search(heading) else heading
    return prose.after_passage_heading(heading) or ""


def _titles_of_texts(above: Sequence[_Paragraph], body: Sequence[_Paragraph]) -> list[int]:
    """The plain titles under "Read the two stories". Elsewhere such lines are subheadings or verse."""
    if body[0].kind != "title" or not any(Direction.of(each.text).announces_several for each in above):
        return []
    titles = [
        index for index in range(1, len(body) - 1) if (body[index - 1].kind, body[index].kind) == ("text", "title")
    ]
    return titles if len(titles) < 3 else []


class Between:
    """Reads the stretches between a paper's questions, in order."""

    def __init__(self, collector: Collector, wrapping: Wrapping) -> None:
        self.collector = collector
        self.wrapping = wrapping
        self.headed = False  # Whether the last passage had a heading, so that the next should have one too.

    def read(self, lines: Sequence[Line], before: int | None, after: int | None, *, last: bool) -> None:
        """`before` and `after` are the numbers of the questions on either side, where they have them."""
        if not any(line.bare for line in lines):
            return
        rest = self._take_keys(list(lines), last)
        broken = self._broken_questions(rest, before, after)
        start = 0
        for first, end in broken:
            self._prose(rest[start:first])
            own = [line for line in rest[first:end] if line.bare and not line.preamble]
            number = str(own[0].number.number) if own[0].number else None
            reason = f"{excerpt(self.wrapping.join(own))} is not a question with options A, B and so on"
            self.collector.skip(own[0].place, reason, number, text="\n".join(line.bare for line in own))
            start = end
        self._prose(rest[start:])

    def _take_keys(self, lines: list[Line], last: bool) -> list[Line]:
        """Apply a list of keys to the questions above it, and return the other lines."""
        waiting = self.collector.awaiting_keys
        for start, line in enumerate(lines if waiting else []):
            heading = key_lists.HEADING.fullmatch(line.bare) if len(line.bare) < 500 else None
            may_list = any(map(str.isdigit, line.bare[:16]))
            numbers = {entry.number for entry in key_lists.entries_in(line.text)} if may_list else set()
            if not heading and len(numbers) < 2 and not (numbers and any(draft.number in numbers for draft in waiting)):
                continue
            listed = [heading[1] or "" if heading else line.text]
            end = start + 1
            while end < len(lines) and ((last and heading) or self._is_listed(lines[end])):
                listed.append(lines[end].text)
                end += 1
            if entries := key_lists.parse(listed):
                try:
                    key_lists.apply(entries, waiting, self.collector, line.place)
                    self.collector.note(
                        "keys from", f"the list at {line.place.removeprefix(f'{self.collector.name}, ')}"
                    )
                except InputError as error:
                    self.collector.skip(
                        line.place, f"the list of keys is not used: {error.cause}", text="\n".join(listed)
                    )
                self.collector.awaiting_keys = []
                return lines[:start] + lines[end:]
            if last and heading and "".join(listed).strip():
                reason = 'no keys were found under this heading; list them as "1. B"'
                self.collector.skip(line.place, reason, text="\n".join(listed).strip())
                return lines[:start]
        return lines

    @staticmethod
    def _is_listed(line: Line) -> bool:
        short = len(line.bare) < 200 and len(line.bare) > 1 and key_lists.parse([line.text])
        return bool(not line.bare or short or line.remark or re.fullmatch(r"[\d\s|]+", line.bare))

    def _block_end(self, lines: list[Line], start: int) -> int:
        end = start + 1
        while end < len(lines):
            index = end + (not lines[end].bare and end + 1 < len(lines))
            line, above = lines[index], lines[end - 1]
            if line.number or line.preamble:
                break
            is_lettered = line.label and line.label.form != "bare" and (index == end or line.label.sign.islower())
            goes_on = index == end and (self.wrapping.runs_on(above, line) or (above.number and not above.number.rest))
            if not (is_lettered or goes_on or line.is_note or _OPEN_ANSWER.match(line.text)):
                break
            end = index + 1
        return end

    def _open_questions(self, lines: list[Line], before: int | None, after: int | None) -> Iterator[tuple[int, int]]:
        """The spans of numbered questions without options. A passage's numbered paragraphs are not among them."""
        numbers = [(index, numbered) for index, line in enumerate(lines) if (numbered := line.number)]
        for position, (index, numbered) in enumerate(numbers):
            end = self._block_end(lines, index)
            text = " ".join([numbered.rest, *(line.bare for line in lines[index + 1 : end])]).strip()
            asks = prose.word_count(text) < 60 and (prose.asks(text) or _TASK.match(text))
            goes_on = before is not None and numbered.number == before + 1 + position
            leads_up = after is not None and numbered.number == after - (len(numbers) - position)
            between = before is not None and after is not None and before < numbered.number < after
            in_sequence = (goes_on and (asks or between or not prose.is_long(text))) or (leads_up and asks)
            top = preamble_start(lines, 0, index)
            is_typed = any(note[1].lower() != "title" for line in lines[top:index] if (note := line.preamble))
            if is_typed or numbered.form == "worded" or (numbered.form != "bare" and in_sequence) or (between and asks):
                yield top, end

    def _stray_parts(self, lines: list[Line]) -> Iterator[tuple[int, int]]:
        """The spans around an answer that has no options, or a first option that has no second."""
        labels = [line.label for line in lines]
        last_b = max((index for index, label in enumerate(labels) if label and label.sign == "B"), default=-1)
        start = end = 0
        for index, (line, label) in enumerate(zip(lines, labels, strict=True)):
            answer = _STRAY_ANSWER.match(line.bare)
            if not line.bare or (line.whole and not label and not answer):
                start = index + (not line.bare)
            lone = label and label[:2] == ("A", "closed") and len(label.rest.split()) < 12 and index > last_b
            if index >= end and (answer or (lone and line.bare[1] != ":")):
                has_stem = index - start < 4 and not prose.is_long(" ".join(line.text for line in lines[start:index]))
                end = self._block_end(lines, index)
                yield start if has_stem else index, end

    def _broken_questions(self, lines: list[Line], before: int | None, after: int | None) -> list[tuple[int, int]]:
        spans: list[tuple[int, int]] = []
        for first, end in sorted([*self._open_questions(lines, before, after), *self._stray_parts(lines)]):
            if spans and first < spans[-1][1]:
                spans[-1] = spans[-1][0], max(end, spans[-1][1])
            else:
                spans.append((first, end))
        return spans

    def _goes_on(self, above: Line, line: Line) -> bool:
        if not self.wrapping.runs_on(above, line) or _FORM_FIELD.match(above.bare):
            return False
        return not (ends_sentence(above.bare) and (prose.is_instruction(above.bare) or prose.is_instruction(line.bare)))

    def _paragraphs(self, lines: Sequence[Line]) -> list[list[Line]]:
        """Lines grouped with those that they run on into, and with the blank ones after them."""
        paragraphs: list[list[Line]] = []
        for above, line in zip([None, *lines], lines, strict=False):
            if paragraphs and above and (not line.bare or self._goes_on(above, line)):
                paragraphs[-1].append(line)
            elif line.bare:
                paragraphs.append([line])
        return paragraphs

    def _stray_text_end(self, kinds: list[str], texts: list[str]) -> int:
        """How many paragraphs are notes on the question above, or the cover, and not the next passage's start."""
        opens = [
            (kind == "passage heading" and text != "A") or (kind == "instruction" and bool(_READ_ON.search(text)))
            for kind, text in zip(kinds, texts, strict=True)
        ]
        opening = opens.index(True) if True in opens else 0
        before = [text for kind, text in zip(kinds[:opening], texts, strict=False) if kind in ("text", "title")]
        is_stray = any(map(prose.is_long, before)) or (before and self.collector.passages)
        if is_stray and "passage heading" not in kinds[:opening] and any(map(prose.is_long, texts[opening:])):
            return opening
        return int(bool(self.collector.passages and texts and _EXPLAINS.match(texts[0]) and kinds[0] == "text"))

    def _passage_start(self, kinds: list[str], texts: list[str]) -> int:
        """How many paragraphs come before the passage: those up to the last heading or instruction above it."""
        at_top = not self.collector.passages
        first_text = kinds.index("text") if "text" in kinds else len(kinds)
        markers = [index for index in range(first_text) if kinds[index] != "title"]
        if at_top:  # Sentences on the cover go too, if the passage below them has its own heading or instruction.
            first_long = next((i for i, text in enumerate(texts) if kinds[i] == "text" and prose.is_long(text)), 0)
            markers += [i for i in range(first_text, first_long) if kinds[i] in ("passage heading", "instruction")]
        start = max(markers, default=-1) + 1
        if at_top and "passage heading" not in kinds[:start]:
            while start < len(kinds) and kinds[start] == "title" and _EXAM_TITLE.search(texts[start]):
                start += 1
        return start

    def _prose(self, lines: Sequence[Line]) -> None:
        """A passage, if there is one here, without the headings and instructions at either end."""
        paragraphs = self._paragraphs(lines)
        texts = [self.wrapping.join(paragraph) for paragraph in paragraphs]
        kinds = [_kind(text, paragraph[0].heading) for text, paragraph in zip(texts, paragraphs, strict=True)]
        if cut := self._stray_text_end(kinds, texts):
            self._skip("\n".join(texts[:cut]), paragraphs[0][0].place)
            paragraphs, texts, kinds = paragraphs[cut:], texts[cut:], kinds[cut:]
        start, end = self._passage_start(kinds, texts), len(kinds)
        while end > start and kinds[end - 1] not in ("text", "title"):
            end -= 1
        body = [line for paragraph in paragraphs[start:end] for line in paragraph]
        words = sum(map(prose.word_count, texts[start:end]))
        named = "passage heading" in kinds[:start]
        expected = named or not self.collector.passages or any(map(_ANNOUNCES.search, texts[:start]))
        is_passage = body and (named or words >= 15 or ("text" in kinds[start:end] and (words >= 8 or expected)))
        found = [
            _Paragraph(text, kind, paragraph) for text, kind, paragraph in zip(texts, kinds, paragraphs, strict=True)
        ]
        self._leave_out(found[:start], ends_passage=not is_passage)
        if is_passage:
            self.collector.start(self._passage(found[:start], found[start:end]))
            doubtful, self.headed = not expected and (words < prose.PASSAGE_WORDS or self.headed), named
            if doubtful:
                self.collector.warn(
                    body[0].place, f"{excerpt(texts[start])} is read as a new passage", text=texts[start]
                )
        elif body:
            self._skip(self.wrapping.join(body), body[0].place)
        self._leave_out(found[end:], ends_passage=not is_passage)

    def _skip(self, text: str, place: str) -> None:
        self.collector.skip(place, f"{excerpt(text)} is neither a passage nor a question", text=text)

    def _leave_out(self, paragraphs: Sequence[_Paragraph], ends_passage: bool) -> None:
        for text, kind, lines in paragraphs:
            is_topic = kind == "heading" and "question" not in text.lower()
            if ends_passage and (is_topic or kind in ("section", "passage heading")):
                self.collector.heading(text, lines[0].place)
            else:
                self.collector.leave_out(lines[0].place, text)

    def _text(self, above: Sequence[_Paragraph], paragraphs: Sequence[_Paragraph]) -> PassageDraft:
        body = [line for paragraph in paragraphs for line in paragraph.lines]
        if unnumbered := without_margin_numbers(body):
            self.collector.note("line numbers", "removed")
            body = unnumbered
        text = self.wrapping.join(body)
        names = [prose.passage_name(each.text) for each in above if each.kind == "passage heading"]
        if re.match(r"[^:：\n]{4,25}[:：]|\[", text) and (rest := prose.after_passage_heading(text)):
            names, text = [*names, prose.passage_name(text)], rest
        title = _title(above[-1].text, above[-1].kind) if above else ""
        passage = PassageDraft(text, body[0].place, extra={"title": title} if title else {})
        passage.name = next(filter(None, reversed(names)), "")
        return passage

    def _passage(self, above: Sequence[_Paragraph], body: Sequence[_Paragraph]) -> PassageDraft:
        """Several texts in a row are one passage, which knows its parts, for questions on only one of them."""
        passage = self._text(above, body)
        groups: list[tuple[list[_Paragraph], list[_Paragraph]]] = [(list(above), [])]
        titles = _titles_of_texts(above, body)
        for index, paragraph in enumerate(body):
            is_marker = paragraph.kind in ("passage heading", "instruction", "heading")
            named_inline = paragraph.kind == "text" and prose.passage_name(paragraph.text)
            if (is_marker or named_inline or index in titles) and groups[-1][1]:
                groups.append(([], []))
            groups[-1][0 if is_marker else 1].append(paragraph)
        for headings, texts in groups if len(groups) > 1 and all(texts for _, texts in groups) else ():
            passage.parts.append(self._text(headings, texts))
            passage.parts[-1].headings = [Notice(each.lines[0].place, "", each.text) for each in headings]
        if passage.name and any(part.name for part in passage.parts[1:]):  # Questions may call the first by its name.
            passage.text = f"{passage.name}\n{passage.text}"
        return passage
