"""Questions that name a paragraph, or quote words, that their passage lacks."""

from __future__ import annotations

import functools
import re
from collections.abc import Iterator

from rapidfuzz.fuzz import partial_ratio

from whichone.analysis.audit.exam import Entry, Fault
from whichone.analysis.audit.rules.words import BLANK, QUOTED, roots
from whichone.core.schema import Question
from whichone.formats.summary import counted, excerpt

LONGEST_PARAGRAPH = 200  # Words. A longer passage in one piece has lost its breaks, which cannot be counted.
NEAR_QUOTATION = 85  # Out of 100. A quotation of several words may differ a little from its source.

_CARDINALS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven", "twelve")
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_NUMBER = rf"(?:\d{{1,2}}|{'|'.join(_CARDINALS)})\b"
_PARAGRAPH = re.compile(
    rf"(?:\bpara(?:graph)?s?\.?|¶)\s*#?(?P<last>{_NUMBER})(?:\s*(?:[-–,&]|and|to|through)\s*(?P<end>{_NUMBER}))*"
    rf"|\b(?P<ordinal>{'|'.join(_ORDINALS)}|\d{{1,2}}(?=st|nd|rd|th))\w{{0,2}}\s+para(?:graph)?s?\b",
    re.IGNORECASE,
)
_STRESSED = ("not", "best", "most", "least", "main", "except", "opposite", "closest", "most nearly", "most likely")
_ENDS_A_SENTENCE = re.compile(r"[.!?:…][\"'”’)\]*_]*$")
_SPEAKS_OF_WORDING = re.compile(
    r"\b(?:words?|phrases?|sentences?|expressions?|terms?|idiom|quot\w+|mean(?:s|t|ing)?|refers?|stands? for|"
    r"synonym|antonym|used|uses|says|saying|said|writes|wrote|calls?|describes?|paragraph|"
    r"suggests?|impl(?:y|ies)|mentions?|replace[sd]?|(?:in|from) the (?:passage|text|story|article))\b",
    re.IGNORECASE,
)
_NOT_A_QUOTATION = re.compile(
    r"\b(?:insert|add|put|place|fit|belong|title|heading|headline|dictionary)\w*\b"
    r"|\bwhich (?:\w+ )?(?:word|phrase)s?\b(?!.*\b(?:replace|as (?:it is )?used)|.*\S  +(?:in|from) )"
    r"|\bfind (?:a|the) (?:word|phrase)\b|\bword (?:in|from) (?:the )?\w+ (?:\w+ )?(?:that |which )?means\b",
    re.IGNORECASE,
)
_UNQUOTED_WORD = re.compile(
    r"\b[Tt]he (?:word|term) (?!in\b|that\b|which\b|used\b|underlined\b)[*_]*([^\W\d_][^\W_]+)[*_]*,? "
    r"(?:in (?:the|para|line)|as (?:it is )?used|means?\b|most nearly|is closest|refers?\b|\(para)"
    r"|\b(?:meaning of|meant by|synonym (?:for|of)) the (?:word|term) ([^\W\d_]+)\s*(?:\?|$)"
)
_MARKED = re.compile(r"(?<![\w*])\*{1,2}([^\W\d_][^*\n]{1,80}?)\*{1,2}(?![\w*])")
_ASKS_FOR_MEANING = re.compile(r"\b(?:means?|meant|meaning|refers?|synonym)\b", re.IGNORECASE)


def bad_reference(entry: Entry) -> Iterator[Fault]:
    """A passage is cut or rewritten, and its questions are not. Students then hunt for what is not there.

    A paper's lines do not always show its paragraphs. So what rests on our own count of them is only advice.
    """
    if not entry.passage.strip():
        return
    stem, paragraphs = entry.question.text, _paragraphs(entry.passage)
    countable = len(paragraphs) > 1 or len(entry.passage.split()) <= LONGEST_PARAGRAPH
    named = list(_PARAGRAPH.finditer(stem)) if countable else []
    for found in named:
        if _number(found) > len(paragraphs):
            has = counted(len(paragraphs), "paragraph")
            might_be_there = _number(found) <= sum(bool(line.strip()) for line in entry.passage.splitlines())
            yield Fault(message=f'The question says "{found[0]}", but the passage has {has}.', is_advice=might_be_there)
            return
    for words in _quotations(entry.question):
        if not _holds(entry.passage, words):
            yield Fault(message=f"The question quotes {excerpt(words, 80)}, which is not in the passage.", score=0.9)
        elif len(named) == 1 and not named[0]["end"] and (place := _elsewhere(words, _number(named[0]), paragraphs)):
            message = f'The question says "{named[0][0]}", but {excerpt(words, 80)} is in paragraph {place}.'
            yield Fault(message=message, score=0.6, is_advice=True)


def _number(found: re.Match[str]) -> int:
    """The last paragraph that is named."""
    word = (found["end"] or found["last"] or found["ordinal"]).lower()
    return int(word) if word.isdigit() else (_CARDINALS if word in _CARDINALS else _ORDINALS).index(word) + 1


@functools.lru_cache(maxsize=4)
def _paragraphs(passage: str) -> list[str]:
    """A paragraph ends at an empty line, or where a line ends a sentence. A title is part of the first."""
    found, unfinished = [], ""
    for block in re.split(r"\n\s*\n", passage.strip()):
        for line in block.splitlines():
            unfinished += f" {line}"
            if _ENDS_A_SENTENCE.search(line.rstrip()[-8:]):
                found.append(unfinished)
                unfinished = ""
        if unfinished and (found or len(unfinished.split()) > 12):
            found.append(unfinished)
            unfinished = ""
    return [*found, unfinished] if unfinished else found


def _quotations(question: Question) -> list[str]:
    """What the question quotes as the passage's own words."""
    stem = question.text
    own_words = QUOTED.sub(" ", stem)
    if not _SPEAKS_OF_WORDING.search(own_words) or _NOT_A_QUOTATION.search(own_words):
        return []
    quoted = [found[found.lastindex or 0] for found in [*QUOTED.finditer(stem)] or _UNQUOTED_WORD.finditer(stem)]
    if not quoted and _ASKS_FOR_MEANING.search(stem):  # Italics or bold may stand in for quotation marks.
        marked = [*question.emphasised, *_MARKED.findall(stem)]
        quoted = [part for part in marked if len(part) < len(stem) / 2 and part.lower() not in _STRESSED]
    return [words for words in quoted if "_" not in words]  # With a blank in it, it is the question itself.


def _elsewhere(words: str, number: int, paragraphs: list[str]) -> int | None:
    """The paragraph that holds the words, if the one that is named does not."""
    places = [place for place, paragraph in enumerate(paragraphs, 1) if _holds(paragraph, words)]
    return places[0] if places and number not in places else None


def _holds(text: str, quotation: str) -> bool:
    """Case, punctuation, endings and spaces do not count, and "..." stands for anything."""
    letters, roots = _forms(text)
    for part in re.split(BLANK, quotation):
        part_letters, part_roots = _forms(part)
        near = len(part_roots.split()) > 2 and partial_ratio(part_letters, letters, score_cutoff=NEAR_QUOTATION)
        if part_letters not in letters and part_roots not in roots and not near:
            return False
    return True


@functools.lru_cache(maxsize=64)
def _forms(text: str) -> tuple[str, str]:
    return re.sub(r"[\W_]", "", text.casefold()), f" {' '.join(roots(text))} "
