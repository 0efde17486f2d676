"""Keys that are typed in a stem, or shown only by the style of the right option."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence

from whichone.core.schema import LETTERS
from whichone.formats.common import emphasis, key_lists, option_text
from whichone.formats.drafts import Collector, QuestionDraft
from whichone.formats.papers import phrases
from whichone.formats.papers.choosing import Candidate
from whichone.formats.papers.marks import Mark, Marks
from whichone.formats.papers.questions import PaperQuestion, add_note
from whichone.formats.papers.stretches import Body, Stretch
from whichone.formats.summary import excerpt

_LETTER_ALONE = re.compile(
    r"[(（\[【]\s*([A-Ha-hＡ-Ｈ])\s*[)）\]】]|_+\s*([A-H])\s*_+|(?<=[?？_])\s+([A-H])$|(?:\t|\s\s)([A-H])$"
)
_NOTE = re.compile(
    r"\.?\s*(?:\((.*)\)\.?|\[(.*)\]|[（【](.*)[）】]|(?:<-+|[-=]+>|[–—←→⬅✓✔✅:]|(?<=\s)-+)[\s\ufe0f]*(.*))", re.S
)
_WORDS_AND_LETTER = re.compile(r"\s*(?P<words>(?:\D{1,30}?(?:[:：=>→]|\s[-–])\s*)?)\(?(?P<letter>[A-Ha-h])[.)]?")
_DASH = re.compile(r"\s[-–—]+\s")
_STYLES = (emphasis.HIGHLIGHTED, emphasis.RED, emphasis.COLOURED, emphasis.BOLD, emphasis.UNDERLINED)


def written_key(text: str, options: Sequence[str]) -> tuple[str | None, str]:
    """The key in what follows "Answer:", and whatever goes on to explain it."""
    text = text.strip(" *_")
    if len(text) < 2 or text in options:
        return key_lists.plain_sign(text) if text else None, ""
    if text.endswith(("]", ")")) and not re.search(r"[(\[]", text) and len(text) > 2:
        text = text[:-1]
    if text[0].isdigit() and any(text in (f"{n}. {option}", f"{n}) {option}") for n, option in enumerate(options, 1)):
        return text.partition(" ")[0].rstrip(".)"), ""
    explained = re.match(
        r"\(?([A-Ka-h])(?:[).:]\s|\s*[–—(（。，【-]|\s+(?=because|is correct)|\s\s|\t|\s(?=[A-Z]+:)"
        r"|\s*(?=[\u4e00-\u9fff]))\s*(.{3,}|\.?$)",
        text,
        re.S,
    )
    if not explained or explained[2].rstrip(".)") in (option.rstrip(".") for option in options):
        return text, ""
    return (text, "") if re.match(r"\(?[A-H]\b[\s.)]*$", explained[2]) else (explained[1], explained[2])


def give_key(draft: QuestionDraft, key: str) -> None:
    """Two keys that differ make one that cannot be used, and is reported."""
    draft.key = key if draft.key is None or draft.key.upper() == key.upper() else f"{draft.key} / {key}"


def propose_from_habit(body: Body, marks: Marks, chosen: Sequence[Candidate]) -> None:
    """Where most questions have the same words and one of their letters under them, those words mean "Answer"."""
    by_words = defaultdict(list)
    for candidate in chosen:
        labels = candidate.run.labels
        for index in range(labels[-1].line + 1, min(labels[-1].line + 3, len(body.lines))):
            match = _WORDS_AND_LETTER.fullmatch(body.lines[index].text)
            if match and match["letter"].upper() in (label.sign.upper() for label in labels):
                by_words[match["words"]].append(Mark(index, *match.span("words"), family="answer"))
                break
    for words, notes in by_words.items():
        letters = "".join(body.lines[note.line].text.strip(" .)")[-1] for note in notes)
        names_passages = not words and "ABCDEFGH".startswith(letters)
        if len(notes) > max(len(chosen) / 2, 1) and not names_passages:
            marks.notes = {note.line: note for note in notes} | marks.notes


def give_answer(draft: QuestionDraft, said: str) -> None:
    """Take what follows "Answer:" as the key, with any explanation after it."""
    entries = key_lists.entries_in(said) if said[:1].isdigit() and said not in draft.options else []
    is_numbered = len(entries) == 1 and entries[0].number == draft.number
    key, rest = (entries[0].key, "") if is_numbered else written_key(said, draft.options)
    if key:
        give_key(draft, key)
    if not re.match(r"[A-Z]+:", rest):  # ExamView's fields follow its "ANS:".
        add_note(draft, "explanation", rest if "(" in rest else rest.rstrip(")"))


def take_from_stems(questions: Sequence[PaperQuestion], body: Body) -> None:
    """A bare "(B)" is a key only where it ends the stem or is the paper's habit, and names nothing in the texts."""
    alone = []
    for question in questions:
        text = question.stem.text
        if (typed := phrases.TYPED_KEY.search(text)) and not typed["pointed"]:
            give_key(question.draft, key_lists.plain_sign(typed[typed.lastgroup or 0]))
            question.stem = question.without(question.stem, *typed.span(), "key")
        elif len(letters := list(_LETTER_ALONE.finditer(text))) == 1:
            letter = key_lists.plain_sign(letters[0][letters[0].lastindex or 0])
            if letter.upper() in map(str.upper, question.draft.option_labels):
                alone.append((question, letters[0], letter))
    in_stems = {stretch.line for question in questions for stretch in question.stem.stretches} if alone else set()
    labels = {label.line for question in questions for label in question.labels} if alone else set()
    texts = (
        " ".join(line.text for index, line in enumerate(body.lines) if index not in in_stems and index not in labels)
        if alone
        else ""
    )
    named = set(re.findall(r"[(\[]([A-Ha-h])[)\]]", texts))
    is_habit = 2 * len(alone) > len(questions) > 1
    for question, match, letter in alone:
        text = question.stem.text
        stands_apart = match.end() >= len(text.rstrip(".。")) and re.search(
            r"(?:[.?!:？。_]\W*|^)$", text[: match.start()]
        )
        is_spaced = len(match[0]) > 3 and not match[0].endswith("_")
        if (is_habit and (stands_apart or letter not in named)) or (
            stands_apart and (is_spaced or letter not in named)
        ):
            give_key(question.draft, letter)
            start, end = match.span(2) if match[2] else match.span()
            if not stands_apart and match[1] and match.start():  # The brackets are the sentence's blank.
                start, end = match.span(1)
            question.stem = question.without(question.stem, start, end, "key")
        elif letter not in named:
            said = (
                f'{excerpt(match[0].strip())} is kept in the question; if it is the key, write it as "Answer: {letter}"'
            )
            question.draft.notices = [*question.draft.notices, said]


