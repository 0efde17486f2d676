"""How strongly a question's own words show that it is on a text, as log odds.

A shared word counts for as much as it is unlikely by chance. The rest of the paper shows which words are common, so the
measure needs no list of a language's small words.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import exp, log, sqrt

from whichone.formats import prose
from whichone.formats.drafts import PassageDraft, QuestionDraft
from whichone.formats.papers import phrases
from whichone.formats.papers.paragraphs import content_words, is_foreign

SURE = 3.0  # The most that one question's words count for.
_TAKEN = 0.35  # The share of its words that a question takes from its passage.
_NEAR = 6  # So many questions on either side may have a word because they are on the same passage.
_BLANK_IN_A_SENTENCE = re.compile(r"(?:__|\.{4}|…)\W*\w")
_QUOTED = re.compile(r"[\"“‘'«„]([^\"“”‘’«»]{4,200})[\"”“’'»]")


def words_of(draft: QuestionDraft) -> frozenset[str]:
    return content_words(" ".join([draft.text, *draft.options]))


def speaks_of_a_text(draft: QuestionDraft) -> bool:
    """Whether a stem names a text or a place in one, and is too short to hold that text itself."""
    return prose.word_count(draft.text) < 40 and any(
        pattern.search(draft.text) for pattern in (phrases.A_TEXT, phrases.A_SHORT_TEXT)
    )


def _is_translated(draft: QuestionDraft, text: str) -> bool:
    """Whether a question on an English text is in another language, but for what it quotes."""
    return is_foreign(_QUOTED.sub("", " ".join([draft.text, *draft.options])) + ".", text)


class Evidence:
    """The words of a whole paper."""

    def __init__(self, passages: Sequence[PassageDraft]) -> None:
        drafts = [draft for passage in passages for draft in passage.drafts]
        self.questions = {id(draft): (place, words_of(draft)) for place, draft in enumerate(drafts)}
        self.places: dict[str, list[int]] = defaultdict(list)
        for place, words in self.questions.values():
            for word in words:
                self.places[word].append(place)
        self.texts = {passage.text: content_words(passage.text) for passage in passages}
        self.in_texts = Counter(word for words in self.texts.values() for word in words)
        self.size = self.in_texts.total() + sum(map(len, self.places.values()))

    def is_first(self, draft: QuestionDraft) -> bool:
        return self.questions[id(draft)][0] == 0

    def _chance(self, word: str, place: int, known: frozenset[str]) -> float:
        """How likely a text with so many words is to have this one, if the question at `place` is not on it."""
        places = self.places.get(word, [])
        near = bisect_left(places, place + _NEAR + 1) - bisect_left(places, place - _NEAR)
        elsewhere = max(len(places) - near + self.in_texts[word] - (word in known), 0)
        rate = elsewhere / (self.size + 300) + (1 / 1500 if len(word) < 5 and word.isalpha() else 1 / 4000)
        return 1 - 0.98 * exp(-rate * len(known))

    def of_words(self, draft: QuestionDraft, text: str) -> float:
        place, own = self.questions.get(id(draft)) or (0, words_of(draft))
        known = self.texts.get(text) or content_words(text)
        odds = sum(log(1 - _TAKEN + _TAKEN / self._chance(word, place, known)) for word in sorted(own & known))
        odds += len(own - known) * log(1 - _TAKEN)
        return odds / sqrt(max(len(own) / 10, 1))  # A long question's words do not come one by one.

    def of(self, draft: QuestionDraft, text: str) -> float:
        """The odds from its words, and from what kind of question it is."""
        odds = self.of_words(draft, text)
        if odds < 0 and _is_translated(draft, text):
            odds = max(odds, -SURE) / 4
        are_words = max(map(prose.word_count, draft.options)) < 4
        if not draft.text and are_words:
            return max(min(odds, SURE), 0)  # The options for a gap are not in their text.
        if any(quoted in text for quoted in _QUOTED.findall(draft.text)):
            odds = max(odds, 0) + 2
        if speaks_of_a_text(draft):
            return SURE + max(min(odds, SURE), odds / 2, -1.5 * SURE)
        odds = max(min(odds, 1.5 * SURE), -SURE)
        if _BLANK_IN_A_SENTENCE.search(draft.text) and are_words:
            return odds - SURE / 2  # It tests grammar or a word.
        return max(odds, 0.5 + odds / 4) if phrases.ON_A_TEXT.search(draft.text) else odds

    def are_unrelated(self, drafts: Sequence[QuestionDraft], text: str) -> bool:
        """Whether some questions have many words, and no more of a text's than chance gives."""
        own = frozenset[str]().union(*map(words_of, drafts[:_NEAR]))
        is_apart = len(own) >= 20 and len(own & content_words(text)) < 0.1 * len(own)
        if not is_apart or not any(draft.text for draft in drafts):
            return False
        if any(draft.gap or _is_translated(draft, text) for draft in drafts):
            return False
        return sum(self.of_words(draft, text) for draft in drafts) < -SURE * max(len(drafts), 3)

    def is_surely_on(self, draft: QuestionDraft, text: str) -> bool:
        return self.of_words(draft, text) > 2 * SURE
