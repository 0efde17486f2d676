"""The texts between two questions, each with the headings and directions above it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from whichone.core import cloze
from whichone.formats import prose
from whichone.formats.common.directions import Direction
from whichone.formats.extract.lines import ends_sentence
from whichone.formats.papers import phrases
from whichone.formats.papers.paragraphs import Following, Paragraph, is_a_direction, is_foreign
from whichone.formats.papers.stretches import Text

_SPEAKER = re.compile(r"[A-Z][a-z]{0,9} ?: .*[.?!]$")
_STOP = re.compile(r"(?<!Nos)(?<!No)(?<!Q)(?<![Dd]irections)[.:!]\s*(?=[\"“(]?[^\Wa-z\d])|[。：]")
_TASK = re.compile(r"___|[(（]\s*[√×✓✗]?\s*[)）]\W*$|^\W*\d*\W*[(（]\s*[)）]|\b[TV]\s?[/\t]\s?F\b")
_LATER_OPTION = re.compile(r"\(?[B-Eb-e][.)]\s")
_QUIZ_FIELD = re.compile(r"(?:quiz title|quiz description|text title):", re.I)
UNRELATED, RELATED = 0.15, 0.4  # The shares of the questions' words that a text has, at most and at least.


@dataclass
class Group:
    """A text, and the headings and directions above it."""

    above: list[Paragraph] = field(default_factory=list)
    body: list[Paragraph] = field(default_factory=list)

    @property
    def text(self) -> str:
        return "\n".join(paragraph.text for paragraph in self.body)

    @property
    def name(self) -> str:
        headings = [each for each in self.above if each.kind == "name"] + self.body[:1]
        return next(filter(None, (prose.passage_name(each.text[:300]) for each in reversed(headings))), "")

    @property
    def has_prose(self) -> bool:
        return any(
            each.words > (7 if ends_sentence(each.text) else 25) and not each.text.isupper() for each in self.body
        )

    @property
    def is_a_dialogue(self) -> bool:
        return len(self.body) > 1 and all(_SPEAKER.match(each.text) for each in self.body) and self.words > 7

    @property
    def is_a_list_of_tasks(self) -> bool:
        """Whether most of its lines have a blank or a box to fill, or are options that have lost their question."""
        tasks = sum(bool(_TASK.search(each.text)) and each.words < 60 for each in self.body)
        return 2 * tasks > len(self.body) > 2 or (self.words < 40 and bool(_LATER_OPTION.match(self.text)))

    @property
    def words(self) -> int:
        return sum(each.words for each in self.body)

    def has(self, *kinds: str) -> bool:
        return any(paragraph.kind in kinds for paragraph in self.above)


def is_advice(text: str) -> bool:
    """Whether a text speaks to the candidate."""
    found = phrases.ADVICE.findall(text)
    return len(found) > max(1, prose.word_count(text) / 12) and sum(bool(sure) for sure, _ in found) > 1


def _tells_how_to_answer(text: str) -> bool:
    """Whether a paragraph is so full of an exam's own words that no passage would begin with it."""
    found = [word.lower() for word in phrases.OF_AN_EXAM.findall(text)]
    return len(set(found)) > 1 and len(found) > prose.word_count(text) / 9


def is_for_a_text(text: str) -> bool:
    """Whether a line between two texts is a direction, and not a sentence of theirs that begins as one does."""
    said = Direction.of(text)
    is_an_instruction = prose.is_instruction(text) and (
        said.numbers or said.speaks_of_a_text or _tells_how_to_answer(text)
    )
    return bool(is_an_instruction) or _is_only_about_the_exam(text)


def _is_only_about_the_exam(text: str) -> bool:
    """Whether a line in another language has so many of an exam's words that it is a direction wherever it stands."""
    found = [word.lower() for word in phrases.OF_AN_EXAM_ELSEWHERE.findall(text[:400])]
    return len(set(found)) > 1 and len(found) > prose.word_count(text) / 7 and text[0] not in '-–—"“«'


