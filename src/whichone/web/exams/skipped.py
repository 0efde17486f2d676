"""Putting back into the exam what reading skipped."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from whichone.core.schema import LETTERS, MOST_OPTIONS, digest
from whichone.formats.drafts import QuestionDraft
from whichone.formats.summary import Notice, SkippedQuestion, Summary
from whichone.printing.numbering import blocks_around
from whichone.web.exams.edits import keyed, name_in_sentence
from whichone.web.exams.records import OUTLINE, ExamState, Record
from whichone.web.exams.review import ShownFinding

_LONE_PASSAGE = "no question belongs to"  # How reading begins its reason for skipping a passage.


def editor_start(shown: ShownFinding, exam: ExamState, summary: Summary) -> dict[str, object] | None:
    """The edit that the editor starts from, in the place that the skipped text had in the file."""
    if (notice := shown.notice) is None:
        return None
    settled = {"settles": shown.marks, "in_place_of": shown.kept_as}
    if notice.reason.startswith(_LONE_PASSAGE):
        earlier = _question_before(notice, exam)
        start = {"do": "add-passage", "id": exam.passage_ids[earlier] if earlier else OUTLINE}
        return {**start, "text": notice.text, "notes": {"title": ""}, **settled}
    skipped = notice if isinstance(notice, SkippedQuestion) and notice.options else _from_its_lines(notice)
    if (place := _place(skipped, exam, summary)) is None:
        return None
    key = exam.outline.late_keys.get(notice.place, skipped.key)
    letter = key if key in LETTERS[: max(MOST_OPTIONS, len(skipped.options))] else None
    wanted = max(2, LETTERS.index(letter) + 1 if letter else 0)
    return {
        "do": "add-question",
        **place,
        "text": skipped.stem,
        "options": [*skipped.options, *[""] * (wanted - len(skipped.options))],
        "key": letter,
        "hint": f"Your file gives its key as “{key}”." if key else "",
        "label": notice.label,
        "source": notice.place,
        **settled,
    }


def not_kept(left_out: Sequence[Notice], exam: ExamState) -> list[Notice]:
    """Reading also lists as left out what a paper keeps as its title, its directions and the names of its texts."""
    names = (span.label for passage in exam.bank for span in passage.layout.spans if span.kind == "text")
    blocks = blocks_around(exam.bank)
    kept = {"".join(text.split()) for text in (exam.outline.title, *names, *(block.text for block in blocks))}
    return [notice for notice in left_out if not notice.text or "".join(notice.text.split()) not in kept]


def _from_its_lines(notice: Notice) -> SkippedQuestion:
    stem, *lines = [line.strip() for line in notice.text.splitlines() if line.strip()] or [""]
    draft = QuestionDraft(stem, lines, "").tidy()
    options = [re.sub(r"^\(?A[.)]\s+", "", option) for option in draft.options]  # A lone option keeps its letter.
    return replace(SkippedQuestion(**vars(notice)), stem=draft.text, options=options[: len(LETTERS)])


def _place(skipped: SkippedQuestion, exam: ExamState, summary: Summary) -> dict[str, object] | None:
    """After the question before it, or first in the next passage. None while its own passage is still left out."""

    def is_its_passage(text: str) -> bool:
        return digest(text, ()) == skipped.passage

    earlier, passages = _question_before(skipped, exam), exam.outline.passages
    following = passages[passages.index(exam.passage_ids[earlier]) + 1 :] if earlier else passages
    if earlier and (not skipped.first or is_its_passage(exam.passage_record(exam.passage_ids[earlier]).passage.text)):
        return {"id": earlier, "where": f"after {name_in_sentence(exam, earlier)}"}
    record = exam.passage_record(following[0]) if following else None
    is_left_out = any(each.reason.startswith(_LONE_PASSAGE) and is_its_passage(each.text) for each in summary.skipped)
    if is_left_out and (record is None or (record.questions and not is_its_passage(record.passage.text))):
        return None
    if record is None:
        return {"id": passages[-1], "where": "last of all"} if passages else None
    return {"id": following[0], "first": True, "where": f"first in {name_in_sentence(exam, following[0])}"}


def keys_for_skipped(exam: ExamState, summary: Summary, listed: Summary) -> dict[str, Record]:
    """The keys that a key file, with which the upload gave `listed`, has for skipped questions.

    One that has been put back takes its key, and the outline keeps the others' until they are.
    """
    keys = {each.place: each.key for each in listed.skipped if isinstance(each, SkippedQuestion) and each.key}
    put_back = {exam.question(id).source: id for id in exam.passage_ids if id.startswith("q-")}
    patch: dict[str, Record] = {}
    late_keys = dict(exam.outline.late_keys)
    for notice in summary.skipped:
        if (key := keys.get(notice.place)) is None or key == getattr(notice, "key", None):
            continue
        if (id := put_back.get(notice.place)) and key in LETTERS[: len(exam.question(id).options)]:
            patch[id] = keyed(exam.question_record(id), key)
        elif id is None:
            late_keys[notice.place] = key
    return patch | (
        {OUTLINE: replace(exam.outline, late_keys=late_keys)} if late_keys != exam.outline.late_keys else {}
    )


def _question_before(notice: Notice, exam: ExamState) -> str | None:
    place = _position(notice.place)
    sources = ((id, exam.question(id).source) for id in reversed(exam.passage_ids))
    return next((id for id, source in sources if source and _position(source) < place), None)


def _position(place: str) -> list[str]:
    """A key that puts "row 9" before "row 10"."""
    return [part.zfill(12) if part.isdecimal() else part for part in re.split(r"(\d+)", place)]
