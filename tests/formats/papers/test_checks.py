"""The checks of a finished reading. Each is handed a misreading, so it is tested whatever the reader learns."""

import re

import pytest

from whichone.formats.common import emphasis
from whichone.formats.drafts import PassageDraft, QuestionDraft
from whichone.formats.extract.lines import Line, Run
from whichone.formats.paper import Paper, Part
from whichone.formats.papers.checks import leftovers, lost_questions, repeats, sequence
from whichone.formats.papers.checks.record import Record
from whichone.formats.summary import Notice, Summary

ASKED = [
    ("Who rowed the ferry across the sound?", "Her aunt|The doctor|A fisherman"),
    ("Which engine kept Mina awake on deck?", "Diesel motor|Steam boiler|Spare pump"),
    ("Where were the hives placed last spring?", "School roof|Parents' garden|Village green"),
    ("What did pupils collect before autumn?", "Jars of honey|Apple seeds|Candle wax"),
    ("Why do glaciers crack during summer?", "Melting water|Heavy snowfall|Falling rocks"),
    ("When does the bakery open its shutters?", "Before dawn|Around noon|After sunset"),
]
LINE = re.compile(r"(?:([a-z ]+|\+): )?((?:\d+\.|[A-F]\)) )?(.*)", re.S)
KEYS = "BACCAB"


def asked(number, text=None, options=None):
    stem, own = ASKED[(number - 1) % len(ASKED)]
    labelled = zip("ABCDEF", options or own.split("|"), strict=False)
    return [f"{number}. {text or stem}", *(f"{letter}) {option}" for letter, option in labelled)]


def record_of(*groups):
    """Lines begin with a number, a label or "role:". "+" goes on with the last part, and "**" underlines a line."""
    paper, passages, index, last = Paper(), [PassageDraft("", "")], -1, None
    for at, text in enumerate(line for group in groups for line in ([group] if isinstance(group, str) else group)):
        role, mark, rest = LINE.fullmatch(text.strip("*")).groups("")
        runs = [Run(0, len(mark + rest), emphasis.UNDERLINED)] * text.endswith("**")
        paper.lines.append(Line(mark + rest, f"line {at + 1}", runs))
        if role == "+":
            paper.parts.append(Part(last.role, at, 0, len(mark + rest), last.question, last.option))
        elif role:
            passages += [PassageDraft(rest, "")] * (role == "passage")
            home = sum(bool(each.drafts) for each in passages) if role == "passage" else None
            paper.parts.append(Part(role, at, 0, len(mark + rest), passage=home))
        if role == "key" and not mark:
            passages[-1].drafts[-1].key = rest
            paper.parts[-1] = Part("key", at, 0, len(rest), index)
        if role:
            continue
        if mark[0].isdecimal():
            passages[-1].drafts.append(QuestionDraft(rest, [], "", number=mark[:-2], option_labels=[]))
            roles, index, option = ("number", "stem"), index + 1, None
        else:
            draft = passages[-1].drafts[-1]
            roles, option = ("label", "option"), len(draft.options)
            draft.options.append(rest)
            draft.option_labels.append(mark[0])
        last = Part(roles[1], at, len(mark), len(mark + rest), index, option)
        paper.parts += [Part(roles[0], at, 0, len(mark) - 1, index, option), last]
    return Record(paper, passages, ())


def doubted(check, *groups):
    return {each.number: said for each, said in check(record_of(*groups))}


PAPER = [line for number in range(1, 7) for line in asked(number)]


@pytest.mark.parametrize(
    "left_out",
    [
        [f"direction: {number} – {key}" for number, key in enumerate(KEYS, 1)],
        [f"explanation: Oikea vastaus: {key.lower()}" for key in KEYS],
        ["other question: 1B2A3C4C5A6B"],
        ["heading: BACCA B"],
        [*["+: Marking"] * 4, *(f"+: {number}---{key}" for number, key in enumerate(KEYS, 1))],
        [f"passage: {key}" for key in KEYS],
        [
            f"explanation: {n}. {row[1].split('|')[ord(key) - 65]}"
            for n, (row, key) in enumerate(zip(ASKED, KEYS, strict=True), 1)
        ],
    ],
)
def test_text_that_looks_like_the_missing_keys(left_out):
    said = doubted(leftovers.keys, PAPER, left_out)
    assert list(said) == [1, 2, 3, 4, 5, 6]
    assert all(re.search(r"\(line (2[5-9]|3\d)\) may be keys", each) for each in said.values())