def _parted(paragraph: Paragraph, following: Following) -> list[Paragraph]:
    """A direction and its passage, if they were typed as one paragraph."""
    text, end = paragraph.text, 0
    for stop in _STOP.finditer(text[:400]) if paragraph.words > 20 and paragraph.kind in ("text", "direction") else ():
        said = text[end : stop.end()].strip()
        is_stated = following.range_in(said) and phrases.OF_AN_EXAM.search(said)
        is_announcing = is_a_direction(said) and (end or phrases.ANNOUNCES.search(said)) and phrases.A_TEXT.search(said)
        if prose.word_count(said) > 35 or not (is_stated or is_announcing or is_for_a_text(said)):
            break
        end = stop.end()
    least = 12 if paragraph.kind == "text" else 30 * (1 + len(phrases.ADVICE.findall(text[end:])))
    if not end or prose.word_count(text[end:]) < least or is_advice(text[end:]):
        return [paragraph]
    direction, rest = (
        Paragraph(Text(paragraph.joined.body, paragraph.joined.cut(*ends)), None, None, False)
        for ends in ((0, end), (end, len(text)))
    )
    direction.kind = "direction"
    return [direction, rest]


def _find_directions(paragraphs: Sequence[Paragraph], following: Following) -> None:
    """Mark the directions in any language: they name the next questions' range, or are not in the passage's tongue."""
    longest, has_text = max((each.text for each in paragraphs), key=len), False
    is_announced = any(each.kind == "direction" and each.text.lower().startswith("read") for each in paragraphs)
    for each in paragraphs:
        text = each.text
        if each.kind in ("text", "title") and each.words < 60 and not each.line.cell:
            is_set_off = (
                text[0] in "[("
                or not text.isascii()
                or text.isupper()
                or each.is_stressed
                or (each.words < 16 and not has_text)
            )
            names_the_next = each.words < 30 and str(following.number) in re.findall(r"\d+", text)
            is_other = is_foreign(text, following.text if text == longest else longest) or (
                names_the_next and is_foreign(text)
            )
            is_other &= not (text == longest and each.words > 25 and (is_announced or following.speaks_of_a_text))
            if is_set_off and following.range_in(text) and not following.has_its_gap_in(text):
                each.kind = "direction"
            elif (
                _QUIZ_FIELD.match(text)
                or _is_only_about_the_exam(text)
                or ((is_other or _tells_how_to_answer(text)) and not has_text)
            ):
                each.kind = "direction" if each.kind == "text" else "heading"
        has_text = each.kind == "text" or (each.kind == "title" and (has_text or following.calls_for_a_short_text))


def _groups(paragraphs: Sequence[Paragraph]) -> list[Group]:
    """A new group starts at each heading or direction under a text. The last may have no text."""
    groups, has_text = [Group()], False
    for paragraph in paragraphs:
        group, text = groups[-1], paragraph.text
        if paragraph.kind in ("text", "title"):
            is_titled = paragraph.words < 13 and text.strip('"“” ').casefold() in paragraph.joined.body.quoted
            if has_text and (is_titled or prose.passage_name(text[:300])):
                groups.append(Group())
                has_text = False
            groups[-1].body.append(paragraph)
            has_text |= paragraph.kind == "text"
        elif has_text or (group.has("name") and group.words > 8) or (len(group.body) > 5 and len(groups) > 1):
            groups.append(Group([paragraph]))
            has_text = False
        else:
            group.above += [*group.body, paragraph]
            group.body = []
    return groups


def is_an_exercise(group: Group, following: Following) -> bool:
    """Whether a text has numbered gaps that no question is for, and the next questions are not about it either."""
    gaps = cloze.blanks_in(group.text)
    if not gaps or following.number is None or following.number <= gaps[-1]:
        return False
    return (following.share_in(group.text) or 0) < RELATED - 0.15 * following.speaks_of_a_text


def _without_exercise(group: Group, following: Following) -> list[Group]:
    """Part an exercise with gaps, and its list of words, from a passage that follows with no heading between them."""
    gapped = [at for at, each in enumerate(group.body) if "__" in each.text or "...." in each.text]
    end = next((at for at in range(max(gapped, default=0) + 1, len(group.body)) if group.body[at].words > 20), 0)
    exercise, rest = Group(group.above, group.body[:end]), Group([], group.body[end:])
    is_two = gapped and is_an_exercise(exercise, following) and (following.share_in(rest.text) or 0) > UNRELATED
    return [exercise, rest] if is_two else [group]


def groups_of(paragraphs: Sequence[Paragraph], following: Following) -> list[Group]:
    paragraphs = [part for each in paragraphs for part in _parted(each, following)]
    _find_directions(paragraphs, following)
    return [part for group in _groups(paragraphs) for part in _without_exercise(group, following)]
