"""A second look for answers in what the students are about to see.

Reading decides what is a key, and it must be sure before it does. Keeping an answer from students takes less, so this
looks again at the text that reading left to them, in both the teacher's own document and a fresh layout.
"""

from __future__ import annotations

import re
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise
from typing import NamedTuple

from whichone.core.layout import Block, Layout, Span
from whichone.core.schema import InputError, Passage
from whichone.formats.common.emphasis import UNDERLINED
from whichone.formats.paper import IN_A_QUESTION, Paper, Part
from whichone.formats.papers import checks, phrases
from whichone.formats.summary import excerpt, some

_LETTER = r"[A-Ha-h①-⑤](?![A-Za-z'’])"
_PAIR = re.compile(rf"(\d+)[^\w_]{{0,4}}({_LETTER})")
_LISTS = re.compile(
    rf"(?<![\w.])(?:(?:\d{{1,3}}[^\w_]{{0,4}}{_LETTER}[^\w_]{{0,4}}){{3,}}"  # 1. B 2. A 3. C
    r"|(?P<first>\d{1,3}) ?[-–—~]+ ?(?P<last>\d{1,3})\W{0,3}(?P<run>(?:[A-H][ ,]{0,2}){3,})(?!\w)"  # 1-3 BAC
    r"|(?P<numbers>(?:\d{1,3}\.?\s+){3,200})(?:[^\d\n]{2,12}\s+)??"  # A row of numbers,
    rf"(?P<letters>(?:{_LETTER}(?:\s+|$)){{3,}}))"  # and a row of letters under it.
)
_WHOSE = r"(?:model|sample|suggested|possible|expected|acceptable|teacher['’]?s?['’]?)"
_MODEL = re.compile(
    rf"\W*(?:\d{{1,3}}[.)．、]\W*)?(?:{_WHOSE} (?:answer|response|note)s?|notes? (?:to|for) (?:the )?teachers?"
    r"|for (?:the )?teachers?(?: only)?|(?:参考|參考)范文|(?<=【)答案(?=】$)|one possible version)"
    r"\s*(?:[:：】\])–—-]|$)",
    re.I,
)
_EXAMPLE = re.compile(
    r"\W*(?:(?:for |an |worked )?example|e\.g\.|ejemplo|exempl|beispiel|contoh|ví dụ|пример|例|0[.)])", re.I
)
_ONLY_LETTERS = re.compile(rf"(?:\W*{_LETTER})+\W*")
_NAMED_LETTER = re.compile(r"(?:([^\W\d_][^:：\n]{1,30})[:：]\s*)?\(?[A-HА-Е]\)?\.?")
# "( √ )" or "T" after a statement that is to be judged.
_VERDICT = re.compile(r"(?:(?<=[(（])\s*|(?<=[.。])\s+(?=.$))([√×✓✔✗✘TF对错對錯])(?=\s*[)）]\W?$|$)")
# "___Mina___": words that are typed into a blank. Python's "__init__" is none, and nor is "___ and ___".
_FILLED = re.compile(r"(?<!\S)(?!__[a-z]+__(?!_))_{2,}+([^\W\d_](?:[^_\n]{0,40}[^\s_])?)_{2,}+(?!\w)")
_BLANK = "_" * 8
_FILL_IN = re.compile(
    r"\bfill (?:in|the|up)|\bblanks?\b|\bgaps?\b|\bcomplet(?:e|a|ez?)\b|rellen|preench|ergänz|điền|isilah|lengkapi"
    r"|boşluk|заполни|вставь|填空|填写|填入|补全|빈칸|空欄",
    re.I,
)
_SPEAKS_OF_UNDERLINING = re.compile(
    r"underlin|subray|sublinh|soulign|unterstrich|gạch (?:chân|dưới)|garis ?bawah|altı çizili"
    r"|подч[её]рк|[划画]线|밑줄|下線",
    re.I,
)
_STARRED = re.compile(
    r"(?<!\S)[*✓✔] ?(?=[A-Ha-h][.)]\s|[A-H](?:\s+[A-H])*$|True\b|False\b)|\s?[✓✔]$|(?<=True)\*|(?<=False)\*"
)
_BRACKETS = re.compile(r"[(\[（【][^()\[\]（）【】]{1,200}[)\]）】]")
_LAST_MARK = re.compile(r"\s*(?:[(\[][^()\[\]]{1,12}[)\]]|[^\w\s.,;:!?%°$€£)\]\"'”’。？！）》」…]+)$")


