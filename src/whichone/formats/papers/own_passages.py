"""A passage that stands inside a question, between its number and its options."""

from __future__ import annotations

import re

from whichone.core import cloze
from whichone.core.layout import Layout
from whichone.formats import prose
from whichone.formats.drafts import Collector
from whichone.formats.papers import phrases
from whichone.formats.papers.groups import UNRELATED
from whichone.formats.papers.paragraphs import Following, is_a_direction, is_foreign
from whichone.formats.papers.passages import Passages
from whichone.formats.papers.questions import PaperQuestion
from whichone.formats.papers.stretches import Text

_OWN_PASSAGE_WORDS = 40
_ANNOUNCED_WORDS = 20  # Under a direction to read it.
_ADDS_A_SENTENCE = re.compile(r"\bsentence\b.{1,40}\b(?:added|inserted|fit)\b", re.I)
_ON_THE_TEXT = re.compile(r"\bthe (?:text|passage)\b")
_SPEAKER = re.compile(r"[\w. ]{1,15}:\s*\S")
_ITEM = re.compile(r"^\(?(?:\d|[IVX]{1,4}|[A-Ea-e])\s?[.)–-]+\s")
_CODE = re.compile(r"[{}]\s*$|[)\w\]];$(?<![a-z]{3};)|\w\(.*\):?$|\w\s?(?:==?|:=|<-)\s?\S")
_NAMES_A_PLACE = re.compile(r"\b(?:paragraphs?|lines?|stanzas?|sentences?) \d|\bfrom the\b", re.I)


def _is_one_whole(passage: str, asked: str) -> bool:
    """Whether a text is the question's own statements or program, or its list goes on into the line that asks."""
    lines = passage.split("\n")
    items, code = (sum(bool(pattern.search(line)) for line in lines) for pattern in (_ITEM, _CODE))
    has_prose = any(prose.word_count(line) >= _OWN_PASSAGE_WORDS for line in lines if not _ITEM.search(line))
    return bool(_ITEM.search(asked)) or (not has_prose and ((items > 1 and bool(asked)) or 4 * code > len(lines)))


def _asks(line: str) -> bool:
    """Whether a stem's last line is its question, and not the end of a text."""
    return (prose.asks(line) or line[-1].isalpha()) and prose.word_count(line) < 45 and not _SPEAKER.match(line)


def _own_passage(question: PaperQuestion) -> tuple[int, int] | None:
    """Where in its stem a question has a passage of its own, above or below the line that asks."""
    text = question.stem.text
    first, *middle, last = text.split("\n")
    is_announced = is_a_direction(first) and phrases.ANNOUNCES.search(first)
    if is_announced and prose.word_count(" ".join(middle)) >= _ANNOUNCED_WORDS and _asks(last):
        return len(first), len(text) - len(last)
    if passage := prose.split_off_passage(text)[0]:
        return text.index(passage), text.index(passage) + len(passage)
    passage, _, asked = text.rpartition("\n")
    if (
        prose.word_count(passage) >= _OWN_PASSAGE_WORDS
        and asked[:1].isupper()
        and asked[-1].isalpha()
        and 5 < prose.word_count(asked) < 45
    ):
        return 0, len(passage)  # The options end the last sentence.
    if prose.word_count(passage) >= _ANNOUNCED_WORDS and asked.endswith("?") and _ON_THE_TEXT.search(asked):
        return 0, len(passage)
    prompt, _, rest = text.partition("\n")
    is_long = prose.word_count(rest) >= _OWN_PASSAGE_WORDS and prose.word_count(prompt) < 30
    return (len(prompt), len(text)) if is_long and (prompt.endswith(("?", "？")) or is_foreign(prompt, rest)) else None


def lend(question: PaperQuestion, following: Following, passages: Passages, collector: Collector) -> None:
    """A question may bring its own passage, unless it is on the one above. The next has it only if it is on it too."""
    stem, body = question.stem, question.body
    if stem.stretches and any(
        line.picture for line in body.lines[passages.last_line + 1 : question.candidate.run.labels[0].line + 1]
    ):
        passages.signs.pictured.add(id(question.draft))
    passages.last_line = question.end[0]
    own = _own_passage(question) if "\n" in stem.text else None
    if own and _is_one_whole(stem.text[own[0] : own[1]], stem.text[own[1] :].strip()):
        own = None
    if own and (cut := [body.lines[each.line].cell for each in (*stem.cut(*own)[-1:], *stem.cut(own[1])[:1])])[1:]:
        own = None if cut[0] and cut[1] and cut[0] != cut[1] else own  # A table's last row is no question.
    if (
        own
        and collector.has_passage()
        and not (passages.is_closed or cloze.blanks_in(passages.current))
        and (
            (not passages.is_used and (Following([question]).share_in(passages.current) or 0) > 2 * UNRELATED)
            or prose.word_count(stem.text[own[0] : own[1]]) < _OWN_PASSAGE_WORDS
            or _ADDS_A_SENTENCE.search(stem.text)
            or _NAMES_A_PLACE.search(f"{stem.text[: own[0] + 60]} {stem.text[own[1] :]}")
            or any(passages.still_serves(Following([each]), "") for each in following.questions)
        )
    ):
        own = None
    if own:
        passage, rest = Text(body, stem.cut(*own)), stem.cut(own[1])
        question.asides.append((stem.cut(0, own[0]) if rest else [], "direction", None))
        question.stem = Text(body, rest or stem.cut(0, own[0]))
        question.write_texts()
        passages.signs.lenders.add(id(question.draft))
        collector.note("passages from", "the question's own text")
        collector.resume(passage.text, question.draft.source)
        collector.passages[-1].lent, collector.passages[-1].layout = True, Layout(passage.text, passage.spans())
        body.assign(passage.stretches, "passage", collector.passages[-1])
    elif collector.passages and collector.passages[-1].lent and prose.word_count(stem.text) > _OWN_PASSAGE_WORDS:
        collector.resume("", question.draft.source)
