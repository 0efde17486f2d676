"""An exam as a list of steps. Nothing is ever rewritten: an undo is one more step."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from whichone.web.exams.records import ExamState, Patch, Record, is_same
from whichone.web.refusals import Conflict

Way = Literal["undo", "redo"]


@dataclass(frozen=True)
class Step:
    """`said` is what the page tells the teacher, such as "Made B the key of question 3".

    `tab` is the id of the browser's tab that took it. An undo or a redo `reverses` the step of that revision.
    """

    said: str
    patch: Patch
    kind: Literal["read", "edit", "undo", "redo"] = "edit"
    tab: str = ""
    reverses: int | None = None


@dataclass(frozen=True)
class Tab:
    """A browser's tab, which opened the exam at the revision `since`. `others` are the tabs that are open beside it."""

    id: str = ""
    since: int | None = None
    others: tuple[str, ...] = ()

    def may_reverse(self, revision: int, step: Step) -> bool:
        """Its own steps, and those that it found when it came, unless their tab is still open."""
        found = self.since is None or revision <= self.since
        return step.tab == self.id or (found and step.tab not in self.others)


class History:
    """Step 0 is the exam as it was read. A step's number is the revision that it makes."""

    def __init__(self, steps: Iterable[Step]) -> None:
        self.steps: list[Step] = []
        self.now = ExamState({})
        self._before: list[Patch] = []  # For each step, the records that it replaced.
        self._standing: dict[int, None] = {}  # The steps that have not been reversed, in order.
        self.extend(steps)

    @property
    def revision(self) -> int:
        return len(self.steps) - 1

    def extend(self, steps: Iterable[Step]) -> None:
        changed: dict[str, Record | None] = {}
        for step in steps:
            self.steps.append(step)
            self._before.append({id: changed.get(id, self.now.by_id.get(id)) for id in step.patch})
            changed |= step.patch
            if step.reverses is not None:
                del self._standing[step.reverses]
            if step.kind != "read":
                self._standing[self.revision] = None
        self.now = self.now.patched([changed])

    def at(self, revision: int) -> ExamState:
        return self.now if revision >= self.revision else self.now.patched(reversed(self._before[revision + 1 :]))

    def next_to(self, way: Way, tab: Tab) -> int | None:
        """The step that this tab's Undo or Redo would reverse. After a new edit there is nothing to redo."""
        own = (each for each in reversed(self._standing) if tab.may_reverse(each, self.steps[each]))
        if way == "undo":
            return next((each for each in own if self.steps[each].kind != "undo"), None)
        undone = next((each for each in own if self.steps[each].kind == "undo"), None)
        later = enumerate(self.steps[undone:], undone) if undone else ()
        return None if any(step.kind == "edit" and tab.may_reverse(each, step) for each, step in later) else undone

    def describe(self, way: Way, tab: Tab) -> str | None:
        """The edit that this tab's Undo or Redo is about."""
        revision = self.next_to(way, tab)
        return None if revision is None else self.steps[revision].said.removeprefix("Undone: ")

    def reverse(self, way: Way, tab: Tab, seen: int) -> Step:
        """The step that would undo or redo. `seen` is the revision that the tab shows."""
        if (revision := self.next_to(way, tab)) is None:
            raise Conflict(f"There is nothing to {way}.")
        if revision > seen:
            raise Conflict("The exam has just been changed in another tab. Look at it, then try again.")
        said = self.describe(way, tab) or ""
        if not all(is_same(self.now.by_id.get(id), record) for id, record in self.steps[revision].patch.items()):
            raise Conflict(f"Cannot {way} “{said}”: another tab has since changed that part. Undo it there first.")
        return Step(f"Undone: {said}" if way == "undo" else said, self._before[revision], way, reverses=revision)
