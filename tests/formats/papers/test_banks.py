"""Question banks and typeset papers, with labels and marks of the key that are their own."""

import io
import re

import docx
import pytest
from drawn_pdfs import block, drawn, grid, text
from five_questions import KEYLESS, ROWS, add_plainly, add_table, in_word, typed

ALONE = [("", *row[1:]) for row in ROWS]


def test_q_is_no_fifth_letter(load):
    paper = typed("Q.{n}. {stem}\nA. {a}\nB. {b}\nC. {c}\nD. {d}\n", passage="", key="*{}")
    assert load("paper.txt", paper * 2).rows == ALONE * 2


def test_a_answers_q(load):
    other = "Q: What does a bee eat in winter, and where does it find that?\nA: It eats the honey in its hive.\n"
    result = load(
        "paper.txt", typed("Q: {stem}\na) {a}\nb) {b}\nc) {c}\nd) {d}\nA: {key}\n", passage="", between=other)
    )
    assert result.rows == ALONE
    assert "What does a bee eat" in result.notices


@pytest.mark.parametrize("opener", ["*", "* ", "?"])
def test_a_sign_for_stems_another_for_options_and_a_third_for_keys(load, opener):
    paper = typed(opener + "{stem}\n={a}\n={b}\n={c}\n={d}\n", passage="", key="+{}").replace("=+", "+")
    assert [row[2:] for row in load("paper.txt", paper).rows] == [row[2:] for row in ROWS]
    assert not any("=" in row[1] for row in load("paper.txt", paper).rows)


@pytest.mark.parametrize(
    ("stem", "first", "kept"),
    [
        ("Who wrote it?", "A. Milne", "A. Milne"),
        ("What does A. thaliana need?", "A. thaliana needs light", "A. thaliana needs light"),
        ("What is needed?", "A. light", "light"),
    ],
)
def test_an_initial_after_the_same_label_stays(load, stem, first, kept):
    assert load("paper.txt", f"1. {stem}\nA. {first}\nB. Water\nC. Nobody\n").questions[0].options[0] == kept


def test_an_indented_label_with_odd_punctuation(load):
    paper = typed("    {n}. {stem}\n    A. {a}\n    B. {b}\n    C. {c}\n    D. {d}\n")
    assert load("paper.txt", paper.replace("A. Jars", "A; Jars")).rows == KEYLESS


def test_letters_that_begin_at_d(load):
    paper = typed().replace("A. Jars\nB. Seeds\nC. Honey\nD.", "D. Jars\nE. Seeds\nF. Honey\nG.")
    assert load("paper.txt", paper).rows == KEYLESS


def test_kana_with_no_punctuation(load):
    paper = typed("{n}. {stem}\nア\t{a}\nイ\t{b}\nウ\t{c}\nエ\t{d}\n")
    assert load("paper.txt", paper).rows == KEYLESS


def test_a_note_after_a_tab_leaves_the_highlighted_key(load, expand):
    def add(document, stem, options, key):
        right = add_plainly(document, stem, options, key)[1]
        right.add_run(" \t(see the text)")
        for run in right.runs:
            run.font.highlight_color = 7

    assert load("paper.docx", in_word(expand, add)).rows == ROWS


def _page(mark):
    parts = []
    for n, (_, stem, options, key) in enumerate(ROWS):
        parts.append(text(70, 100 + 110 * n, f"{n + 1}. {stem}"))
        for at, (letter, option) in enumerate(zip("ABCD", options.split("|"), strict=True), 1):
            y = 100 + 110 * n + 20 * at
            parts += [*(mark(y) if letter == key else ()), text(90, y, f"({letter})"), text(116, y, option)]
    return drawn(parts)


@pytest.mark.parametrize(
    "mark",
    [
        lambda y: grid([87, 111], [y - 11, y + 5]),
        lambda y: [f"87 {795 - y} 24 16 re S"],
        lambda y: [f"q 0.85 g 87 {796 - y} 200 14 re f Q"],
    ],
    ids=["four lines", "a rectangle", "grey shading"],
)
def test_a_box_or_shading_shows_the_key_in_a_pdf(load, mark):
    assert load("paper.pdf", _page(mark)).rows == ALONE


def test_a_short_text_above_a_question_that_speaks_of_it(load):
    said = "Most conifers are evergreen and keep their needles all the year. "
    said += "Larch trees, ______ lose their needles every fall in the north."
    result = load("paper.txt", f"1. {said}\nWhich choice completes the text?\nA. however,\nB. likewise,\nC. thus,\n")
    assert result.rows[0][:2] == (said, "Which choice completes the text?")


def test_what_tex_draws(load):
    """Marks stand in the left margin, and a line for the answer on the right."""
    parts = []
    for n, (_, stem, options, _) in enumerate(ROWS, 1):
        parts += [
            text(30, 100 * n, "(2)"),
            *block(70, 100 * n, [f"{n}. {stem}", *map("{}. {}".format, "ABCD", options.split("|"))]),
        ]
        parts.append(text(450, 100 * n + 65, f"{n}. ______"))
    result = load("paper.pdf", drawn(parts))
    assert (result.rows, result.notices) == ([("", *row[1:]) for row in KEYLESS], "")


@pytest.mark.parametrize(
    ("question", "key"),
    [
        ("{n}. {stem}\n○ {a}\n○ {b}\n○ {c}\n○ {d}\n", "√"),
        ("{n}. {stem}\n☐ {a}\n☐ {b}\n☐ {c}\n☐ {d}\n", "☒"),
        ("{n}. {stem}\n□ {a}\n□ {b}\n□ {c}\n□ {d}\n", "⊠"),
        ("{n}. {stem} ○ {a}  ○ {b}  ○ {c}  ○ {d}\n", "√"),
    ],
)
def test_a_tick_in_place_of_a_box(load, question, key):
    paper = re.sub("[○☐□] <>", f"{key} ", typed(question, key="<>{}"))
    assert load("paper.txt", paper).rows == ROWS


