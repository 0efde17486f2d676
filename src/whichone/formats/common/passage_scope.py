"""Giving each question the texts that the paper says it is about.

A question has the passage above it, unless a range such as "answer questions 6 through 8" leaves it out, or an
instruction or its own stem names other texts.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import deque
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby, pairwise

from whichone.core import cloze
from whichone.core.layout import Layout, Span
from whichone.formats import prose, ranges
from whichone.formats.common import directions
from whichone.formats.common.directions import Direction, directions_in, names_its_parts, tag_of
from whichone.formats.drafts import Collector, PassageDraft, QuestionDraft
from whichone.formats.summary import excerpt, some

_Texts = Sequence[PassageDraft]
_Judge = Callable[[QuestionDraft, str], bool]

_POINTS_TO_A_TEXT = re.compile(r"\b(?:the|this) (?:passage|text|story|article|poem)\b|\b(?:lines?|paragraph) \d", re.I)
_COMPARES = re.compile(r"\b(?:this|compar\w+|differ\w*|unlike|alike|similar\w*|both|also|common)\b", re.I)
_ANNOUNCES = re.compile(r"\b(?:read|study|refers?|based|use|about)\b", re.I)
_TESTS = re.compile(r"\b(?:tests?|checks?|covers?|assess) [a-z]")
_TITLED = 6  # How many of the last texts a title may mean.


@dataclass
class _Claim:
    """Questions, by their positions under the passage, and their texts. If it `limits`, other questions have none."""

    direction: Direction
    positions: Sequence[int]
    texts: _Texts
    limits: bool


def _title(text: PassageDraft) -> str:
    return str(text.extra.get("title") or text.text[:100].partition("\n")[0]).strip('"“” ').casefold()


def _is_title(first_line: str, quoted: str) -> bool:
    """Whether a text's first line is a quoted title, or the start of one that runs over two lines."""
    own, whole = (re.findall(r"[a-z]+|[^\W_a-z]{2,}", each) for each in (first_line, quoted))
    return first_line == quoted or (len(own) > 2 and own == whole[: len(own)])


def _name(draft: QuestionDraft) -> str:
    return draft.label or draft.number or excerpt(draft.text, 30)


def _in_turn(said: Iterable[Direction], first: int) -> Iterator[tuple[Direction, int]]:
    """Each with the position that it counts from: "the next two questions" come after "the first three"."""
    for direction in said:
        yield direction, first
        first += direction.count if direction.counted_from == "first" else 0


def _points_to_a_text(draft: QuestionDraft) -> bool:
    """Whether a stem speaks of the passage, and not of its own text or "the text in question 17"."""
    return "\n" not in draft.text and bool(_POINTS_TO_A_TEXT.search(draft.text)) and not ranges.stated_in(draft.text)


class _EarlierTexts:
    """The paper's texts up to the current one. A name means the last text that had it, else the first that will."""

    def __init__(self, passages: Sequence[PassageDraft]) -> None:
        texts = [text for passage in passages for text in passage.parts or [passage]]
        self.by_tag = {tag_of(text.name): text for text in reversed(texts) if text.name}
        self.texts: list[PassageDraft] = []
        self.titled: deque[tuple[str, PassageDraft]] = deque(maxlen=_TITLED)
        self.ahead: list[Direction] = []  # What was said, as on a cover, of the subject of questions yet to come.

    def add(self, passage: PassageDraft) -> None:
        for text in passage.parts or [passage]:
            self.texts.append(text)
            self.titled.append((_title(text), text))
            if text.name:
                self.by_tag[tag_of(text.name)] = text

    def may_be_named_in(self, stem: str) -> bool:
        """A quick test that most stems fail."""
        stem = stem.casefold()
        return any(word in stem for word in directions.NAMING_WORDS) or any(title in stem for title, _ in self.titled)

    def named(self, direction: Direction) -> list[PassageDraft]:
        """Nothing, unless every name is known."""
        if direction.names and all(tag in self.by_tag for tag in direction.names):
            return [self.by_tag[tag] for tag in dict.fromkeys(direction.names)]
        return [text for title, text in self.titled if any(_is_title(title, each) for each in direction.titles)]


