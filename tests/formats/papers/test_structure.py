"""Layouts that are told by their structure, each as some country's papers have it."""

import io

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt, RGBColor

from whichone import InputError, read
from whichone.formats.papers import read_paper

WHY = (
    "Why did Mina take the night ferry?\nA. The boat was full.\nB. It was cheap.\nC. She liked stars.\nD. She "
    "overslept."
)
WHOM = "Whom did she meet on deck?\nA. A fisherman\nB. Her aunt\nC. A sailor\nD. Nobody"
WHERE = "Where are the beehives?\nA. On the roof\nB. In the garden\nC. At the fair\nD. By the gate"
PAPER = f"<FERRY>\n1. {WHY}\n2. {WHOM}\n<BEES>\n3. {WHERE}\n"
PASSAGES = ["<FERRY>", "<FERRY>", "<BEES>"]


def saved(document):
    document.save(packed := io.BytesIO())
    return packed.getvalue()


def in_word(text):
    document = docx.Document()
    return document, [document.add_paragraph(line) for line in text.split("\n")]


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("", "Vastaukset\n1 2 3\nA A B"),
        ("", "Key\n1 → A\n2 → A\n3 → B"),
        ("", "解答\n問1 A　問2 A　問3 B"),
        ("", "4. Write a letter.\n参考答案\n1.A  2.A  3.B (各2分)"),
        ("Answers: 1A 2A 3B\n", ""),
        ("", f"TEACHER'S COPY\n<FERRY>\n1. {WHY}\nAnswer: A\n2. {WHOM}\nAnswer: A\n<BEES>\n3. {WHERE}\nAnswer: B"),
        (
            "",
            "Answer Explanations\n"
            + "".join(f"QUESTION {n}\nChoice {x} is the best answer.\n" for n, x in enumerate("AAB", 1)),
        ),
        ("", "ĐÁP ÁN\n1-A 2-A 3-B\nQuestion 1: A\nGiải thích:\nTại sao?\nA. Đầy.\nB. Rẻ.\nC. Sao.\nD. Quên.\nChọn A."),
    ],
)
def test_keys_apart_from_the_questions(above, below, load):
    result = load("paper.txt", above + PAPER + below)
    assert (result.passages, result.keys, result.summary.warnings) == (PASSAGES, "AAB", [])


def test_an_answer_sheet_gives_no_keys(load):
    result = load("paper.txt", f"{PAPER}ANSWER SHEET\n1. A B C D\n2. A B C D\n3. A B C D")
    assert (result.keys, result.summary.warnings) == ("---", [])


def test_keys_in_a_column_for_each_section(load):
    paper = (
        f"Part 1\n<FERRY>\n1. {WHY}\n2. {WHOM}\nPart 2\n<BEES>\n1. {WHERE}\n2. Draw a bee.\nKey\n1. A\t1. C\n2. B\t2. D"
    )
    assert load("paper.txt", paper).keys == "ABC"


@pytest.mark.parametrize("written", ["Oikea vastaus: {}", "{}", "Đáp án đúng là: {}", "Answer: {}."])
def test_a_key_under_each_question_in_any_language(written, load):
    first, second, third = map(written.format, "BAD")
    result = load("paper.txt", f"<FERRY>\n1. {WHY}\n{first}\n2. {WHOM}\n{second}\n<BEES>\n3. {WHERE}\n{third}")
    assert (result.passages, result.keys, result.notices) == (PASSAGES, "BAD", "")


def test_an_explanation_with_no_label_stays_out_of_the_next_passage(load):
    why = "She talks to a man who fishes for a living and knows the sky very well, and nobody else is mentioned at all."
    result = load(
        "paper.txt", f"<FERRY>\n1. {WHY}\nAnswer: A\nIt says so.\n2. {WHOM}\nAnswer: A\n{why}\n<BEES>\n3. {WHERE}"
    )
    assert (result.passages, result.questions[1].extra) == (PASSAGES, {"explanation": why})


def test_the_one_question_without_a_key_has_a_notice(load):
    result = load("paper.txt", "".join(f"{n}. {WHOM}\n" + "Answer: A\n" * (n != 3) for n in range(1, 6)))
    assert [bool(question.notices) for question in result.questions] == [False, False, True, False, False]


