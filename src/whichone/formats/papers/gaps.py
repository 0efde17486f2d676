"""Pairing the rows of options that have no stem with the gaps of their passage."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from whichone.core import cloze
from whichone.core.layout import Span
from whichone.formats.drafts import PassageDraft, QuestionDraft
from whichone.formats.papers import phrases

_NO_WORDS = " _.…()（）\u3000"


def _has_no_stem(draft: QuestionDraft) -> bool:
    """A stem such as "(7) ____" only repeats the question's number."""
    return draft.text.strip(_NO_WORDS) in ("", draft.number)


def _are_plain(gaps: Mapping[str, Span], rows: Sequence[QuestionDraft], text: str) -> bool:
    """Whether most rows have a gap that is more than a bare number."""
    return 2 * sum(not text[gap.start : gap.end].rstrip(".").isdecimal() for gap in gaps.values()) > len(rows)


def _ask_with_sentences(passage: PassageDraft, drafts: dict[str, QuestionDraft], gaps: dict[str, Span]) -> None:
    """Make each gap's sentence the stem of the question with its number, and record where the gaps stand."""
    if not gaps:
        return
    for number, sentence in cloze.gap_sentences(passage.text, gaps).items():
        drafts[number].gap, drafts[number].text = number, sentence
    passage.layout = replace(passage.layout, text=passage.text, spans=(*passage.layout.spans, *gaps.values()))


def _fill_named(passage: PassageDraft) -> None:
    """A stem that only sends the student to a gap, as "Choose the word for blank 2." does, stands for that gap."""
    asked = [(match[1], draft) for draft in passage.drafts if (match := phrases.NAMES_A_GAP.fullmatch(draft.text))]
    named = dict(asked)
    gaps = cloze.find_gaps(passage.text, named.keys()) if 1 < len(named) == len(asked) else {}
    _ask_with_sentences(passage, named, gaps)


def fill(passage: PassageDraft) -> None:
    """A question with no stem is asked with the sentence that has its gap.

    Rows that have no numbers, or other numbers than as many gaps have, take the gaps in turn.
    """
    _fill_named(passage)
    rows = list(filter(_has_no_stem, passage.drafts)) if passage.text else []
    stemless = {draft.number: draft for draft in rows if draft.number}
    gaps = cloze.find_gaps(passage.text, stemless.keys()) if stemless else {}
    if not gaps and (end := next((at for at, draft in enumerate(rows) if at > 2 and draft.headings), 0)):
        rows = rows[:end]  # The later ones are another task's.
        stemless = {draft.number: draft for draft in rows if draft.number}
        gaps = cloze.find_gaps(passage.text, stemless.keys()) if stemless else {}
    if rows and rows[0].headings and not _has_no_stem(passage.drafts[0]) and not _are_plain(gaps, rows, passage.text):
        return  # They are another task, with a direction of its own.
    is_unmatched = 2 * len(gaps) < len(rows) and (len(rows) > 2 or (not stemless and rows == passage.drafts))
    if is_unmatched and (numbers := cloze.numbers_in(passage.text, len(rows))):
        for draft, number in zip(rows, numbers, strict=True):
            draft.number = draft.number or number
        stemless, gaps = dict(zip(numbers, rows, strict=True)), cloze.find_gaps(passage.text, numbers)
    _ask_with_sentences(passage, stemless, gaps)


def report_lost(passage: PassageDraft) -> None:
    """A row of options under a passage stands for a gap, also if that was not found. It is asked once the gap is."""
    for draft in passage.drafts if passage.text else ():
        if draft.number and _has_no_stem(draft):
            draft.gap, draft.text = draft.number, ""
            draft.notices = [
                *draft.notices,
                f"it has no text of its own, and no gap {draft.gap} was found in its passage",
            ]
