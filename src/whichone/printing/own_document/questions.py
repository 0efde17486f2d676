"""One question in the teacher's file, and the edits to its number, stem and options."""

from __future__ import annotations

import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import chain, islice, pairwise, takewhile

from whichone.core.schema import Question
from whichone.formats.paper import IN_A_QUESTION, Part
from whichone.printing.own_document import runs
from whichone.printing.own_document.document import OwnDocument
from whichone.printing.own_document.runs import Element, detach, new_run, paragraph_of, put_after, text_of, usual

Runs = list[Element]


@dataclass
class Printed:
    """The runs of a question. Whatever Word numbers by itself is an empty run at the start of its paragraph."""

    number: Runs
    stem: Runs
    labels: list[Runs]
    options: list[Runs]
    answers: Runs  # The keys and explanations that stand with the question, and not in a list elsewhere.
    own_answers: list[Part] = field(default_factory=list)  # The parts that those are.
    asides: Runs = field(default_factory=list)  # What else shares its paragraphs, such as "[2 marks]".

    @property
    def has_its_options_apart(self) -> bool:
        """Several options that are typed in one formula have no runs of their own."""
        return all(text_of(*option) for option in self.options)

    def shown(self) -> Runs:
        pairs = zip(self.labels, self.options, strict=True)
        return [*self.number, *self.stem, *(run for label, option in pairs for run in (*label, *option))]

    def whole(self) -> Runs:
        """All that goes with it when it is moved or removed."""
        return [*self.shown(), *self.answers, *self.asides]


def printed(document: OwnDocument, index: int, question: Question) -> Printed:
    def of(role: str, option: int | None = None) -> Runs:
        return document.runs_of(part for part in document.parts_of(index, role) if part.option == option)

    places = range(len(question.options))
    found = Printed(
        of("number"), of("stem"), [of("label", at) for at in places], [of("option", at) for at in places], []
    )
    for label, option in zip(found.labels, found.options, strict=True):
        if label and not option:
            label[-1].addnext(empty := new_run(""))
            option.append(empty)
    own = document.parts_of(index, *IN_A_QUESTION)
    beside = dict.fromkeys(other for part in own for other in document.beside(part))
    found.asides = document.runs_of(part for part in beside if (part.role, part.question) == ("furniture", index))
    for part in (
        chain(
            takewhile(lambda part: part.question == index, islice(document.parts_from(own[0], -1), 1, None)),
            document.parts_from(own[0]),
        )
        if own
        else ()
    ):
        if part.question == index and part.role in ("key", "explanation"):
            found.answers += document.runs_of([part])
            found.own_answers.append(part)
        elif part.question != index and part.role != "furniture":
            break
    return found


def next_label(label: str, steps: int = 1) -> str:
    """The label so many steps on: "D." after "C.", and "④" after "③"."""
    return re.sub(r"[^\W_]", lambda sign: chr(ord(sign[0]) + steps), label, count=1)


def origins(old: Sequence[str], new: Sequence[str]) -> list[int | None]:
    """The old place of each new option: that of the same words, else one that is left over, its own if it can be."""
    found: list[int | None] = [at if text in old[at : at + 1] else None for at, text in enumerate(new)]
    for is_it in (lambda at, was: old[was] == new[at], lambda at, was: at == was, lambda at, was: True):
        for at in (at for at, origin in enumerate(found) if origin is None):
            found[at] = next((was for was in range(len(old)) if was not in found and is_it(at, was)), None)
    return found


def _add_place(question: Printed) -> None:
    """Make room for one more option, in the manner of the last."""
    label, option, above = question.labels[-1], question.options[-1], question.options[-2]
    paragraph, typed = paragraph_of((label or option)[0]), text_of(*label)
    made_label = [new_run(next_label(typed), usual(label))]
    made = [new_run(" " * bool(typed), usual(option)), new_run("", usual(option))]
    if typed and (gap := label[-1].getnext()) is not None and not text_of(gap).strip():
        made[0] = deepcopy(gap)
    if paragraph is paragraph_of(above[-1]):
        gap = (label or option)[0].getprevious()
        put_after(option[-1], [new_run(text_of(gap) if text_of(gap).isspace() else "\t", gap), *made_label, *made])
    else:
        paragraph_of(option[-1]).addnext(runs.new_paragraph(paragraph, *made_label, *made, numbered=True))
    question.labels.append(made_label)
    question.options.append(made[1:])


def _lifted(document: OwnDocument, option: Runs) -> Runs:
    """Take an option's runs out of the file. If it had several paragraphs, they become its lines."""
    lifted = option[:1]
    for above, run in pairwise(option):
        lifted += [run] if paragraph_of(above) is paragraph_of(run) else [new_run("\n"), run]
    document.delete(option)
    return lifted


def set_options(document: OwnDocument, question: Printed, old: Sequence[str], new: Sequence[str]) -> None:
    """Labels and the space between options stay where they are. Only the options' words move, in their own styles."""
    if not all(question.options):  # Their places are not known. Reading the copy back finds that they did not change.
        return
    were, like = origins(old, new), usual([run for option in question.options for run in option])
    for _ in range(len(new) - len(old)):
        _add_place(question)
    moving = [at for at in range(len(question.options)) if were[at : at + 1] != [at]]
    anchors = {at: new_run("") for at in moving}
    for at in moving:
        next(filter(text_of, question.options[at]), question.options[at][0]).addprevious(anchors[at])
    lifted = {at: _lifted(document, question.options[at]) for at in moving}
    for at in moving:
        if at >= len(new):
            document.delete([anchors[at], *question.labels[at]])
            continue
        question.options[at] = [new_run(new[at], like)] if (was := were[at]) is None else lifted[was]
        put_after(anchors[at], question.options[at])
    del question.labels[len(new) :], question.options[len(new) :]
    for at, was in enumerate(were):
        if was is not None:
            question.options[at] = document.rewrite(question.options[at], old[was], new[at])


def set_stem(document: OwnDocument, question: Printed, old: str, new: str) -> None:
    if not question.stem and question.number and new:
        question.stem, old = [new_run("", usual(question.options[0]))], ""
        put_after(question.number[-1], [new_run(" "), *question.stem, new_run(" ")])
    question.stem = document.rewrite(question.stem, old, new)


def set_number(document: OwnDocument, number: Runs, new: str) -> Runs:
    """A number may be printed twice, as where "Picture 3" stands above question 3."""
    typed = text_of(*number)
    old = re.findall(r"\d+", typed)[:1]
    return document.rewrite(number, typed, re.sub(r"\d+", lambda found: new if found[0] in old else found[0], typed))


def emptied(question: Printed) -> None:
    """Leave a copy of a question with its number and labels, and a place in its usual style for each text."""
    for text in (question.stem, *question.options):
        if text:
            text[0].addprevious(empty := new_run("", usual(text)))
            detach(*text)
            text[:] = [empty]
    detach(*question.answers)
    question.answers = []
