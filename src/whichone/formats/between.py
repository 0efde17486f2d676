"""What lies between a paper's questions: passages, headings, instructions, open questions and lists of keys."""

from __future__ import annotations

import re
from collections.abc import Sequence

from whichone.formats import key_lists, prose
from whichone.formats.drafts import Findings, Group
from whichone.formats.lines import Line, Wrapping, ends_sentence, without_margin_numbers
from whichone.formats.option_runs import ANSWER, REMARK, label_of, number_of
from whichone.formats.summary import excerpt
from whichone.schema import InputError

KEY_HEADING = re.compile(
    r"[\W_]*(?:teacher'?’?s?\s+)?(?:answer\s*(?:keys?|sheet)|(?:correct\s+)?answers|keys?|solutions|mark\s*scheme|(?:参考)?答案)"
    r"(?:\s+(?:and|with|&)\s+explanations?|\s+(?:to|for)\s[^:]{0,40}|\s*\([^()]*\))?[\s*_=-]*(?:[:：】–—]\s*(.*))?",
    re.I,
)
_FORM_FIELD = re.compile(
    r"(?:(?:student(?:'s)?\s+|full\s+)?name|class|date|score|time(?:\s+allowed)?|total(?:\s+marks)?|marks|duration|period"
    r"|teacher|subject|grade|姓名|班级)\s*(?:[:：]|_{3})|end\s+of\s+(?:the\s+)?(?:test|paper|exam|quiz|section)|good\s+luck\W*$",
    re.I,
)
_EXAM_TITLE = re.compile(
    r"\b(?:test|quiz|exam|examination|comprehension|worksheet|assessment|practice|homework|questions?|export(?:ed)?|reading"
    r"|(?:term|year|grade|unit|class|form|level|week|lesson)\s+[0-9]+)\b|阅读理解",
    re.I,
)
_TASK = re.compile(
    r"(?:wh\w+|how|explain|describe|write|give|name|list|discuss|summari[sz]e|find|true or false)\b", re.I
)