class Shown(NamedTuple):
    """A line, or a part of one, with its role in `formats/paper.py` and the place of its question."""

    role: str
    text: str
    question: int | None = None
    underlined: tuple[tuple[int, int], ...] = ()


def shown(paper: Paper, part: Part) -> Shown:
    runs = (run for run in paper.lines[part.line].runs if run.style & UNDERLINED)
    spans = _within(((run.start, run.end) for run in runs), part.start, part.end)
    return Shown(part.role, paper.text_of(part), part.question, spans)


def _within(spans: Iterable[tuple[int, int]], start: int, end: int) -> tuple[tuple[int, int], ...]:
    """The parts of some spans that lie between two places, counted from the first."""
    return tuple((max(low, start) - start, min(high, end) - start) for low, high in spans if low < end and high > start)


_Found = tuple[int, int, int]  # A place among the lines, and the characters to take out of that line.


def _is_a_list(match: re.Match[str]) -> bool:
    """Its numbers count up, and its letters are not those of a blank answer sheet or a matching task."""
    if match["first"]:
        numbers, letters = list(range(int(match["first"]), int(match["last"]) + 1)), re.findall(r"\w", match["run"])
    elif match["numbers"]:
        numbers, letters = list(map(int, re.findall(r"\d+", match["numbers"]))), match["letters"].split()
    else:
        numbers, letters = [int(n) for n, _ in _PAIR.findall(match[0])], [each for _, each in _PAIR.findall(match[0])]
    is_in_order = all(ord(below) - ord(above) in (0, 1) for above, below in pairwise(letters))
    return len(numbers) == len(letters) and numbers == sorted(set(numbers)) and not is_in_order


def lists_in(lines: Sequence[Shown]) -> Iterator[_Found]:
    """The lines that a list of keys lies in, and its heading. In a passage it could be a table, unless it has one."""
    texts = ["|||||" if line.role in IN_A_QUESTION else line.text for line in lines]
    starts, whole = list(accumulate((len(text) + 1 for text in texts), initial=0)), "\n".join(texts)
    for match in filter(_is_a_list, _LISTS.finditer(whole)):
        first, last = (bisect(starts, at) - 1 for at in (match.start(), match.start() + len(match[0].rstrip()) - 1))
        head = [at for at in range(max(first - 2, 0), first + 1) if phrases.KEY_HEADING.fullmatch(texts[at][:500])]
        if head or lines[first].role != "passage":
            yield from ((at, 0, len(texts[at])) for at in range(min([first, *head]), last + 1))


def _is_an_answer(text: str, *, in_words: bool) -> bool:
    """Whether a text is like "Answer: B", or with `in_words` like "Answer: the lighthouse". A blank is no answer."""
    if _MODEL.match(text):
        return in_words or ":" in text
    said = text[label.end() :] if (label := phrases.ANSWER.match(text)) else ""
    return bool(_ONLY_LETTERS.fullmatch(said[:200]) or (in_words and re.match(r"[^\w…]{0,3}[^\W_]", said)))


def _is_an_explanation(text: str) -> bool:
    label = phrases.REMARK.match(text)
    if not label or phrases.REMARKS_OF_THEIR_OWN.fullmatch(label[1].lower()):
        return False
    return "】" in label[0] or text[label.end() : label.end() + 1].isalnum()


def _is_a_task(role: str, text: str) -> bool:
    asks = phrases.SECTION.match(text) or phrases.DIRECTION.match(text) or re.search(r"^\W*\d+[.)]|[?？]$|___", text)
    return bool(asks) or role == "margin"


def _labelled(lines: Sequence[Shown]) -> Iterator[_Found]:
    """Answers that say what they are. What follows one outside the questions goes too, up to the next task."""
    has_begun, heading, example = False, -9, -9  # The last places of those two.
    for at, (role, text, *_) in enumerate(lines):
        is_apart = role not in (*IN_A_QUESTION, "passage")
        has_begun |= role in (*IN_A_QUESTION, "other question", "margin")
        example = at if is_apart and _EXAMPLE.match(text) else example if is_apart else -9
        is_under = heading >= 0 and (
            role == "other question" or (heading == at - 1 and _MODEL.fullmatch(lines[heading].text))
        )
        if not is_apart or not is_under or _is_a_task(role, text):
            heading = -9
        if (
            is_apart
            and has_begun
            and (
                _MODEL.match(text)
                or (at - example >= 8 and (_is_an_answer(text, in_words=True) or _is_an_explanation(text)))
            )
        ):
            heading = at
        if heading >= 0:
            yield at, 0, len(text)
        elif at - example < 8:
            continue
        elif role != "option" and _is_an_answer(text, in_words=False):
            yield at, 0, len(text)
        elif role == "other question" and (star := _STARRED.search(text)):
            yield at, *star.span()
        else:
            typed = phrases.TYPED_KEY.search(text) if role in ("stem", "other question") else None
            notes = (
                it for it in _BRACKETS.finditer(text) if _is_an_answer(it[0], in_words=role != "passage" and has_begun)
            )
            for match in (*notes, *([typed] if typed and not typed["pointed"] else [])):
                yield at, len(text[: match.start()].rstrip()), match.end()


