"""Checking that each question has the whole of its passage."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import takewhile

from whichone.formats.drafts import PassageDraft
from whichone.formats.papers.evidence import Evidence
from whichone.formats.papers.paragraphs import content_words
from whichone.formats.papers.stretches import Body
from whichone.formats.summary import excerpt

_OF_A_PASSAGE = re.compile(r"\b(?:[Tt]he|[Tt]his) (?:passage|story|poem|article)\b(?! of)|\b[Pp]aragraph \d")


def check(passages: Sequence[PassageDraft], body: Body, evidence: Evidence) -> None:
    alone = [draft for passage in passages if not passage.text for draft in passage.drafts]
    for draft in alone if any(passage.text for passage in passages) else ():
        if len(draft.text) < 200 and (named := _OF_A_PASSAGE.search(draft.text)):
            draft.notices = [*draft.notices, f"it speaks of {excerpt(named[0])}, but was given no passage"]
    _check_edges(body, evidence)


def _check_edges(body: Body, evidence: Evidence) -> None:
    """Prose that stands right above or below a passage, and is on its subject, may be a part of it."""
    owners = {each.stretch.line: each.owner for each in body.assigned if each.role == "passage"}
    apart = {each.stretch.line for each in body.assigned if each.role in ("direction", "other question", "explanation")}
    apart -= owners.keys()
    many = max(4, len(evidence.questions) / 10)
    for line, passage in owners.items():
        for step in (-1, 1):
            own = sorted(takewhile(apart.__contains__, range(line + step, line + 5 * step, step)))
            text = " ".join(body.lines[index].text.strip() for index in own)
            if not (text and isinstance(passage, PassageDraft)) or re.match(r"\W?\d|.{0,200}[?？]", text):
                continue
            theirs = content_words(text)
            shared = sum(len(evidence.places.get(word, ())) <= many for word in theirs & content_words(passage.text))
            for draft in passage.drafts if shared > max(6, 0.4 * len(theirs)) else ():
                doubt = f"the text {excerpt(text)} stands next to its passage, and is not read as a part of it"
                draft.notices = [*draft.notices, doubt]