class Between:
    """Reads the stretches between a paper's questions, in order."""

    def __init__(self, found: Findings, wrapping: Wrapping) -> None:
        self.found = found
        self.wrapping = wrapping

    def read(self, lines: Sequence[Line], before: int | None, after: int | None, *, last: bool) -> None:
        """`before` and `after` are the numbers of the questions on either side, where they have them."""
        rest = self._take_keys(list(lines), last)
        broken = self._broken_questions(rest, before, after)
        start = 0
        for first, end in broken:
            self._prose(rest[start:first])
            numbered = number_of(rest[first])
            text = self.wrapping.join(rest[first:end])
            reason = f"{excerpt(text)} is not a question with options A, B and so on"
            self.found.skip(rest[first].place, reason, str(numbered.number) if numbered else None)
            start = end
        self._prose(rest[start:])

    def _take_keys(self, lines: list[Line], last: bool) -> list[Line]:
        """Apply a list of keys to the questions above it, and return the other lines."""
        waiting = self.found.awaiting_keys
        for start, line in enumerate(lines if waiting else []):
            heading = KEY_HEADING.fullmatch(line.bare) if len(line.bare) < 500 else None
            if not heading and not key_lists.entries_in(line.text):
                continue
            listed = [heading[1] or "" if heading else line.text]
            end = start + 1
            while end < len(lines) and ((last and heading) or self._is_listed(lines[end])):
                listed.append(lines[end].text)
                end += 1
            if entries := key_lists.parse(listed):
                try:
                    key_lists.apply(entries, waiting, self.found, line.place, override=False)
                    self.found.note("keys from", f"the list at {line.place.removeprefix(f'{self.found.name}, ')}")
                except InputError as error:
                    self.found.skip(line.place, f"the list of keys is not used: {error.cause}")
                self.found.awaiting_keys = []
                return lines[:start] + lines[end:]
            if last and heading and "".join(listed).strip():
                self.found.skip(line.place, 'no keys were found under this heading; list them as "1. B"')
                return lines[:start]
        return lines

    @staticmethod
    def _is_listed(line: Line) -> bool:
        short = len(line.bare) < 200 and len(line.bare) > 1 and key_lists.parse([line.text])
        return bool(not line.bare or short or REMARK.match(line.text) or re.fullmatch(r"[\d\s|]+", line.bare))

    def _block_end(self, lines: list[Line], start: int) -> int:
        end = start + 1
        while end < len(lines):
            line, label = lines[end], label_of(lines[end])
            belongs = (label and label.form != "bare") or ANSWER.match(line.text) or REMARK.match(line.text)
            numbered = number_of(lines[end - 1])
            if not (belongs or self.wrapping.runs_on(lines[end - 1], line) or (numbered and not numbered.rest)):
                break
            if number_of(line):
                break
            end += 1
        return end

    def _broken_questions(self, lines: list[Line], before: int | None, after: int | None) -> list[tuple[int, int]]:
        """The spans of questions that have no options to choose from. Numbered paragraphs are not among them."""
        numbers = [(index, numbered) for index, line in enumerate(lines) if (numbered := number_of(line))]
        spans = {}
        for position, (index, numbered) in enumerate(numbers):
            end = self._block_end(lines, index)
            text = " ".join([numbered.rest, *(line.bare for line in lines[index + 1 : end])]).strip()
            asks = prose.word_count(text) < 60 and (prose.asks(text) or _TASK.match(text))
            goes_on = before is not None and numbered.number == before + 1 + position
            leads_up = after is not None and numbered.number == after - (len(numbers) - position)
            between = before is not None and after is not None and before < numbered.number < after
            in_sequence = (goes_on and (asks or between or not prose.is_long(text))) or (leads_up and asks)
            if numbered.form == "worded" or (numbered.form != "bare" and in_sequence) or (between and asks):
                spans[index] = end
        start = 0
        for index, line in enumerate(lines):
            label = label_of(line)
            if not line.bare or line.whole and not label and not ANSWER.match(line.text):
                start = index + (not line.bare)
            lone_option = label and label.sign == "A" and label.form == "closed" and len(label.rest.split()) < 12
            lone_option = lone_option and not any(
                (other := label_of(below)) and other.sign == "B" for below in lines[index + 1 : index + 200]
            )
            if (ANSWER.match(line.text) or lone_option) and not any(
                first <= index < end for first, end in spans.items()
            ):
                first = start if index - start < 4 and not prose.is_long(lines[start].text) else index
                if first not in spans:
                    spans[first] = self._block_end(lines, index)
        ordered, reached = [], 0
        for first, end in sorted(spans.items()):
            if first >= reached:
                ordered.append((first, end))
                reached = end
        return ordered

    def _paragraphs(self, lines: Sequence[Line]) -> list[list[Line]]:
        """Lines grouped with those that they run on into, and with the blank ones after them."""
        paragraphs: list[list[Line]] = []
        for above, line in zip([None, *lines], lines, strict=False):
            alone = above and (
                _FORM_FIELD.match(above.bare) or (prose.is_instruction(above.bare) and ends_sentence(above.bare))
            )
            starts = prose.is_instruction(line.bare) and above and ends_sentence(above.bare)
            if (
                paragraphs
                and above
                and (not line.bare or (self.wrapping.runs_on(above, line) and not (alone or starts)))
            ):
                paragraphs[-1].append(line)
            elif line.bare:
                paragraphs.append([line])
        return paragraphs

    def _kind(self, paragraph: list[Line]) -> str:
        text = self.wrapping.join(paragraph)
        title = prose.after_passage_heading(text)
        if prose.is_instruction(text):
            return "instruction"
        if (title is not None and prose.word_count(title) <= 10 and not ends_sentence(title)) or re.fullmatch(
            r"\(?[A-H]\)?", text
        ):
            return "passage heading"
        if prose.is_section(text):
            return "section"
        if _FORM_FIELD.match(text) and not prose.is_long(text):
            return "form"
        if paragraph[0].heading:
            return "heading"
        return "title" if prose.word_count(text) <= 12 and not ends_sentence(text) else "text"

    def _prose(self, lines: Sequence[Line]) -> None:
        """A passage, if there is one here, without the headings and instructions at either end."""
        paragraphs = self._paragraphs(lines)
        kinds = [self._kind(paragraph) for paragraph in paragraphs]
        texts = [self.wrapping.join(paragraph) for paragraph in paragraphs]
        at_top = not self.found.groups
        front = next(
            (
                index
                for index, text in enumerate(texts)
                if kinds[index] == "text" and (prose.is_long(text) or not at_top)
            ),
            len(texts),
        )
        markers = [index for index in range(front) if kinds[index] not in ("text", "title")]
        if at_top:  # Sentences on the cover are left out only if a passage's own heading follows them.
            first_text = kinds.index("text") if "text" in kinds else len(kinds)
            markers = [
                index
                for index in markers
                if index < first_text
                or (front < len(texts) and kinds[index] in ("passage heading", "instruction", "section"))
            ]
        start = markers[-1] + 1 if markers else 0
        named = "passage heading" in kinds[:start]
        while (
            at_top and not named and start < len(kinds) and kinds[start] == "title" and _EXAM_TITLE.search(texts[start])
        ):
            start += 1
        end = len(kinds)
        while end > start and kinds[end - 1] not in ("text", "title"):
            end -= 1
        announced = named or any(re.search(r"\b(?:read|following|below)\b", text, re.I) for text in texts[:start])
        body = [line for paragraph in paragraphs[start:end] for line in paragraph]
        words = sum(map(prose.word_count, texts[start:end]))
        is_passage = body and (
            named or words >= 15 or ("text" in kinds[start:end] and (words >= 8 or announced or at_top))
        )
        for index in (*range(start), *range(end, len(kinds))):
            ends_reach = kinds[index] in ("section", "passage heading") or (
                kinds[index] == "heading" and "question" not in texts[index].lower()
            )
            if ends_reach and not is_passage:
                self.found.heading(texts[index], paragraphs[index][0].place)
            else:
                self.found.leave_out(paragraphs[index][0].place)
        if is_passage:
            title = (
                ""
                if not start
                else texts[start - 1]
                if kinds[start - 1] == "heading" and not _EXAM_TITLE.search(texts[start - 1])
                else prose.after_passage_heading(texts[start - 1])
            )
            self._passage(body, title or "")
            if words < prose.PASSAGE_WORDS and not (announced or at_top):
                self.found.warn(body[0].place, f"{excerpt(texts[start])} is read as a new passage")
        elif body:
            self.found.skip(body[0].place, f"{excerpt(self.wrapping.join(body))} is neither a passage nor a question")

    def _passage(self, body: list[Line], title: str) -> None:
        if unnumbered := without_margin_numbers(body):
            self.found.note("line numbers", "removed")
            body = unnumbered
        text = self.wrapping.join(body)
        if re.match(r"[^:：\n]{4,25}[:：]|\[", text):
            text = prose.after_passage_heading(text) or text
        self.found.start(Group(text, body[0].place, extra={"title": title} if title else {}))