@pytest.mark.parametrize(
    "top",
    [
        "PEMERINTAH PROVINSI\nSMA NEGERI 10\nKelas : XII\tNama : ………………\n",
        "PETUNJUK UMUM:\n1. Tulislah nama Anda pada lembar jawaban.\n2. Periksalah pekerjaan Anda sebelum "
        "diserahkan.\n",
        "Copyright © 2024 Hill School. All rights reserved. Do not open this booklet yet.\n",
    ],
)
def test_front_matter_is_no_passage(top, load):
    assert load("paper.txt", top + PAPER).passages == PASSAGES


@pytest.mark.parametrize("direction", ["1-2. soruları metne göre cevaplayınız.", "Teks untuk soal nomor 1 s.d. 2"])
def test_a_range_in_any_language(direction, load):
    result = load("paper.txt", f"{direction}\n<FERRY>\n1. {WHY}\n2. {WHOM}\n3. Dogs ___.\nA. bark\nB. barks")
    assert result.passages == ["<FERRY>", "<FERRY>", ""]


@pytest.mark.parametrize(
    "options",
    [
        "(1) 10\t(3) 30\n(2) 20\t(4) 40",
        "(A) 10\t(B) 20\n(C) 30\t(D) 40",
        "ก. 10 ข. 20 ค. 30 ง. 40",
        "① 10 ② 20 ③ 30 ④ 40",
    ],
)
def test_labels_of_other_kinds(options, load):
    result = load("paper.txt", "".join(f"{n} How many jars are on shelf {n}?\n{options}\n" for n in (1, 2, 3)))
    assert [row[2] for row in result.rows] == ["10|20|30|40"] * 3


def test_rows_of_options_without_numbers_take_the_gaps_in_turn(load):
    passage = "Omar __7__ his bicycle to the market every Saturday. He helps to __8__ the crates before noon."
    result = load("paper.txt", f"{passage}\nA. rides  B. flies  C. swims\nA. read  B. lift  C. wear")
    assert [(each.gap, each.text) for each in result.questions] == [
        ("7", "Omar _____ his bicycle to the market every Saturday."),
        ("8", "He helps to _____ the crates before noon."),
    ]


def test_tasks_with_lists_are_kept_as_text(load):
    tasks = (
        "Matching\n4. honey    a. insect\n5. bee    b. food\n6. Write about a trip. Include:\na) where\nb) who\nc) when"
    )
    result = load("paper.txt", PAPER + tasks)
    assert result.passages == PASSAGES
    assert [block.label for block in result.questions[-1].layout.after] == ["", "4", "5", "6"]


def test_a_poem_keeps_its_lines(load):
    poem = (
        "the night is long\nand the engine will not sleep\nso I stand\non the cold wet deck of the "
        "ferry\ncounting stars"
    )
    assert load("paper.txt", f"{poem}\n\n1. Where does she stand?\nA. On deck\nB. In a cabin").bank[0].text == poem


def test_a_typed_table_keeps_its_numbers(load):
    table = "Day\tLeaves\n1\t6.15\n2\t8.00\n3\t10.30"
    (passage,) = load("paper.txt", f"{table}\nTickets cost five pounds.\n1. When does it leave?\nA. 6.15\nB. 8.00").bank
    assert [passage.text[span.start : span.end] for span in passage.layout.spans if span.kind == "table"] == [table]


@pytest.mark.parametrize(
    "text",
    [
        "Marks, Year 7\n1. Anna 45 B\n2. Ben 38 C\n3. Cara 50 A\n4. Dev 41 B",
        "Agenda\n1. Apologies\n2. Budget\na. Library\nb. Trips\n3. What shall we do about parking?\na. "
        "Staff\nb. Parents",
    ],
)
def test_other_lists_hold_no_questions(text, load):
    with pytest.raises(InputError, match="no multiple-choice questions"):
        load("list.txt", text)