def _habits(lines: Sequence[Shown]) -> Iterator[_Found]:
    """What most questions have: "Oikea vastaus: B" below, "[b]" in the stem, "(X)" after one option."""
    found, count = list[tuple[str, _Found]](), 0
    for question, group in groupby(enumerate(lines), lambda pair: pair[1].question):
        if question is None:
            continue
        own, count = list(group), count + 1
        marks = [(at, line, mark) for at, line in own if (mark := _LAST_MARK.search(line.text[-40:])) and mark.start()]
        options = [each for each in marks if each[1].role == "option"]
        for at, line, mark in marks:
            is_letter = line.role == "stem" and _ONLY_LETTERS.fullmatch(mark[0])
            if is_letter or (line.role == "option" and len(options) == 1):
                found.append(
                    ("stem" if is_letter else mark[0].strip(), (at, len(line.text) - len(mark[0]), len(line.text)))
                )
        if (below := own[-1][0] + 1) < len(lines) and (named := _NAMED_LETTER.fullmatch(lines[below].text.strip())):
            found += [(named[1] or "", (below, 0, len(lines[below].text)))] * (lines[below].question is None)
    usual = {habit for habit, times in Counter(habit for habit, _ in found).items() if times > max(count / 2, 2)}
    names = [lines[at].text.strip(" .)")[-1] for _, (at, start, _) in found if not start]
    is_in_order = all(ord(below) == ord(above) + 1 for above, below in pairwise(names))  # They name passages.
    for at, start, end in (place for habit, place in found if habit in usual and (place[1] or not is_in_order)):
        yield at, start, end
        while (
            not start
            and (at := at + 1) < len(lines)
            and lines[at].question is None
            and re.match(r"[^\d:]{2,20}: \S", lines[at].text)
        ):
            yield at, 0, len(lines[at].text)  # Its explanation.


def _verdicts(lines: Sequence[Shown]) -> list[_Found]:
    """The answers to true-or-false statements, if several have one. Their brackets stay."""
    marks = ((at, _VERDICT.search(line.text, max(len(line.text) - 20, 0))) for at, line in enumerate(lines))
    found = [(at, *mark.span(1)) for at, mark in marks if mark and mark.start() > 9 and lines[at].question is None]
    return found if len(found) > 2 else []


def _filled_blanks(lines: Sequence[Shown]) -> list[_Found]:
    """The words in the blanks of fill-in questions, if several have them. One alone is a worked example."""
    open_lines = ((at, line.text) for at, line in enumerate(lines) if line.role == "other question")
    found = [(at, *blank.span(1)) for at, text in open_lines for blank in _FILLED.finditer(text)]
    return found if len({at for at, _, _ in found}) > 2 else []


def _underlined_answers(lines: Sequence[Shown]) -> set[_Found]:
    """The underlined words of fill-in questions that have no blank, or that have wide spaces around those words."""
    found, own, fills_in = set[_Found](), list[_Found](), False
    for at, (role, text, _, underlined) in enumerate([*lines, Shown("heading", "")]):
        if role in ("heading", "direction", "title", *IN_A_QUESTION):
            found.update(own if len({line for line, _, _ in own}) > 1 else ())  # One alone is a worked example.
            goes_on = fills_in and lines[at - 1].role in ("heading", "direction")  # A direction may have several lines.
            own, fills_in = [], role not in IN_A_QUESTION and bool(goes_on or _FILL_IN.search(text))
            fills_in &= not _SPEAKS_OF_UNDERLINING.search(text)
        for low, high in underlined if role == "other question" and not _EXAMPLE.match(text) else ():
            words = text[low:high].strip("_ \u3000")
            start, end = (first := text.find(words, low)), first + len(words)
            is_set_off = text[:start].endswith(("  ", "\u3000")) and not text[end : end + 2].strip()
            if any(map(str.isalnum, words)) and len(words) < 0.6 * len(text) and not words.isdecimal():
                own += [(at, start, end)] * (is_set_off or (fills_in and "__" not in text))
    return found