@pytest.mark.parametrize(
    "left_out",
    [
        [f"other question: {number}\tA\tB\tC" for number in range(1, 7)],
        [f"heading: Level: {level}" for level in ("A1", "B2", "C1", "A2", "B1", "C2")],
        [f"heading: {letter}" for letter in "ABCDE"],
    ],
)
def test_an_answer_sheet_or_the_names_of_texts_are_no_keys(left_out):
    assert doubted(leftovers.keys, PAPER, left_out) == {}


def test_a_run_of_questions_without_keys_in_a_paper_that_has_them():
    lines = [[*asked(number), *["key: A"] * (number < 13)] for number in range(1, 18)]
    assert list(doubted(leftovers.keys, *lines)) == [13, 14, 15, 16, 17]


def with_marks(mark):
    return [
        [mark(line) if line.startswith(key) else line for line in asked(number)] for number, key in enumerate(KEYS, 1)
    ]


@pytest.mark.parametrize(
    ("mark", "named"), [(lambda line: f"{line} ¤", '"¤"'), ("{} (oikein)".format, '"'), ("{}**".format, "a style")]
)
def test_a_mark_that_one_option_has_in_question_after_question(mark, named):
    said = doubted(repeats.in_one_option, *with_marks(mark))
    assert [each.partition(named)[0] for each in said.values()] == [f"option {key} alone has " for key in KEYS]


def test_words_that_end_every_last_option():
    lines = [[*asked(number)[:-1], f"{asked(number)[-1]}  Bookmark"] for number in range(1, 7)]
    assert set(doubted(repeats.in_one_option, *lines).values()) == {
        'option C alone has "Bookmark", as one option has in other questions; it may be no part of the option'
    }


def test_an_option_that_every_question_has_is_no_mark():
    assert doubted(repeats.in_one_option, *([*asked(number), "D) (none)"] for number in range(1, 7))) == {}


def test_a_running_head_inside_an_option():
    head = "Hillside School, page {}"
    said = doubted(repeats.lines, asked(1), f"furniture: {head.format(1)}", asked(2), f"+: {head.format(2)}", asked(3))
    assert said == {2: f'the line "{head.format(2)}" is read as a part of it, but stands elsewhere in the paper too'}


def test_a_question_that_was_lost_in_a_passage_is_reported_under_its_number():
    lost = ["passage: 3. Where were the hives placed?", "passage: A) Roof  B) Garden  C) Green"]
    record = record_of(asked(1), asked(2), lost, asked(4), asked(5))
    assert [(each.place, each.label) for _, each in lost_questions.numbered_lines(record)] == [("line 9", "3")]
    assert [(each.place, "hives" in each.text) for _, each in lost_questions.option_lists(record)] == [
        ("line 10", True)
    ]
    assert {each.number: said for each, said in sequence.numbers(record)} == {
        4: "no question 3 was found between 2 and 4"
    }


def test_numbered_rules_and_a_worked_example_are_no_lost_questions():
    cover = ["direction: 1. Write your name at the top.", "direction: Example:", "direction: A) Roof  B) Hut  C) Green"]
    record = record_of(cover, asked(2), asked(3), asked(4))
    assert [*lost_questions.numbered_lines(record), *lost_questions.option_lists(record)] == []


def test_numbers_that_are_only_out_of_order_are_not_missing():
    assert doubted(sequence.numbers, *map(asked, (1, 3, 2, 4))) == {}


STORY = " ".join(f"{stem[:-1]}: {options.replace('|', ' or ')}." for stem, options in ASKED[2:])


def test_a_passage_that_was_read_as_an_explanation():
    said = doubted(leftovers.passages, asked(1), asked(2), f"explanation: {STORY}", *map(asked, (3, 4, 5, 6)))
    assert list(said) == [3, 4, 5, 6]
    assert doubted(leftovers.passages, asked(1), asked(2), f"passage: {STORY}", *map(asked, (3, 4, 5, 6))) == {}