def test_text_that_cannot_be_seen_is_left_out(load, expand):
    document, paragraphs = in_word(expand(PAPER))
    white, tiny, struck = (paragraphs[at].add_run(f" unseen {at}") for at in (0, 1, 2))
    white.font.color.rgb, tiny.font.size, struck.font.strike = RGBColor(255, 255, 255), Pt(1), True
    result = load("paper.docx", saved(document))
    assert result.rows == load("paper.txt", PAPER).rows
    assert [notice.text for notice in result.summary.left_out] == ["unseen 0", "unseen 1", "unseen 2"]


def test_a_key_in_a_text_box_belongs_to_its_paragraph(load, expand):
    document, paragraphs = in_word(expand(PAPER))
    for paragraph, key in zip((each for each in paragraphs if "?" in each.text), "BAD", strict=True):
        box = f"<w:txbxContent><w:p><w:r><w:t>Answer: {key}</w:t></w:r></w:p></w:txbxContent>"
        paragraph._p.append(parse_xml(f"<w:r {nsdecls('w')}><w:pict>{box}</w:pict></w:r>"))
    assert load("paper.docx", saved(document)).keys == "BAD"


def test_an_open_answer_in_the_keys_colour_is_the_teachers(expand):
    document, paragraphs = in_word(expand(PAPER) + "4. Bees make ____.")
    paragraphs[-1].add_run(" honey").font.color.rgb = RGBColor(255, 0, 0)
    for paragraph in (each for each in paragraphs if each.text.startswith("A.")):
        paragraph.runs[0].font.color.rgb = RGBColor(255, 0, 0)
    paper = read_paper("paper.docx", saved(document))
    assert (paper.parts[-1].role, paper.text_of(paper.parts[-1])) == ("key", "honey")


def test_one_section_may_have_its_keys_in_bold(load):
    document, paragraphs = in_word("".join(f"{number}. {WHOM}\n" for number in range(1, 10)))
    for question, option in enumerate([2, 1, 4, 3]):
        paragraphs[5 * question + option].runs[0].bold = True
    assert load("paper.docx", saved(document)).keys == "BADC-----"


def test_a_letter_in_spaced_brackets_is_the_key(load):
    result = load("paper.txt", f"1. {WHY}\n2. Mina ( B ) the ferry.\nA. take\nB. took\n3. {WHERE}")
    assert (result.keys, result.rows[1][1]) == ("-B-", "Mina ( ) the ferry.")


def test_a_row_whose_first_label_is_lost(load):
    assert load("paper.txt", "1. Who came?\nHer aunt\tB. Tom\tC. Nobody").rows == [
        ("", "Who came?", "Her aunt|Tom|Nobody", None)
    ]


def test_forms_marks_and_labels_in_cells(load, expand):
    document = docx.Document()
    for rows in (
        [["Name:", "", "Class:"]],
        [[expand("<FERRY>")]],
        [["1.", WHY, "1"]],
        [["2.", "Whom did she meet?", ""], ["", "A", "A fisherman"], ["", "B", "A sailor"]],
    ):
        table = document.add_table(len(rows), len(rows[0]))
        for cell, text in zip(table._cells, (text for row in rows for text in row), strict=True):
            cell.text = text
    result = load("paper.docx", saved(document))
    assert (result.passages, result.keys, result.rows[1][2]) == (["<FERRY>"] * 2, "--", "A fisherman|A sailor")


@pytest.mark.parametrize("row", ["A. x\tB. y*\tC. z", "A. x  B. y ✓   C. z", "A. x\t* B. y\tC. z", "A. x B. y* C. z"])
def test_a_tick_in_a_row_belongs_to_the_option_that_it_touches(row, load):
    assert load("paper.txt", f"1. Which?\n{row}").rows == [("", "Which?", "x|y|z", "B")]


def test_mark_may_be_a_speaker(load):
    assert load("paper.txt", "1. Amy: Tea?\nMark: ____.\nA. Yes\nB. No").rows[0][1] == "Amy: Tea? Mark: ____."


def test_five_options_parted_by_single_spaces(load):
    assert (
        load("paper.txt", "1. Which?\na) one b) two c) three\nd) four e) five").rows[0][2] == "one|two|three|four|five"
    )