def test_dots_that_lead_to_the_marks(load):
    paper = typed("Question {n}" + " ." * 40 + " 2 points\n{stem}\nA. {a}\nB. {b}\nC. {c}\nD. {d}\n")
    assert load("paper.txt", paper).rows == KEYLESS


def test_a_key_on_a_blank_before_the_stem(load):
    assert load("paper.txt", typed("{n}. __{key}__ {stem}\nA. {a}\nB. {b}\nC. {c}\nD. {d}\n")).rows == ROWS


def test_a_worked_solution_does_not_undo_the_bold_key(load):
    paper = typed("{n}. {stem}\nA. {a}\nB. {b}\nC. {c}\nD. {d}\nSolution: The text says that it is so.\n", key="**{}**")
    assert load("paper.md", paper).rows == ROWS


@pytest.mark.parametrize(
    "question",
    [
        "{n}) {stem}\t{n}) _____\nA) {a}\nB) {b}\nC) {c}\nD) {d}\nAnswer: {key}\n",
        "{n}) {stem}\t{n}) {key}\nA) {a}\nB) {b}\nC) {c}\nD) {d}\n",
        "{n}. (p. 14) {stem}\nA) {a}\nB) {b}\nC) {c}\nD) {d}\nAnswer: {key}\n",
        "P: {stem}\nA) {a}\nB) {b}\nC) {c}\nD) {d}\nR: {key}\n",
        "{n}. {stem}\nOptions: {a} | {b} | {c} | {d}\nCorrect: {right}\n",
        "Question: {stem}\nOptions: {a}, {b}, {c}, {d}\nAnswer: {right}\n",
    ],
)
def test_banks_as_their_programs_write_them(load, question):
    assert load("paper.txt", typed(question)).rows == ROWS


@pytest.mark.parametrize(("wrong", "right"), [("0", "1"), ("O", "X"), ("o", "x"), ("___", "_X_"), ("-:", "+:")])
def test_one_sign_for_the_key_and_another_for_the_rest(load, wrong, right):
    paper = typed("{n}. {stem}\n@ {a}\n@ {b}\n@ {c}\n@ {d}\n", key="<>{}").replace("@ <>", f"{right} ")
    assert load("paper.txt", paper.replace("@", wrong)).rows == ROWS


@pytest.mark.parametrize("key", ["[{}]", "=={}==", "_{}_", "<b>{}</b>", "{}//"])
def test_signs_around_the_key(load, key):
    assert load("paper.txt", typed(key=key)).rows == ROWS


def test_a_key_and_its_explanation_on_the_last_options_line(load):
    result = load("paper.txt", typed("{n}. {stem}\nA. {a}\nB. {b}\nC. {c}\nD. {d} Answer: {key} The text says so.\n"))
    assert result.rows == ROWS
    assert result.questions[0].extra["explanation"] == "The text says so."


@pytest.mark.parametrize(
    "end", [" Answer: d Explanation: SECRET", "Answer: D", " 答案：D 解析：SECRET", " Explanation: SECRET\nAnswer: D"]
)
def test_one_questions_notes_on_its_last_options_line(load, end):
    paper = typed("{n}. {stem}\nA. {a}\nB. {b}\nC. {c}\nD. {d}\nAnswer: {key}\n")
    assert load("paper.txt", paper.replace("loud\nAnswer: D", f"loud{end}")).rows == ROWS


def test_all_the_labels_above_all_the_options(load):
    assert load("paper.txt", typed("{n}. {stem}\nA.\nB.\nC.\nD.\n{a}\n{b}\n{c}\n{d}\nAnswer: {key}\n")).rows == ROWS


def test_a_saved_assignment_with_accepted_answers(load):
    question = (
        "1 point\n{stem}\n{a}\n{b}\n{c}\n{d}\nYes, the answer is correct.\nScore: 1\nAccepted Answers:\n{right}\n"
    )
    assert load("paper.txt", typed(question, passage="")).rows == ALONE


def test_a_variable_that_is_named_answer(load):
    paper = "1. What does this print?\nanswer = Console.ReadLine();\nA. Nothing\nB. A line\nC. An error\n"
    assert load("paper.txt", paper).rows == [
        ("", "What does this print? answer = Console.ReadLine();", "Nothing|A line|An error", None)
    ]


def test_options_that_differ_only_in_their_later_cells(load):
    rows = [["a)", "ferry", "night"], ["b)", "ferry", "day"], ["c)", "train", "night"], ["d)", "train", "day"]]
    document = docx.Document()
    document.add_paragraph("1. How and when did Mina travel?")
    add_table(document, rows)
    document.save(packed := io.BytesIO())
    assert load("paper.docx", packed.getvalue()).rows[0][2] == "ferry night|ferry day|train night|train day"


def test_every_other_row_in_grey_shows_no_key(load):
    parts = []
    for n, (_, stem, options, _) in enumerate(ROWS):
        for at, line in enumerate([f"{n + 1}. {stem}", *map("{}. {}".format, "ABC", options.split("|"))]):
            y = 100 + 80 * n + 20 * at
            parts += [f"q 0.85 g 60 {795 - y} 400 16 re f Q"] * (at % 2 == 0) + [text(70, y, line)]
    assert load("paper.pdf", drawn(parts)).keys == "-----"