def unread_keys(bank: Sequence[Passage]) -> list[str]:
    """A warning, if reading saw something like keys and could not use it. It cannot be taken out either."""
    said = (notice for passage in bank for question in passage.questions for notice in question.notices)
    doubt = next(filter(checks.speaks_of_unread_keys, said), None)
    advice = "look through the student's copy, which may still show answers"
    return [f"{advice}. Of one question, reading said: {doubt}"] if doubt else []


def found_in(lines: Sequence[Shown]) -> dict[int, tuple[str, str]]:
    """For the place of each line that gives an answer away, what may stay of it and what must go."""
    spans = {*lists_in(lines), *_labelled(lines), *_habits(lines), *_verdicts(lines), *_filled_blanks(lines)}
    found, blanked = {}, _underlined_answers(lines)
    for at, own in groupby(sorted(spans | blanked), lambda each: each[0]):
        text, kept, gone, reached = lines[at].text, [], [], 0
        for _, start, end in own:
            kept.append(text[reached:start] + _BLANK * ((at, start, end) in blanked and start >= reached))
            gone.append(" " * (start > reached) + text[max(start, reached) : end])
            reached = max(reached, end)
        found[at] = "".join(kept) + text[reached:], "".join(gone).strip()
    return found


def warning(found: dict[int, tuple[str, str]]) -> list[str]:
    gone = some(list(dict.fromkeys(excerpt(text) for _, text in found.values() if text)), 8)
    return [f"left out of the student's copy, because it looks like an answer: {gone}"] * bool(found)


def _rewritten(bank: Sequence[Passage], change: Callable[[Shown], str]) -> list[Passage]:
    """The bank with `change` called on each of its lines, in the order in which they are printed."""

    def text(role: str, whole: str, question: int | None = None, spans: Sequence[Span] = ()) -> str:
        underlined, texts = [(it.start, it.end) for it in spans if it.kind == "underline"], whole.split("\n")
        lines = [
            (line, line.strip() and change(Shown(role, line, question, _within(underlined, start, start + len(line)))))
            for line, start in zip(texts, accumulate((len(line) + 1 for line in texts), initial=0), strict=False)
        ]
        return "\n".join(new or old for old, new in lines if new or not old.strip())

    def blocks(some: Sequence[Block]) -> tuple[Block, ...]:
        made = []
        for block in some:
            label = block.label * bool(text("other question", f"{block.label}." * bool(block.label)))
            if (new := text(block.kind, block.text, spans=block.spans)) or not block.text:
                made.append(Block(block.kind, new, label, Layout(block.text, block.spans).spans_in(new)))
        return tuple(made)

    passages, index = [], 0
    for passage in bank:
        before, words, questions = blocks(passage.layout.before), text("passage", passage.text), []
        for each in passage.questions:
            layout, index = replace(each.layout, before=blocks(each.layout.before)), index + 1
            stem, options = text("stem", each.text, index), [text("option", one, index) for one in each.options]
            questions.append(replace(each, text=stem, options=options, layout=layout))
        layout = replace(passage.layout, before=before, after=blocks(passage.layout.after))
        passages.append(replace(passage, text=words, questions=questions, layout=layout))
    return passages


def without_giveaways(bank: Sequence[Passage]) -> tuple[list[Passage], list[str]]:
    """A bank for a fresh layout, and a warning about what was taken out of it."""
    lines: list[Shown] = []

    def note(line: Shown) -> str:
        lines.append(line)
        return line.text

    _rewritten(bank, note)
    if not (found := found_in(lines)):
        return list(bank), []
    texts = (found[at][0] if at in found else line.text for at, line in enumerate(lines))
    return _rewritten(bank, lambda _: next(texts)), warning(found)


def check_questions(bank: Sequence[Passage]) -> None:
    """Refuse a bank in which a list of keys was read as a question's options."""
    for question in (each for passage in bank for each in passage.questions if len(each.options[0]) < 3):
        if heading := next(filter(phrases.KEY_HEADING.fullmatch, question.text[-500:].split("\n")[1:]), None):
            cause = f"{excerpt(heading)} and the keys under it were read as part of a question, and would be printed"
            raise InputError(
                cause, "Move that list to a file of its own, and name it as the key file.", question.source
            )
