"""Steps that set many keys at once: the model's proposals, their acceptance, and a key file that comes late."""

from __future__ import annotations

from dataclasses import replace

from whichone.core.schema import LETTERS
from whichone.formats.summary import counted, some
from whichone.web.exams.edits import keyed, name_in_sentence
from whichone.web.exams.history import Step
from whichone.web.exams.originals import same_questions
from whichone.web.exams.records import OUTLINE, ExamState, Record
from whichone.web.exams.review import Review


def propose(exam: ExamState, review: Review) -> Step:
    """Take the model's answer, wherever it has one and there is no key."""
    patch = {
        card.id: replace(card.record, proposed=card.verdict.answer, proposed_for=exam.wordings[card.id])
        for card in review.cards
        if card.verdict and card.may_be_proposed
    }
    return Step(f"Took {counted(len(patch), 'answer')} of the model as proposed keys", patch)


def confirm(review: Review) -> Step:
    patch = {card.id: keyed(card.record, card.proposed) for card in review.cards if card.proposed}
    return Step(f"Accepted {counted(len(patch), 'proposed key')}", patch)


def from_list(
    exam: ExamState, as_read: ExamState, listed: ExamState, name: str, for_skipped: dict[str, Record]
) -> Step:
    """`listed` is the upload, read again with the list of keys called `name`. A key follows its option's words."""
    patch = dict(for_skipped)
    lost = []
    for id, twin in same_questions(as_read, listed).items():
        question = listed.question(twin)
        if id not in exam.passage_ids or question.key_index is None or question.key == as_read.question(id).key:
            continue
        options, right = exam.question(id).options, question.options[question.key_index]
        if options == question.options or options.count(right) == 1:
            place = question.key_index if options == question.options else options.index(right)
            patch[id] = keyed(exam.question_record(id), LETTERS[place])
        else:
            lost.append(name_in_sentence(exam, id))
    said = f"Took {counted(len(patch.keys() - {OUTLINE}), 'key')} from {name}"
    if lost:
        said += f", but none for {some(lost)}, whose options you have changed"
    added = (id for id in exam.passage_ids if id not in as_read.passage_ids and id not in patch)
    if keyless := [name_in_sentence(exam, id) for id in added if exam.question_record(id).lacks_key]:
        said += f". It gave no key to {some(keyless)}, which you added"
    if OUTLINE in patch:
        said += ". A question that was left out gets its key when you add it"
    return Step(said, patch)