class _Section:
    """The questions under one passage, or under a heading that has none."""

    def __init__(self, passage: PassageDraft, earlier: _EarlierTexts, counted: int, collector: Collector) -> None:
        self.passage, self.earlier, self.collector = passage, earlier, collector
        self.own: _Texts = [passage] if passage.text else []
        self.own_ids = set(map(id, [passage, *passage.parts]))
        self.count = len(passage.drafts)
        self.numbers = sorted(  # A question without a number counts on from the start of the paper.
            (int(draft.number) if draft.number and draft.number.isdecimal() else counted + position + 1, position)
            for position, draft in enumerate(passage.drafts)
        )
        self.above = self._directions_above(passage)

    @cached_property
    def is_several(self) -> bool:
        """Whether the passage is itself two texts or more."""
        announced = any(direction.announces_several for direction in self.above)
        return announced or any(part.name for part in self.passage.parts[1:]) or names_its_parts(self.passage.text)

    @cached_property
    def gaps(self) -> set[str]:
        return set(map(str, cloze.blanks_in(self.passage.text)))

    @staticmethod
    def _directions_above(text: PassageDraft) -> list[Direction]:
        said = [*(heading.text for heading in text.headings), *directions.opening_and_closing(text.text)]
        return [each for words in said if prose.passage_name(words) != words for each in directions_in(words)]

    def _positions(self, direction: Direction, first: int) -> Sequence[int]:
        """The questions in a direction's ranges, or those that it counts on from `first`."""
        if not direction.numbers:
            if direction.counted_from in ("first", "last", "final", "remaining"):
                first = 0 if direction.counted_from == "first" else max(self.count - direction.count, 0)
            return range(first, min(first + direction.count, self.count))
        if self.count and re.fullmatch("[IVXivx]+", self.passage.drafts[0].label or ""):
            return range(self.count)  # These are the parts of the questions that the range counts.
        ends = ([bisect_left(self.numbers, (end, 0)) for end in (each.start, each.stop)] for each in direction.numbers)
        found = sorted((position, number) for start, stop in ends for number, position in self.numbers[start:stop])
        for (above, last), (position, number) in pairwise(found):
            if above >= first and position > above + 1 and number <= found[0][1] < last:
                return [each for each, _ in found if each <= above]  # Another section has the same numbers.
        return [position for position, _ in found]

    def _meant(self, direction: Direction) -> _Texts:
        """The texts that a direction names, or counts back."""
        if named := self.earlier.named(direction):
            is_all = self.passage.parts and len(named) == len(self.passage.parts) and self._are_own(named)
            return self.own if is_all else named
        if direction.several and (self.is_several or (direction.several > 2 and self.own and not self.passage.name)):
            return self.own
        return self.earlier.texts[-direction.several :] if 0 < direction.several <= len(self.earlier.texts) else []

    def _are_own(self, texts: _Texts) -> bool:
        return all(id(text) in self.own_ids for text in texts)

    def _claims_above(self) -> Iterator[_Claim]:
        by_part = [(part, self._directions_above(part)) for part in self.passage.parts]
        each_has_a_range = sum(any(each.numbers for each in said) for _, said in by_part) > 1
        has_named_parts = sum(bool(part.name) for part in self.passage.parts) > 1 and not each_has_a_range
        for text, said in by_part if each_has_a_range else [(self.passage, self.above)]:
            for direction, first in _in_turn(said, 0):
                if direction.denies_a_text and (direction.numbers or direction.count):
                    yield _Claim(direction, self._positions(direction, first), [], limits=False)
                    continue
                if direction.needs_no_text:
                    continue
                is_bare = prose.word_count(direction.text) <= 5 and not _TESTS.search(direction.text)
                if not (is_bare or direction.speaks_of_a_text or _ANNOUNCES.search(direction.text)):
                    continue
                picks_a_part = (
                    has_named_parts and len(said) > 1 and direction.names and prose.is_instruction(direction.text)
                )
                meant = self._meant(direction) if direction.several or picks_a_part or len(direction.names) > 1 else []
                if positions := self._positions(direction, first):
                    yield _Claim(direction, positions, meant or [text], limits=True)
                elif meant and not direction.numbers and direction.several:
                    yield _Claim(direction, range(self.count), meant, limits=False)

    def _claims_among(self, stated: set[int]) -> Iterator[_Claim]:
        """What the headings and instructions between the passage and its last question say."""
        for position, draft in enumerate(self.passage.drafts):
            for heading in draft.headings:
                for direction in directions_in(heading.text):
                    if direction.denies_a_text:
                        rest = range(position, self.count)
                        yield _Claim(direction, self._positions(direction, position) or rest, [], limits=False)
                        continue
                    meant = self._meant(direction)
                    if not meant and (direction.several or len(direction.names) > 1) and not self.is_several:
                        reason = f"the texts that {excerpt(direction.text)} speaks of were not found"
                        self.collector.warn(draft.source, reason, text=direction.text)
                    if not (meant or direction.speaks_of_a_text or direction.speaks_of_a_part):
                        continue
                    positions = self._positions(direction, position)
                    limits = bool(positions) and not position and not direction.speaks_of_a_part
                    if not positions and not direction.numbers and (position not in stated or not self._are_own(meant)):
                        positions = range(position, self.count)
                    stated.update(positions if limits else ())
                    yield _Claim(direction, positions, meant or self.own, limits)

    def _by_stem(self, draft: QuestionDraft, texts: _Texts) -> _Texts:
        """The texts of a question whose stem may name others than those that it has."""
        if len(draft.text) > 600 or len(texts) > 1 or not self.earlier.may_be_named_in(draft.text):
            return texts
        stem = Direction.of(draft.text)
        meant = self._meant(stem)
        is_counted = not self.earlier.named(stem)
        if not meant or (texts and self._are_own(meant) and texts[0] is self.passage):
            return texts
        if self.is_several and not self._are_own(meant):
            return texts
        if len(meant) == 1 and not stem.names:
            return texts  # One quoted title may be only a word.
        if len(meant) == 1 and texts and meant[0] is not texts[0] and _COMPARES.search(draft.text):
            return [*meant, *texts]
        if len(meant) == len(texts) == 1 and texts[0].name and not self._are_own(meant):
            said = (name.split()[0].casefold() for name in (meant[0].name, texts[0].name) if name)
            if not any(word in draft.text.casefold() for word in said):
                return texts  # Where the texts are "Text 1" and so on, "passage 1" is a slip for "paragraph 1".
        if is_counted and len(self.earlier.texts) > stem.several:
            reason = f"the question speaks of {stem.several} texts, and is given the last {stem.several} above it"
            self.collector.warn(draft.source, reason, text=draft.text)
        return meant

    def texts(self, has_its_words: _Judge | None = None) -> list[_Texts]:
        """The texts of each question. Of two claims on it, the later one counts."""
        claims = list(self._claims_above())
        claims += self._claims_among({at for claim in claims if claim.limits for at in claim.positions})
        claimed: dict[int, _Texts] = {}
        unclaimed_below = self.count
        for claim in reversed(claims):
            positions = claim.positions
            if isinstance(positions, range) and positions.stop == self.count:
                positions = range(positions.start, unclaimed_below)
                unclaimed_below = min(positions.start, unclaimed_below)
            claimed.update((position, claim.texts) for position in positions if position not in claimed)
        limit = next((claim.direction.range_as_written for claim in claims if claim.limits), None)
        given: list[_Texts] = []
        outside: list[QuestionDraft] = []
        kept: list[QuestionDraft] = []
        for position, draft in enumerate(self.passage.drafts):
            texts = self._by_stem(draft, claimed.get(position, [] if limit else self.own))
            if not texts and limit and self.own and position not in claimed:
                points = _points_to_a_text(draft) or bool(has_its_words and has_its_words(draft, self.passage.text))
                points = points or (not draft.text and (draft.number or "") in self.gaps)
                (kept if points else outside).append(draft)
                texts = self.own if points else []
            given.append(texts)
        if limit:
            is_parted = outside and outside[0].headings and outside[0] is not self.passage.drafts[0]
            self._warn("the passage is said to be for", limit, [] if is_parted else outside, kept)
        self._by_subject(given, claimed)
        return given

    def _by_subject(self, given: list[_Texts], claimed: Container[int]) -> None:
        """Take the passage from questions that "test grammar". Of any other subject, warn."""
        drafts = self.passage.drafts
        said = list(_in_turn([*self.earlier.ahead, *self.above], 0))
        for position, draft in enumerate(drafts):
            said += [each for heading in draft.headings for each in _in_turn(directions_in(heading.text), position)]
        subjects = [(each, self._positions(each, first)) for each, first in said if each.gives_a_subject]
        self.earlier.ahead = [each for each, positions in subjects if each.numbers and not positions][-_TITLED:]
        for direction, positions in subjects:
            is_sure = direction.needs_no_text
            if is_sure or len(positions) < self.count:
                doubted = [at for at in positions if given[at] and (is_sure or at not in claimed)]
                for at in doubted:
                    given[at] = [] if is_sure and not _points_to_a_text(drafts[at]) else given[at]
                outside, kept = ([drafts[at] for at in doubted if bool(given[at]) is has] for has in (False, True))
                self._warn("the paper says", direction.text, outside, kept)

    def _warn(self, lead: str, said: str, outside: list[QuestionDraft], kept: list[QuestionDraft]) -> None:
        for drafts, outcome in ((outside, "there is no passage for"), (kept, "the passage is still given to")):
            if drafts:
                names = f"question{'s' * (len(drafts) > 1)} {some(list(map(_name, drafts)))}"
                self.collector.warn(drafts[0].source, f"{lead} {excerpt(said)}; {outcome} {names}", text=said)