def take_from_explanations(questions: Sequence[PaperQuestion]) -> None:
    """A question that has no other key gets the one letter that its explanation calls right."""
    for draft in (question.draft for question in questions if question.draft.key is None and not question.draft.marked):
        named = {
            match[match.lastindex or 0]
            for match in phrases.KEY_IN_EXPLANATION.finditer(draft.extra.get("explanation", ""))
        }
        draft.key = named.pop() if len(named) == 1 else None


def _styled_length(body: Body, stretches: Sequence[Stretch], style: int) -> int:
    """How many letters and digits from the start are in a style."""
    count = 0
    for line, start, end in stretches:
        runs = [run for run in body.lines[line].runs if run.style & style]
        for index in range(start, end):
            if body.lines[line].text[index].isalnum():
                if not any(run.start <= index < run.end for run in runs):
                    return count
                count += 1
    return count


def _stressed(question: PaperQuestion, style: int) -> dict[int, int]:
    """The options that stand out in a style, each with the length of its text before any note."""
    body, whole, by_label = question.body, {}, {}
    for place, (label, option) in enumerate(zip(question.labels, question.options, strict=True)):
        if _styled_length(body, [label.stretch], style):
            by_label[place] = len(option.text)
        if count := _styled_length(body, option.stretches, style):
            ends = [match.end() for match in re.finditer(r"[^\W_]", option.text)]
            end = (
                ends[count - 1] + len(re.split(r"[^.!?\"”']", option.text[ends[count - 1] :])[0])
                if count < len(ends)
                else len(option.text)
            )
            if end == len(option.text) or _NOTE.fullmatch(option.text, end):
                whole[place] = end
    return next((each for each in (whole, by_label) if 0 < len(each) < len(question.options)), {})


def _take_notes(question: PaperQuestion, key: int, end: int) -> None:
    """Take the note off the key, and off the other options if each of them has one after a dash."""
    options = question.options
    if not (note := _NOTE.fullmatch(options[key].text, end)) or end == len(options[key].text):
        return
    cuts = {key: (end, note[note.lastindex or 0])}
    dashes = {place: _DASH.search(option.text) for place, option in enumerate(options) if place != key}
    if all(dashes.values()):
        cuts |= {place: (dash.start(), dash.string[dash.end() :]) for place, dash in dashes.items() if dash}
    for place, (start, said) in cuts.items():
        options[place] = question.without(options[place], start, len(options[place].text), "explanation", place)
        option_text.add_feedback(question.draft, place, said)


def _says_otherwise(draft: QuestionDraft, index: int) -> bool:
    key = (draft.key or "").upper()
    return (key in LETTERS[: len(draft.options)] and key != LETTERS[index]) or list(draft.marked) not in ([], [index])


def take_from_styles(questions: Sequence[PaperQuestion], collector: Collector) -> None:
    """Where most questions have one option in a style of its own, that option is the key. A written key comes first."""
    lines = questions[0].body.lines if questions else []
    used = [
        {
            run.style
            for label in question.labels
            for index in (label.line, label.line + 1)
            for line in lines[index : index + 1]
            for run in line.runs
        }
        for question in questions
    ]
    by_style = [
        [
            (question, own)
            for question, styles in zip(questions, used, strict=True)
            if any(each & style for each in styles) and (own := _stressed(question, style))
        ]
        for style in _STYLES
    ]
    by_style.sort(key=lambda stressed: -sum(len(own) == 1 for _, own in stressed))
    single = [(question, min(own)) for question, own in by_style[0] if len(own) == 1]
    disputed = [(question, index) for question, index in single if _says_otherwise(question.draft, index)]
    if 2 * (len(single) - len(disputed)) <= len(questions):
        for question, index in single if len(single) > 2 else ():
            if question.draft.key is None and not question.draft.marked:
                said = (
                    f"option {LETTERS[index]} stands out, but too few questions have such an option to take it "
                    f"for the key"
                )
                question.draft.notices = [*question.draft.notices, said]
        return
    for question, index in disputed:
        question.draft.notices = [
            *question.draft.notices,
            f"option {LETTERS[index]} stands out as the keys do, but the key that is written was used",
        ]
    for question, own in (
        pair for index, stressed in enumerate(by_style) for pair in stressed if not index or len(pair[1]) == 1
    ):
        if question.draft.key is None and not question.draft.marked:
            collector.note("keys from", "the options in bold, underline or colour")
            question.draft.marked = list(own)
        if len(own) == 1:
            _take_notes(question, *next(iter(own.items())))
