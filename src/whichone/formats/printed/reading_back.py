"""Reading an exam or a key that is still in our layout, where nothing has to be guessed.

The text comes from what the file shows, so an edit to it is read. An edit that leaves the layout, such as a key typed
under a question, sends the whole file to the reader of exam papers in general.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile

from whichone.core.remarks import REMARKS
from whichone.core.schema import LETTERS, InputError
from whichone.formats import prose
from whichone.formats.common import key_lists, option_text
from whichone.formats.drafts import Collector, PassageDraft, QuestionDraft
from whichone.formats.printed import markdown, pdf, plain_text, web_page, word
from whichone.formats.printed.blocks import (
    KEY_DASH,
    KEY_SUBTITLE,
    NO_KEY,
    NO_PASSAGE,
    UNUSABLE_KEY,
    Block,
)
from whichone.formats.source import Source
from whichone.formats.summary import some

_ROLES = {"title": "T", "subtitle": "t", "text": "t", "heading": "H", "passage": "p", "question": "Q", "option": "o"}
_EXAM = re.compile(r"Tt*+(?:Hp*+|Qoo++)++")
_TYPED_KEY = re.compile(r"(?:\n|  )\W*(?:correct )?(?:answer|ans|key)\s*:\s*\(?[A-H]\W*$", re.I)
_KEY = re.compile(
    rf"(?P<letter>[A-Z])(?:{KEY_DASH}(?P<option>.*)|\.?)|{UNUSABLE_KEY}“(?P<unusable>[A-H](?:\W+[A-H])+|[A-Z])”"
)


_READERS = {"docx": word, "pdf": pdf, "html": web_page, "markdown": markdown, "text": plain_text}


def format_of(source: Source) -> str | None:
    """The name of the format of a file that we wrote; None for any other file."""
    return next((name for name, reader in _READERS.items() if reader.is_ours(source)), None)


def blocks_of(source: Source) -> list[Block] | None:
    name = format_of(source)
    return _READERS[name].read(source) if name else None


def _fits(above: Block, block: Block) -> bool:
    if block.role == "option":
        expected = chr(ord(above.label[0]) + 1) if above.role == "option" else LETTERS[0]
        return block.label == expected and not _TYPED_KEY.search(block.text)
    if block.role == "question":
        return bool(re.fullmatch("[0-9]{1,5}", block.label))
    return True


def _keeps_the_layout(blocks: Sequence[Block]) -> bool:
    roles = "".join(_ROLES.get(block.role, "?") for block in blocks)
    cover = list(takewhile(lambda block: block.role not in ("heading", "question"), blocks))
    if roles[len(cover) :].startswith("Q") and any(prose.is_long(block.text) for block in cover[1:]):
        return False  # A long text right above the questions may be their passage.
    return bool(_EXAM.fullmatch(roles)) and all(_fits(above, block) for above, block in pairwise(blocks))


def _take_marks(drafts: Sequence[QuestionDraft]) -> None:
    """A star on one option of most questions is a key. On a few it is text, as in "5*"."""
    marked = [option_text.take_marks(QuestionDraft("", list(draft.options), "")) for draft in drafts]
    if 2 * sum(len(each.marked) == 1 for each in marked) > max(len(drafts), 2):
        for draft, each in zip(drafts, marked, strict=True):
            draft.options, draft.marked = each.options, each.marked


def _sections(blocks: Sequence[Block]) -> list[list[Block]]:
    """What stands above the first heading, and then each heading with what is under it."""
    sections: list[list[Block]] = [[]]
    for block in blocks:
        if block.role == "heading":
            sections.append([])
        sections[-1].append(block)
    return sections


def _questions(section: Sequence[Block], collector: Collector) -> list[QuestionDraft]:
    drafts = []
    for block in section:
        if block.role == "question":
            place = collector.at(f"{block.place}, question {block.label}" if "page" in block.place else block.place)
            number = str(int(block.label))
            drafts.append(QuestionDraft(block.text.strip(), [], place, number=number, emphasised=block.bold))
        elif block.role == "option":
            drafts[-1].options.append(block.text.strip())
    return drafts


def _collect(blocks: Sequence[Block], collector: Collector) -> None:
    collector.likely_key_style = "letter"
    for section in filter(None, _sections(blocks)):
        first, drafts = section[0], _questions(section, collector)
        text = "\n\n".join(block.text for block in section if block.role == "passage")
        for block in section:
            if block.role in ("title", "subtitle", "text") or (block.role == "heading" and not text):
                collector.leave_out(collector.at(block.place), block.text)
        title = re.sub(rf"Passage [0-9]+(?:: |$)|{NO_PASSAGE}$", "", first.text, count=1) if text else ""
        if text or drafts:
            extra = {"title": title} if title else {}
            collector.start(PassageDraft(text, collector.at(first.place), extra=extra, kept_if_empty=True))
        for draft in drafts:
            collector.add(draft)
    drafts = list(collector.drafts())
    _take_marks(drafts)
    for before, draft in pairwise(drafts):
        if int(draft.number or 0) != int(before.number or 0) + 1:
            collector.warn(draft.source, f"question {draft.number} follows question {before.number}")


def read(source: Source, collector: Collector) -> bool:
    """Read an exam if it is in our layout, and say whether it was."""
    blocks = blocks_of(source) or []
    if not _keeps_the_layout(blocks):
        if _answers(blocks):
            raise InputError("is an answer key", "Give the exam, and this file as its keys (--keys).", source.name)
        return False
    _collect(blocks, collector)
    return True


def _answers(blocks: Sequence[Block]) -> list[Block] | None:
    """The numbered entries of a key in our layout, each with its notes as further lines. None for any other file."""
    if not any(block.role in ("subtitle", "text") and block.text.startswith(KEY_SUBTITLE) for block in blocks[:2]):
        return None
    answers: list[Block] = []
    for block in blocks[2:]:
        if block.role == "question":
            answers.append(block)
        elif block.role == "note" and answers:
            answers[-1] = replace(answers[-1], text=f"{answers[-1].text}\n{block.text}")
        elif block.role != "heading":
            return None
    return answers


def _key_lines(answers: Sequence[Block]) -> Iterator[str]:
    """Lines such as "1. B", without the sentences that could be taken for more keys."""
    for answer in answers:
        if key := _KEY.fullmatch(answer.lines[0].strip()):
            yield f"{answer.label}. {key['letter'] or key['unusable']}"
        elif not answer.text.startswith((NO_KEY, UNUSABLE_KEY)):
            yield f"{answer.label}. {answer.lines[0]}"


def _quotes_another_option(answer: Block, draft: QuestionDraft) -> bool:
    key = _KEY.fullmatch(answer.lines[0].strip())
    options = dict(zip(LETTERS, map(str.split, draft.options), strict=False))
    return bool(key and key["option"] and key["option"].split() != options.get(key["letter"]))


def _read_beyond_letters(answers: Sequence[Block], collector: Collector, name: str) -> None:
    """Take the explanations, and warn if the options that the key quotes are not the exam's."""
    by_number, misfits = {answer.label: answer for answer in answers}, []
    for draft in collector.drafts():
        if not (answer := by_number.get(draft.number or "")):
            continue
        if _quotes_another_option(answer, draft):
            misfits.append(answer.label)
            continue
        for field, _, text in (note.partition(": ") for note in answer.lines[1:]):
            if field.lower() in REMARKS:
                draft.extra.setdefault(field.lower(), text)
    if misfits:
        cause = f"the words beside the key's letter are not that option's in question {some(misfits)}"
        collector.warn(name, f"{cause}. The letters were used: check that this is the key to this very version")


def read_key(source: Source, collector: Collector) -> bool:
    """Apply a key file if it is in our layout, and say whether it was."""
    if (answers := _answers(blocks_of(source) or [])) is None:
        return False
    key_lists.apply_file(list(_key_lines(answers)), collector, source.name)
    _read_beyond_letters(answers, collector, source.name)
    return True