def in_scope(passage: PassageDraft, collector: Collector) -> list[bool]:
    """For each question of a passage that stands alone, whether the instructions let it have the passage."""
    earlier = _EarlierTexts([passage])
    earlier.add(passage)
    return list(map(bool, _Section(passage, earlier, 0, collector).texts()))


def _joined(texts: _Texts, place: str) -> PassageDraft:
    """Each text keeps its name and title, since the questions use them."""
    if len(texts) == 1:
        return replace(texts[0], drafts=[])
    joined, spans = "", list[Span]()
    for text in texts:
        heading = ": ".join(filter(None, (text.name, text.extra.get("title"))))
        joined += "\n\n" * bool(joined) + f"{heading}\n" * bool(heading)
        spans += [
            replace(span, start=span.start + len(joined), end=span.end + len(joined)) for span in text.layout.spans
        ]
        joined += text.text
    return PassageDraft(joined, texts[0].place if texts else place, layout=Layout(joined, tuple(spans)))


def regroup(collector: Collector, has_its_words: _Judge | None = None) -> None:
    """Regroup the collected questions by their texts. One outside a range keeps a passage if it `has_its_words`."""
    earlier, counted = _EarlierTexts(collector.passages), 0
    passages: list[PassageDraft] = []
    used: set[int] = set()
    for passage in collector.passages:
        if passage.text and not passage.lent:
            earlier.add(passage)
        given = [] if passage.lent else _Section(passage, earlier, counted, collector).texts(has_its_words)
        counted += len(passage.drafts)
        used.update(id(text) for texts in given for text in texts)
        if all(list(map(id, texts)) == ([id(passage)] if passage.text else []) for texts in given):
            passages.append(passage)
            continue
        collector.note("passages from", "the paper's instructions")
        passages += [] if id(passage) in used or not passage.text else passage.parts or [replace(passage, drafts=[])]
        for _, pairs in groupby(zip(given, passage.drafts, strict=True), lambda pair: list(map(id, pair[0]))):
            texts, drafts = zip(*pairs, strict=True)
            passages.append(_joined(texts[0], drafts[0].source))
            passages[-1].drafts = list(drafts)
            passages[-1].ended_by = None if texts[0] else passage.ended_by
    collector.passages[:] = [passage for passage in passages if passage.drafts or id(passage) not in used]
