"""What lies between two chosen questions: the teacher's answers and explanations, and questions of other types.

Text after an answer is the teacher's until something shows that the paper goes on. The rest is left to `Passages`.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

from whichone.core.schema import InputError
from whichone.formats.common import key_lists, prose
from whichone.formats.drafts import Collector, QuestionDraft
from whichone.formats.papers import keys, phrases
from whichone.formats.papers.paragraphs import WRITING_SPACE, Following, Paragraph, content_words, is_foreign
from whichone.formats.papers.passages import Passages
from whichone.formats.papers.questions import PaperQuestion, add_note
from whichone.formats.papers.stretches import Body, Stretch, Text
from whichone.formats.summary import Notice, excerpt

_LONE_KEY = re.compile(
    r"[-•✓✔✅→👉\s]*(\(?(?:[A-Ha-h]\)?|[A-Ha-h][.):]\s?.*|[A-H] (?:[-–—(]|is correct|because).*))", re.S
)
_OPEN_ANSWER = re.compile(r"=\s+\S|\*\s\s+\S")  # text2qti's numerical and short answers.
_MARKERS = ("direction", "section", "name", "heading")


class Intervals:
    """Reads the intervals of a paper in order. `others` has the lists that proved to be no options."""

    def __init__(self, body: Body, collector: Collector, others: Mapping[int, tuple[PaperQuestion, str]]) -> None:
        self.body, self.collector, self.others = body, collector, others
        self.passages = Passages(body, collector)
        self.asked: list[QuestionDraft] = []
        self.last: PaperQuestion | None = None
        self.listed = 0  # How many questions stand above the last list of keys.
        self.by_number: dict[int | None, QuestionDraft] = {}
        self.last_number: int | None = None
        self.explains = False  # Whether the paper's answers have had explanations.
        self.paragraphs: Sequence[Paragraph] = ()
        self.following = Following([])

    def passed(self, draft: QuestionDraft, question: PaperQuestion | None = None) -> None:
        """Take note of the next question. One from a sheet has only a draft."""
        self.asked.append(draft)
        self.last, self.last_number = question, int(draft.number) if draft.number and draft.number.isdecimal() else None
        self.by_number[self.last_number] = draft
        self.passages.is_used, self.passages.is_at_top = True, False

    def read(self, paragraphs: Sequence[Paragraph], following: Following) -> None:
        self.paragraphs, self.following = paragraphs, following
        index = start = self._teachers_text(0, self.asked[-1]) if self.asked else 0
        counted = 0  # The last number of a passage's own paragraphs.
        while index < len(paragraphs):
            paragraph = paragraphs[index]
            if (heading := self._key_list_start(start, index)) is not None:
                self.passages.read(paragraphs[start:heading], Following([]))
                index = start = self._teachers_text(heading, None, listed=index)
            elif self._is_another_question(index, counted):
                top = index
                while top > start and (note := paragraphs[top - 1].note) and note.shape == "preamble":
                    top -= 1
                self.passages.read(paragraphs[start:top], following)
                self.body.assign((each for above in paragraphs[top:index] for each in above.stretches), "explanation")
                index = start = self._teachers_text(self._other_question(index), None)
            elif paragraph.note and paragraph.note.family == "answer" and self._is_stray_answer(start, index):
                self.passages.read(paragraphs[start:index], Following([]))
                index = start = self._teachers_text(index, None)
            else:
                value = paragraph.number.value if paragraph.number else None
                counted = value if value in (1, counted + 1) else 0 if paragraph.kind in _MARKERS else counted
                index += 1
        self.passages.read(paragraphs[start:], following)

    def _is_stray_answer(self, start: int, index: int) -> bool:
        """Whether an answer belongs to a question with neither a number nor options, and is no line of a passage."""
        text = self.paragraphs[index].text
        return (
            bool(re.match(r"【|(?:ANSWER|Answer|Ans|Correct [Aa]nswer)\s*[:：]", text))
            and (len(text) < 80 or text[0] == "【")
            and sum(each.note is not None for each in self.paragraphs[start:index]) == 0
        )

    def _is_another_question(self, index: int, counted: int) -> bool:
        """Whether a paragraph starts a question without options. A passage's numbered paragraphs do not."""
        paragraph, number = self.paragraphs[index], self.paragraphs[index].number
        if paragraph.stretches[0].line in self.others:
            return True
        if not number or number.value is None or number.start < paragraph.stretches[0].start:
            return False
        above, below = self.paragraphs[max(index - 1, 0)], self.paragraphs[index + 1 : index + 2]
        if number.shape == "worded" or (above.note and above.note.shape == "preamble"):
            return (
                not prose.is_instruction(paragraph.text[number.end - number.start :].strip()) or self.following.is_end
            )
        text, after = paragraph.text[number.end - number.start :].strip(), self.following.number
        neighbours = [each.candidate.number for each in (self.last, *self.following.questions[:1]) if each]
        is_alike = any(each and each.shape == number.shape for each in neighbours)
        has_room = any(
            WRITING_SPACE.fullmatch(each.text) or (each.note and each.note.family == "answer") for each in below
        )
        asks = has_room or (
            paragraph.words < 60 and number.shape != "bare" and bool(prose.asks(text) or phrases.ASKS.match(text))
        )
        if prose.is_instruction(paragraph.text) and text.lower().startswith("read"):
            return False
        if self.last_number is not None and number.value == self.last_number + 1:
            is_between = is_alike and after is not None and number.value < after
            return asks or (
                number.value != counted + 1 and (is_between or (is_alike and (paragraph.words < 25 or after is None)))
            )
        if counted and number.value == counted + 1 and not has_room:
            return False
        is_later = self.last_number is not None and number.value > self.last_number
        if (
            is_alike
            and after is not None
            and number.value < after
            and (is_later or (number.value == after - 1 and paragraph.words < 40))
        ):
            return is_later or asks
        return asks and (is_later or is_alike or (index > 0 and above.kind in _MARKERS))

    def _other_question(self, start: int) -> int:
        """Keep a question of another type as text, and give the index of the paragraph after it."""
        paragraphs, first = self.paragraphs, self.paragraphs[start]
        listed, reason = self.others.get(
            first.stretches[0].line, (None, "is not a question with options A, B and so on")
        )
        sure_end = listed.end if listed else (0, 0)
        label = first.number.value if first.number and first.number.start >= first.stretches[0].start else None
        self.last_number, end = label if label is not None else self.last_number, start + 1
        while end < len(paragraphs):
            each = paragraphs[end]
            if each.stretches[0][:2] >= sure_end:
                is_marker = each.kind in _MARKERS and not (paragraphs[end - 1].words < 3 and end == start + 1)
                if (
                    each.note
                    or is_marker
                    or each.entries
                    or self._is_another_question(end, 0)
                    or self._key_list_start(end, end) is not None
                ):
                    break
                if (
                    self.following.questions
                    and (each.words >= 15 or (each.kind == "title" and each.line.spaced))
                    and not _OPEN_ANSWER.match(each.text)
                ):
                    share = self.following.share_in(" ".join(later.text for later in paragraphs[end : end + 30]))
                    has_own = any(
                        prose.word_count(question.stem.text) > 60 for question in self.following.questions[:1]
                    )
                    if (
                        (share is None or share > 0.15)
                        and not has_own
                        and not any(later.kind in ("direction", "section") for later in paragraphs[end : end + 30])
                    ):
                        break
            end += 1
        stretches = [stretch for each in paragraphs[start:end] for stretch in each.stretches]
        answers = [each for each in stretches[1:] if _OPEN_ANSWER.match(self.body.words(each))]
        whole = Text(self.body, stretches, one_paragraph=True)
        self.body.assign(answers, "key")
        text = Text(self.body, [each for each in stretches if each not in answers], one_paragraph=True)
        skipped = first.number.end - first.stretches[0].start if first.number and label is not None else 0
        self.body.assign(text.cut(0, skipped), "other question")
        self.passages.keep(
            Text(self.body, text.cut(skipped), one_paragraph=True),
            "other question",
            "" if label is None else str(label),
        )
        self.passages.is_used, self.passages.is_at_top = True, False
        place, number = self.collector.at(first.line.place), None if label is None else str(label)
        draft = listed.draft if listed else QuestionDraft(whole.text[skipped:].strip(), [], place, number=number)
        self.collector.skip_question(draft, f"{excerpt(whole.text)} {reason}", whole.text)
        return end

    def _key_list_start(self, floor: int, index: int) -> int | None:
        """Where the heading starts, if a list of keys for questions above starts at this paragraph."""
        paragraphs, paragraph = self.paragraphs, self.paragraphs[index]
        if not self.asked:
            return None
        heading = phrases.KEY_HEADING.fullmatch(paragraph.text) if len(paragraph.text) < 500 else None
        if heading and not (paragraph.note and not heading[1] and index == 0 and self._answer_below(index)):
            ahead = [heading[1] or "", *(each.text for each in paragraphs[index + 1 : index + 12])]
            entries = key_lists.parse(ahead[: 12 if not heading[1] else 1])
            is_one_key = paragraph.note and len(entries) < 2 and (heading[1] or index == 0)
            if not is_one_key and (self.following.is_end or any(entry.plain for entry in entries)):
                return index
        entries = paragraph.entries or self._grid_or_explained(index)
        known = [
            entry
            for entry in entries
            if int(entry.number or 0) in self.by_number or entry.number in self.collector.skipped_numbers
        ]
        if not known or (
            len(entries) == 1
            and entries[0].key.islower()
            and len(self.asked) > 1
            and not paragraphs[index + 1 : index + 2]
        ):
            return None
        while (
            index > floor
            and not paragraphs[index - 1].line.cell
            and paragraphs[index - 1].words <= 12
            and paragraphs[index - 1].kind not in ("text", "form")
        ):
            index -= 1
        return index

    def _grid_or_explained(self, index: int) -> list[key_lists.Entry]:
        """The keys of a row of numbers over a row of letters, or of explanations numbered as the last questions are."""
        paragraph, ahead = self.paragraphs[index], self.paragraphs[index : index + 4]
        if paragraph.line.cell or re.fullmatch(r"\D{0,12}[\d\s|.]+", paragraph.text[:500]):
            entries = key_lists.parse(each.text for each in ahead[:2])
            if len(entries) > 1 and all(entry.number and entry.line and entry.plain for entry in entries):
                return entries
        number = paragraph.number.value if paragraph.number else None
        if number is None or number not in self.by_number:
            return []
        said = [entry for each in ahead if each.number for entry in key_lists.parse([each.text[:300]]) if entry.plain]
        is_listed = (
            len(said) > 1
            and said[0].number == str(number)
            and all(each.key.isupper() for each in said)
            and self.following.is_end
        )
        return (
            [key_lists.Entry(str(number), "")] if is_listed or phrases.KEY_IN_EXPLANATION.search(paragraph.text) else []
        )

    def _answer_below(self, index: int) -> bool:
        """Whether the paragraph under a lone "Answer" is the key of the question above."""
        if index + 1 >= len(self.paragraphs):
            return False
        text, options = self.paragraphs[index + 1].text, self.asked[-1].options
        return bool(_LONE_KEY.fullmatch(text) or self.paragraphs[index + 1].note) or any(
            text in (option, f"{place}. {option}") for place, option in enumerate(options, 1)
        )

    def _is_a_bare_key(self, paragraph: Paragraph, draft: QuestionDraft) -> bool:
        """Whether a ticked or boxed line under the options names one of them again, with no "Answer" before it."""
        is_pointed = paragraph.text[0] in "✓✔✅→👉"
        if not (lone := _LONE_KEY.fullmatch(paragraph.text)) or not (
            is_pointed or paragraph.line.box not in (0, self.body.lines[paragraph.stretches[0].line - 1].box)
        ):
            return False
        rest = re.match(r"\(?\w[.):]\s*(.+)", lone[1])
        return is_pointed or not rest or any(map(rest[1].startswith, draft.options))

    def _paper_goes_on(self, index: int, owner: QuestionDraft | None, is_explained: bool) -> bool:
        """Whether something shows that a paragraph after an answer is no longer the teacher's."""
        paragraph, following = self.paragraphs[index], self.following
        above = self.paragraphs[max(index - 1, 0)]
        if paragraph.line.box and index and paragraph.line.box == above.line.box:
            return False
        if above.note and above.note.shape == "row" and not paragraph.line.cell:
            return True  # The question's table has ended.
        if (
            paragraph.number
            and (paragraph.number.value or 0) > (self.last_number or 0)
            and self._is_another_question(index, 0)
        ):
            return True
        if paragraph.stretches[0].line in self.others or (
            paragraph.kind in (*_MARKERS, "form") and not phrases.EXPLAINS.search(paragraph.text)
        ):
            return True
        rest = []
        for each in self.paragraphs[index : index + 60]:
            if each.note or (each.kind in ("section", "name") and each is not paragraph):
                break
            rest.append(each)
        is_last = (
            index + len(rest) == len(self.paragraphs)
            or len(rest) == 60
            or (
                index + len(rest) < len(self.paragraphs)
                and (note := self.paragraphs[index + len(rest)].note)
                and note.shape == "preamble"
            )
        )
        if not (following.questions and is_last) or phrases.EXPLAINS.search(
            paragraph.text[: 400 if paragraph.words < 80 else 30]
        ):
            return False
        text = " ".join(each.text for each in rest)
        if (following.share_in(text) == 1 and paragraph.words > 10) or following.range_in(paragraph.text):
            return True
        passages = self.collector.passages
        known = content_words(passages[-1].text) if passages else set()
        asked = content_words(" ".join([owner.text, *owner.options])) if owner else set()
        own, words = content_words(paragraph.text), prose.word_count(text)
        looks_back = len(own & asked - following.words) + len(own & known - following.words) / 3
        if is_foreign(paragraph.text, following.text) or (len(rest) > 1 and looks_back > max(1, len(own) / 4)):
            return False
        looks_ahead = len((content_words(text) & following.words) - known - asked)
        if looks_ahead > 1 and words >= 15:
            return looks_ahead >= 3 or looks_ahead > looks_back
        return words >= (80 if is_explained or self.explains else prose.PASSAGE_WORDS) and looks_back <= max(
            1, len(own) / 5
        )

    def _teachers_text(self, start: int, owner: QuestionDraft | None, listed: int | None = None) -> int:
        """Read answers and explanations from a paragraph on, and give the index of the first that is neither."""
        paragraphs, index, name = self.paragraphs, start, ""
        while index < len(paragraphs):
            paragraph, note = paragraphs[index], paragraphs[index].note
            if listed is not None or (
                self._key_list_start(index, index) is not None and not (note and len(paragraph.entries) == 1 and owner)
            ):
                index, owner, name, listed = (
                    self._key_list(index, index if listed is None else listed),
                    None,
                    "explanation",
                    None,
                )
                continue
            said = paragraph.text[max(note.end - paragraph.stretches[0].start, 0) :].strip() if note else paragraph.text
            if note and note.shape == "preamble" and self.following.questions:
                break
            if (note and note.family == "answer") or (owner and not name and self._is_a_bare_key(paragraph, owner)):
                self.body.assign(paragraph.stretches, "key", owner)
                if not said and owner and self._answer_below(index) and not paragraphs[index + 1].note:
                    index += 1
                    said = paragraphs[index].text
                    self.body.assign(paragraphs[index].stretches, "key", owner)
                self._answer(
                    owner, said.lstrip("-•✓✔✅→👉 ") if not note or not said[1:2].isdigit() else said, paragraph
                )
                name = name or "answer"
            elif (
                note
                or (index == 0 and self._explains_unlabelled(paragraph))
                or (name and not self._paper_goes_on(index, owner, name != "answer"))
            ):
                name = (
                    note.family or "explanation"
                    if note
                    else "explanation"
                    if name in ("", "answer", "points", "marks")
                    else name
                )
                value = note.value if note else paragraph.number.value if paragraph.number and not owner else None
                owner = self.by_number.get(value, owner) if value else owner
                self._explain(owner, name, said, paragraph.stretches)
            else:
                break
            index += 1
        return index

    def _explains_unlabelled(self, paragraph: Paragraph) -> bool:
        cue = phrases.EXPLAINS.search(paragraph.text[:60])
        return (
            cue is not None
            and paragraph.kind == "text"
            and (not cue.start() or not cue[0].isascii())
            and not paragraph.number
        )

    def _answer(self, owner: QuestionDraft | None, said: str, paragraph: Paragraph) -> None:
        if not owner:
            return
        entry = paragraph.entries[0] if len(paragraph.entries) == 1 and said not in owner.options else None
        key, rest = (entry.key, "") if entry and entry.number == owner.number else keys.written_key(said, owner.options)
        if key:
            keys.give_key(owner, key)
        add_note(
            owner, "explanation", "" if re.match(r"[A-Z]+:", rest) else rest.rstrip(")") if "(" not in rest else rest
        )

    def _explain(self, owner: QuestionDraft | None, name: str, said: str, stretches: Sequence[Stretch]) -> None:
        self.body.assign(stretches, "explanation", owner)
        if owner:
            add_note(owner, name, said)
        elif said:
            self.collector.summary.left_out.append(
                Notice(self.collector.at(self.body.lines[stretches[0].line].place), "a note for the teacher", said)
            )
        self.explains |= name == "explanation"

    def _key_list(self, start: int, first: int) -> int:
        """Apply a list of keys to the questions above it, and give the index of the paragraph after it."""
        paragraphs, end = self.paragraphs, first + 1
        is_at_end = self.following.is_end and not paragraphs[first].note
        for index in range(end, len(paragraphs)):
            each = paragraphs[index]
            if is_at_end or self._is_listed(each, paragraphs[index - 1]):
                end = index + 1
            elif index > end + 1 or not (
                each.words <= 12 or (end > first + 1 and each.kind == "text" and paragraphs[end - 1].number)
            ):
                break
        own = paragraphs[start:end]
        heading = phrases.KEY_HEADING.fullmatch(paragraphs[first].text[:500])
        texts = [
            " " * heading.start(1) + heading[1] if each is paragraphs[first] and heading and heading[1] else each.text
            for each in own
        ]
        entries, place = key_lists.parse(texts), self.collector.at(paragraphs[first].line.place)
        if any(entry.plain for entry in entries) or any(phrases.KEY_IN_EXPLANATION.search(text) for text in texts):
            entries = [entry for entry in entries if entry.plain or (entry.number and self._names_an_option(entry))]
        since = self.asked[self.listed :]
        numbers = {entry.number for entry in entries}
        if not since or (is_at_end and not numbers <= {draft.number for draft in since}):
            since = self.asked
        pairs = []
        try:
            pairs = key_lists.apply(entries, since, self.collector, place) if entries else []
            self.collector.note("keys from", f"the list at {paragraphs[first].line.place}")
        except InputError as error:
            self.collector.skip(place, f"the list of keys is not used: {error.cause}", text="\n".join(texts))
        self.listed = len(self.asked)
        by_line: dict[int, list[tuple[key_lists.Entry, QuestionDraft]]] = {}
        for draft, entry in pairs:
            by_line.setdefault(entry.line, []).append((entry, draft))
        self._assign_list(own, by_line)
        if not entries and not any(draft.extra.get("explanation") for draft in since) and len(own) > 1:
            self.collector.skip(
                place, 'no keys were found under this heading; list them as "1. B"', text="\n".join(texts)
            )
        return end

    def _names_an_option(self, entry: key_lists.Entry) -> bool:
        draft = self.by_number.get(int(entry.number or 0))
        return (
            draft is not None
            and (
                len(entry.key) < 40
                or any(option in entry.key for option in draft.options if len(option) > len(entry.key) / 2)
            )
            and not is_foreign(entry.key, "it is")
        )

    def _is_listed(self, paragraph: Paragraph, above: Paragraph) -> bool:
        if paragraph.entries or (
            re.fullmatch(r"(?:\S{0,12}\s)?(?:(?:\d{1,3}|[A-K])[\s|.,]*)+", paragraph.text[:500]) and paragraph.words > 1
        ):
            return True
        number = paragraph.number.value if paragraph.number else None
        if number is None or (number not in self.by_number and str(number) not in self.collector.skipped_numbers):
            return bool(paragraph.note and above.number and not above.note)
        is_next = not above.number or number > (above.number.value or 0)
        is_keyed = any(
            entry.plain for entry in key_lists.parse([paragraph.text[:300]])
        ) or phrases.KEY_IN_EXPLANATION.search(paragraph.text)
        return bool(is_keyed) or (is_next and paragraph.words < 25)

    def _assign_list(
        self, own: Sequence[Paragraph], by_line: Mapping[int, list[tuple[key_lists.Entry, QuestionDraft]]]
    ) -> None:
        """Each entry is its question's key, and what follows an entry that has a line to itself is its explanation."""
        owner = None
        for index, paragraph in enumerate(own):
            joined, reached, listed = (
                paragraph.joined,
                0,
                sorted(by_line.get(index, ()), key=lambda pair: pair[0].start),
            )
            for entry, draft in listed:
                self.body.assign(joined.cut(reached, max(entry.start, reached)), "key")
                self.body.assign(joined.cut(max(entry.start, reached), max(entry.end, reached)), "key", draft)
                reached = max(entry.end, reached)
            mark = paragraph.note if paragraph.note and paragraph.note.value else paragraph.number
            if listed or (mark and mark.value) or paragraph.kind in ("section", "name", "heading"):
                owner = (
                    listed[0][1]
                    if len(listed) == 1
                    else self.by_number.get(mark.value)
                    if mark and not listed
                    else None
                )
            mark = None if listed else paragraph.note or paragraph.number
            said = paragraph.text[max(reached, mark.end - paragraph.stretches[0].start if mark else 0) :].lstrip(
                " .:：–—-)\t"
            )
            if owner and paragraph.note and paragraph.note.family == "answer" and not listed:
                self._answer(owner, said, paragraph)
                self.body.assign(paragraph.stretches, "key", owner)
            elif (owner and said and said not in owner.options) or (
                paragraph.words > 12 and not listed and not paragraph.entries
            ):
                self._explain(owner, "explanation", said, joined.cut(reached))
            else:
                self.body.assign(joined.cut(reached), "key")
