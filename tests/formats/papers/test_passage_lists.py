"""A passage's own numbers and lists are no questions, and the questions of other types around it do not swallow it."""

import pytest
from reading_questions import ON_THE_BEES, ON_THE_FERRY, asked

BEES = [
    "Last spring the school put two beehives on its roof. Some parents worried about stings.",
    "Nobody was stung all year. The pupils collected twelve jars of honey.",
    "They sold the honey at the autumn fair. With the money they bought seeds for the garden.",
]
FIRST = f"<FERRY>\n\n{asked(1, *ON_THE_FERRY)}\n\n"
OPEN = ["3. Write about a journey.", "3. Describe a journey.\n____________\n____________"]


def numbered(form):
    return "\n".join(form.format(number, "ABC"[number - 1]) + text for number, text in enumerate(BEES, 1))


@pytest.mark.parametrize("task", OPEN)
@pytest.mark.parametrize("form", ["{}. ", "({}) ", "[{}] ", "{}\t", "{1}. "])
def test_numbered_paragraphs_under_an_open_question_are_the_next_passage(form, task, load):
    paper = f"{FIRST}{task}\n\nRead the text and answer questions 4-5.\n{numbered(form)}\n\n{asked(4, *ON_THE_BEES)}"
    result = load("paper.txt", paper)
    assert result.passages == ["<FERRY>"] * 2 + [" ".join(numbered(form).split())] * 2
    assert [each.label for each in result.summary.skipped] == ["3"]


def test_a_paragraph_with_the_number_of_a_missing_question_stays_in_its_passage(load):
    result = load("paper.txt", f"{numbered('{}. ')}\n\n{asked(4, *ON_THE_BEES)}")
    assert (result.passages, result.notices) == ([" ".join(numbered("{}. ").split())] * 2, "")


def test_statements_to_judge_are_no_paragraphs(load):
    statements = "True or false?\n1. The pupils sold the honey.\n2. The beehives are in the garden."
    result = load("paper.txt", f"<BEES>\n\n{statements}\n\n{asked(3, *ON_THE_BEES)}")
    assert result.passages == ["<BEES>"] * 2
    assert [each.label for each in result.summary.skipped] == ["1", "2"]


def test_a_text_that_is_announced_and_missing_is_not_replaced_by_the_one_before(load):
    result = load("paper.txt", f"{FIRST}Read the poem and answer questions 3-4.\n\n{asked(3, *ON_THE_BEES)}")
    assert result.passages == ["<FERRY>", "<FERRY>", "", ""]
    assert all("no text was found under" in each.notices[0] for each in result.questions[2:])


def test_a_text_that_is_announced_again_is_kept(load):
    result = load("paper.txt", f"{FIRST}Read the text and answer questions 3-4.\n\n{asked(3, *ON_THE_FERRY)}")
    assert result.passages == ["<FERRY>"] * 4


def test_a_heading_under_a_list_of_keys_is_for_students(load):
    result = load(
        "paper.txt", f"{FIRST}Answer key\n1. A\n2. A\n\nPart 2\nValitse oikea.\n<BEES>\n\n{asked(3, *ON_THE_BEES)}"
    )
    assert "Part 2" in [block.text for block in result.bank[1].layout.before]


@pytest.mark.parametrize("row", ["{}. ______", "{}.\tA\tB\tC\tD"])
def test_an_empty_answer_sheet_is_kept_and_not_reported(row, load):
    sheet = "\n".join(map(row.format, (1, 2)))
    result = load("paper.txt", f"{FIRST}Answer sheet\n{sheet}")
    assert (result.keys, result.notices) == ("--", "")
    assert result.questions[-1].layout.after[-1].text == sheet
