"""Giving each question its passage.

A description is the passage of the questions after it. Moodle, however, exports a category's descriptions before
all of its questions, so there the names and categories must say what belongs together. Where they do not, we warn.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from whichone.formats import prose
from whichone.formats.common.directions import Direction
from whichone.formats.drafts import Collector
from whichone.formats.platforms import naming, notes, runs, stated_ranges
from whichone.formats.platforms.items import ItemKind, QuizItem
from whichone.formats.platforms.runs import Run, Runs
from whichone.formats.summary import counted, excerpt, some

_MOST_JOINED = 3  # More descriptions than this, one after another, are not taken for the parts of one passage.
_REMEDY = "give each passage a category of its own, or begin each question's name with its passage's name"


@dataclass(eq=False)
class QuestionSet:
    """A passage with its questions. The passage is either `descriptions`, or stands in each question."""

    text: str
    opener: QuizItem
    descriptions: list[QuizItem] = field(default_factory=list)
    details: notes.Details | None = None
    stems: dict[QuizItem, str] = field(default_factory=dict)  # The questions in order, each without the passage.


@dataclass
class Pairing:
    sets: list[QuestionSet]
    question_details: dict[QuizItem, notes.Details]


def pair(items: Sequence[QuizItem], collector: Collector, *, by_name: bool) -> Pairing:
    """`by_name` says that the file may be sorted, so that its order alone cannot be trusted."""
    cut = Runs(items, collector)
    owners = _Owners(collector, by_name)
    for run in cut.all:
        owners.within(run)
    if by_name:
        owners.across(cut.all)
    owners.keep_to_ranges(cut)
    sets = owners.question_sets(cut.all)
    position = {item: index for index, item in enumerate(items)}
    sets.sort(key=lambda each: min(position.get(item, len(items)) for item in (each.opener, *each.stems)))
    return Pairing(sets, cut.question_details)


def _is_sorted(items: list[QuizItem]) -> bool:
    names = [item.content.name.casefold() for item in items]
    return names == sorted(names)


def _speaks_of_several(question: QuizItem) -> bool:
    stem = Direction.of(question.text[-600:])
    return naming.names_two(question.content.name) or bool(stem.several) or len(set(stem.names)) > 1


class _Owners:
    def __init__(self, collector: Collector, by_name: bool) -> None:
        self.collector = collector
        self.by_name = by_name
        self.sets: dict[QuizItem, QuestionSet] = {}  # By their opener.
        self.owner: dict[QuizItem, QuestionSet] = {}

    def _set(self, descriptions: list[QuizItem]) -> QuestionSet:
        text = "\n\n".join(description.text for description in descriptions)
        return self.sets.setdefault(descriptions[0], QuestionSet(text, descriptions[0], descriptions))

    def _give(self, passage: QuestionSet, questions: list[QuizItem]) -> None:
        self.owner.update(dict.fromkeys(questions, passage))

    def _warn(self, questions: list[QuizItem], what: str) -> None:
        if questions:
            names = some([question.title for question in questions])
            self.collector.warn(questions[0].place, f"{counted(len(questions), 'question')} ({names}): {what}")

    def within(self, run: Run) -> None:
        """Pair a run's questions with its own descriptions."""
        if run.details is not None:
            self._as_noted(run)
            return
        if run.stimulus:
            self._set([run.stimulus])
        for question in run.questions:
            if question.stimulus:
                self.owner[question] = self._set([question.stimulus])
        questions = [each for each in run.questions if each.takes_passage and not each.own_passage]
        if run.descriptions and self.by_name:
            self._by_names(run.descriptions, questions)
        elif run.descriptions:
            titled = [index for index, each in enumerate(run.descriptions) if runs.is_titled_passage(each)]
            start = titled[-1] if titled else 0
            for description in run.descriptions[:start]:
                self._set([description])
            self._give(self._set(self._without_asides(run.descriptions[start:])), questions)

    def _as_noted(self, run: Run) -> None:
        if run.descriptions:
            passage = self._set(run.descriptions)
        elif run.in_stems:
            return
        else:
            passage = self.sets[QuizItem(ItemKind.FILLER, run.opener.place)] = QuestionSet("", run.opener)
        passage.details = run.details
        self._give(passage, run.questions)

    def _without_asides(self, descriptions: list[QuizItem]) -> list[QuizItem]:
        kept: list[QuizItem] = []
        for description in descriptions:
            if runs.is_aside(description, kept[:1], runs.ASIDE_WORDS):
                runs.report_aside(description, self.collector)
            else:
                kept.append(description)
        return kept

    def _by_names(self, descriptions: list[QuizItem], questions: list[QuizItem]) -> None:
        subjects: dict[naming.Words, list[QuizItem]] = defaultdict(list)
        for description in descriptions:
            subjects[naming.subject(description.content.name)].append(description)
        names = naming.Names(description.content.name for description in descriptions)
        for description in descriptions if len(subjects) > 1 else ():
            for numbers in stated_ranges.numbers_in(description):
                names.add_range(description.content.name, numbers)
        matches = {question: names.match(question.content.name) for question in questions}
        unmatched = [question for question, match in matches.items() if match is None]
        some_match = len(unmatched) < len(questions)
        if len(subjects) == 1 and (() not in subjects or len(descriptions) == 1):
            self._give(self._set(self._without_asides(descriptions)), questions)
            if some_match and _is_sorted(questions):
                self._warn(unmatched, f"given the passage {descriptions[0].title}, though not named after it")
        elif some_match or not questions:
            sets = {subject: self._set(parts) for subject, parts in subjects.items()}
            self.owner |= {question: sets[match] for question, match in matches.items() if match is not None}
            self._leave_unclear(unmatched, len(subjects))
            several = [each for each in questions if matches[each] is not None and _speaks_of_several(each)]
            self._warn(several, "given one passage, though several are spoken of; put them all in one description")
        elif owners := naming.by_one_count(*([each.content.name for each in of] for of in (descriptions, questions))):
            self.collector.note("passages from", "the numbers in the names")
            self.owner |= {each: self._set([descriptions[at]]) for each, at in zip(questions, owners, strict=True)}
        else:
            self._all_together(self._without_asides(descriptions), questions)

    def _all_together(self, descriptions: list[QuizItem], questions: list[QuizItem]) -> None:
        if len(descriptions) > _MOST_JOINED:
            for description in descriptions:
                self._set([description])
            self._leave_unclear(questions, len(descriptions))
            return
        self._give(self._set(descriptions), questions)
        if len(descriptions) > 1:
            titles = some([description.title for description in descriptions])
            self._warn(questions, f"no name says which passage is meant, so {titles} are read as one; {_REMEDY}")

    def _leave_unclear(self, questions: list[QuizItem], count: int) -> None:
        self._warn(questions, f"no name says which of the {count} passages above is meant, so none is given; {_REMEDY}")

    def across(self, every_run: list[Run]) -> None:
        """Find passages in other categories for the questions that their own run left without one."""
        used = set(self.owner.values())
        spare = [each for each in self.sets.values() if each not in used and each.details is None]
        bare = [run for run in every_run if not run.descriptions and run.details is None]
        self._by_names_across(spare, [question for run in bare for question in run.questions])
        used = set(self.owner.values())
        by_category: dict[str, list[QuestionSet]] = defaultdict(list)
        for passage in self.sets.values():
            if passage.descriptions:
                by_category[passage.opener.content.category].append(passage)
        above: QuestionSet | None = None
        for run in every_run:
            left = [
                each for each in run.questions if each not in self.owner and not prose.split_off_passage(each.text)[0]
            ]
            if run.descriptions or run.details is not None:
                own = [self.sets[each] for each in run.descriptions if each in self.sets]
                above = own[0] if len(own) == 1 else None
            elif left and run.opener.kind is ItemKind.CATEGORY:
                above = self._by_category(run.opener.content.category, left, above, by_category, used)

    def _by_names_across(self, spare: list[QuestionSet], questions: list[QuizItem]) -> None:
        subjects: dict[naming.Words, list[QuestionSet]] = defaultdict(list)
        for passage in spare:
            subjects[naming.subject(passage.opener.content.name)].append(passage)
        names = naming.Names(passage.opener.content.name for passage in spare)
        for question in questions if spare else ():
            match = names.match(question.content.name) or names.match(question.content.category.rpartition("/")[2])
            if match and len(subjects[match]) == 1:
                self.owner[question] = subjects[match][0]

    def _by_category(
        self,
        category: str,
        questions: list[QuizItem],
        above: QuestionSet | None,
        by_category: dict[str, list[QuestionSet]],
        used: set[QuestionSet],
    ) -> QuestionSet | None:
        """Give questions the one passage of their category, else of its parent, else the one above. Say which."""
        parent, _, name = category.rpartition("/")
        if len(by_category[category]) == 1:
            self._give(by_category[category][0], questions)
            return by_category[category][0]
        nearby = by_category[parent][0] if parent and len(by_category[parent]) == 1 else above
        if nearby is None or (nearby in used and not prose.stays_with_passage(name)):
            return None
        self._give(nearby, questions)
        self._warn(questions, f"given the passage {nearby.opener.title} from another category")
        return nearby

    def keep_to_ranges(self, cut: Runs) -> None:
        """Take a passage from the questions that it is said not to be for."""
        places: dict[QuestionSet, dict[QuizItem, int]] = defaultdict(dict)
        count = 0
        for run in cut.all:
            owners = {self.owner[each] for each in run.questions if each in self.owner}
            sole = owners.pop() if len(owners) == 1 else None
            for question in run.asked:
                count += 1
                passage = sole if question.kind is ItemKind.OTHER else self.owner.get(question)
                if passage and passage.details is None and not question.stimulus:
                    places[passage][question] = count
        for passage, place_of in places.items():
            choices = [each for each in place_of if each.kind is ItemKind.CHOICE]
            may_be_sorted = self.by_name and any(each.content.name for each in choices) and _is_sorted(choices)
            order = None if may_be_sorted else list(place_of.values())
            for each in stated_ranges.outside(
                passage.descriptions, list(place_of), order, cut.said_above, self.collector
            ):
                del self.owner[each]

    def question_sets(self, every_run: list[Run]) -> list[QuestionSet]:
        """Every set. Questions that have no description form sets by the passage that they bring, if any."""
        sets = list(self.sets.values())
        last: QuestionSet | None = None  # The set of the question before.
        for run in every_run:
            self._warn_of_heading(run, last)
            for index, question in enumerate(run.questions):
                if question in self.owner:
                    last, stem = self.owner[question], question.text
                else:
                    passage, stem = self._own_passage(question, run)
                    details = run.details if index == 0 else None
                    noted = last is not None and last.details is not None and run.details is None
                    if last is None or last.descriptions or last.text != passage or details is not None or noted:
                        last = QuestionSet(passage, question, details=details)
                        sets.append(last)
                last.stems[question] = stem
        return sets

    def _own_passage(self, question: QuizItem, run: Run) -> tuple[str, str]:
        if question.own_passage:
            return question.own_passage, question.text
        passage, stem = (prose.split_at_last_line if run.in_stems else prose.split_off_passage)(question.text)
        if passage:
            self.collector.note("passages from", "the start of the question's text")
        return passage, stem

    def _warn_of_heading(self, run: Run, last: QuestionSet | None) -> None:
        if last and last.descriptions and run.opener.kind is not ItemKind.BOUNDARY and not run.descriptions:
            bare = (each for each in run.questions if each not in self.owner and not each.own_passage)
            if run.details is None and any(not prose.split_off_passage(each.text)[0] for each in bare):
                heading = excerpt(run.opener.text or run.opener.content.category.rpartition("/")[2])
                self.collector.warn(run.opener.place, f"the questions under the heading {heading} have no passage")