def test_a_passage_that_reaches_into_the_next_part():
    others = [
        asked(7, "Choose the plural of goose.", ["Geese", "Gooses", "Geeses"]),
        asked(8, "Pick the past participle of swim.", ["Swum", "Swam", "Swimmed"]),
        asked(9, "Find the opposite of narrow.", ["Broad", "Thin", "Tight"]),
        asked(10, "Select the correct spelling.", ["Rhythm", "Rythm", "Rithem"]),
    ]
    first = [f"passage: {STORY}", *map(asked, (3, 4, 5, 6))]
    assert list(doubted(sequence.passage_ends, *first, "heading: Toinen osa", *others)) == [7, 8, 9, 10]


def test_one_option_more_with_the_next_label_is_no_doubt_and_one_fewer_is():
    more, fewer = asked(4, options=["up", "down", "in", "out"]), asked(8, options=["Uphill all the way", "Downhill"])
    said = doubted(sequence.option_counts, *map(asked, (1, 2, 3)), more, *map(asked, (5, 6, 7)), fewer, asked(9))
    assert said == {8: "it was read with 2 options, and the questions around it have 3"}


def test_a_few_uneven_lists_in_a_worksheet():
    tasks = [f"other question: Install part {number}." for number in range(5)]
    assert list(doubted(sequence.scraps, asked(1), tasks, asked(2, options=["Port", "Server"]))) == [1, 2]
    assert doubted(sequence.scraps, asked(1), tasks, asked(2)) == {}


@pytest.mark.parametrize(
    "lines",
    [
        ["Bees sting when they are cold.", "A) True  B) False"],
        ["How many hives are there?", "a. Two", "b. Three", "c. Four"],
        ["Who keeps the hives?", "The pupils", "The cook", "A farmer", "What do they sell?", "Honey", "Wax", "Seeds"],
    ],
)
def test_questions_of_another_look_that_became_a_passage(lines):
    record = record_of([f"passage: {line}" for line in lines], *map(asked, (1, 2, 3)))
    assert [part.line for part, _ in lost_questions.option_lists(record)][:1] == [1]


def test_a_question_is_told_of_the_lost_one_in_its_text():
    record = record_of(asked(1), "+: 2. Which engine was it?", asked(3), asked(4))
    lost = list(lost_questions.numbered_lines(record))
    assert [(each.number, said) for each, said in lost_questions.holders(record, lost)] == [
        (1, 'the line "2. Which engine was it?" is read as a part of its text')
    ]


def test_a_number_from_another_list_and_a_scrap_for_a_stem():
    assert list(doubted(sequence.strays, *map(asked, (3, 2, 3, 4)))) == [3]
    assert doubted(sequence.strays, *map(asked, (1, 2, 3, 1, 2, 3))) == {}
    assert list(doubted(sequence.stems, asked(1, "d"), asked(2, "2 + 3 ="), asked(3, "135"))) == [1, 3]


def test_what_is_said_of_many_questions_is_said_once():
    warnings = [Notice(f"line {n}", "it has a picture", question=n, label=str(n)) for n in range(1, 6)]
    assert Summary("paper", warnings=[*warnings, Notice("page 2", "it is blank")]).notices() == [
        "line 1: it has a picture (the same for questions 2, 3, 4, 5)",
        "page 2: it is blank",
    ]


def test_the_teachers_label_inside_a_passage():
    explained = ([*asked(number), "explanation: Ratkaisu"] for number in (1, 2, 3))
    said = doubted(repeats.lines, *explained, "passage: Bees live in hives.", "passage: Ratkaisu", asked(4))
    assert said == {4: 'the line "Ratkaisu" is read as a part of its passage, but elsewhere it is a part of an answer'}


def test_a_translation_that_was_read_as_a_question_under_its_keys_number():
    assert list(doubted(sequence.strays, *map(asked, (1, 2, 3, 4, 2, 5)))) == [2]


def test_lettered_paragraphs_that_were_read_as_options():
    assert list(doubted(sequence.option_lengths, asked(1), asked(2), asked(3, "Bees", [STORY, STORY]))) == [3]


def test_a_line_of_signs_above_several_stems():
    lines = (asked(number, "####\n" * (number < 4) + "Who rows?") for number in range(1, 5))
    assert list(doubted(repeats.openings, *lines)) == [1, 2, 3]