@pytest.mark.parametrize(
    "options",
    [
        "    1\trow\t2\tswim\t3\tfly\t4\twalk",
        "    1 row   2 swim   3 fly   4 walk",
        "1 row   2 swim\n3 fly   4 walk",
        "    1\trow\n    2\tswim\n    3\tfly\n    4\twalk",
    ],
)
def test_options_numbered_without_punctuation_under_two_speakers(options, load):
    stems = ["A: How will you cross?\nB: I will (   ).", "Ducks can (   ) well.", "A: Is it far?\nB: No, we can (   )."]
    result = load("paper.txt", "\n\n".join(f"({n}) {stem}\n{options}" for n, stem in enumerate(stems, 1)))
    assert [row[1:3] for row in result.rows] == [(" ".join(stem.split()), "row|swim|fly|walk") for stem in stems]


def test_a_lone_star_that_ends_an_option_is_text(load):
    others = "".join(f"{number}. {WHOM}\n" for number in range(1, 8))
    result = load("paper.txt", f"{others}8. Which is a pointer?\nA. char\nB. char*\nC. int")
    assert result.rows[-1][2:] == ("char|char*|int", None)
    assert "is kept as text" in result.notices


def test_stars_that_end_an_option_of_each_question_are_keys(load):
    paper = "".join(f"{number}. Which mark ends line {number}?\nA. ,\nB. ;*\nC. !\n" for number in range(1, 9))
    assert load("paper.txt", paper).keys == "B" * 8


def test_one_bold_label_down_a_few_questions_is_no_key(load):
    document, paragraphs = in_word("".join(f"{number}. {WHOM}\n" for number in range(1, 10)))
    for paragraph in paragraphs[4:20:5]:
        paragraph.clear().add_run("D.").bold = True
        paragraph.add_run(" Nobody")
    assert load("paper.docx", saved(document)).keys == "-" * 9


def test_the_last_key_is_no_heading_for_the_open_questions_under_it(load):
    choices = f"1. {WHY}\nKunci Jawaban = B\n2. {WHOM}\nKunci Jawaban = C\n"
    assert load("paper.txt", f"{choices}Essay\n1. Describe the ferry.\n2. Describe the deck.").keys == "BC"


def test_a_list_of_keys_leaves_out_the_worked_examples(load):
    paper = f"{WHY}\nAnswer (b)\n\n{WHOM}\n\n{WHERE}\n\nAnswers\n1. C  2. A"
    assert load("paper.txt", paper).keys == "BCA"


@pytest.mark.parametrize(
    ("above", "inside"),
    [
        ("Before you start:\n(i) Sit down.\n(ii) Take a pen.\n(iii) Write your name.\n\n", ""),
        ("", "She packed three things: (1) bread, (2) a coat and (3) a lamp.\n"),
    ],
)
def test_a_list_above_a_question_does_not_number_it(above, inside, load, expand):
    text = expand(f"{inside}<FERRY>\n<BEES>\n<FERRY>")
    paper = f"{above}Read the passage and answer the questions.\n{text}\n\n{WHY}\nAnswer: A\n\n{WHOM}\nAnswer: B"
    questions = load("paper.txt", paper).questions
    assert [(each.label, each.text) for each in questions] == [(None, each.split("\n")[0]) for each in (WHY, WHOM)]


def test_a_poem_in_lower_case_keeps_its_lines(tmp_path):
    poem = "the kettle hums its morning note\nand steam climbs up the pane\nmy father buttons up his coat\nand goes"
    paper = f"Read the poem and answer the questions that follow it.\n\n{poem}\n\n1. Who goes?\nA. Father\nB. Mother\n"
    (tmp_path / "poem.txt").write_text(paper)
    assert read(tmp_path / "poem.txt")[0].text == poem


def test_a_writer_s_name_in_lower_case_does_not_make_every_line_a_wrapped_one(load):
    questions = "1. What did the pupils buy with the money?\nA. Some jars for the honey\nB. Some seeds for the garden\n"
    result = load(
        "paper.txt",
        f"Bees on the school roof\nby R. Hill\n<BEES>\nThe fair was a great success\nAnd so it ended.\n\n{questions}",
    )
    assert result.bank[0].text.endswith("garden.\nThe fair was a great success\nAnd so it ended.")
