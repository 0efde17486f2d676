"""A paper's other sections, whose lists, tables and answers could pass for questions, keys or passages."""

import io

import docx
import pytest
from five_questions import KEYLESS, ROWS, add_table, for_students, in_word, typed


def test_a_table_in_a_later_section_gives_no_keys(load, expand):
    document = docx.Document()
    in_word(expand, document=document)
    document.add_paragraph("Part 2: Free response")
    document.add_paragraph("1. Find the class of each of the following addresses:")
    add_table(
        document, [["", "Address", "Class"], ["1", "1.1.1.1", "A"], ["2", "128.1.6.5", "B"], ["3", "200.1.2.3", "C"]]
    )
    document.save(packed := io.BytesIO())
    assert load("paper.docx", packed.getvalue()).rows == KEYLESS


def test_a_whole_list_below_such_a_section_does(load):
    later = "Part 2: Writing\n1. Write a letter to the fisherman about the crossing.\n\n1. B\n2. A\n3. D\n4. C\n5. B\n"
    assert load("paper.txt", typed() + later).rows == ROWS


def test_tasks_with_their_marks_and_answers_are_no_passage(load):
    tasks = (
        "Part 1: Definitions\n"
        "1. (5 points) The school put the beehives on the roof. Pupils buy seeds with the money from the honey.\n"
        "2. (5 points) Mina met a fisherman on the deck of the night ferry. The engine was too loud for sleep.\n"
    )
    assert load("paper.txt", tasks + "Part 2: Choices\n" + typed(passage="")).passages == [""] * 5


OTHER_TASKS = [
    "Theory\n1. (a) What is pollination?\n(b) List three of its agents.\n(c) Draw a flower.",
    "Essay\n1. Write short notes on the following:\na. Pollination\nb. Swarming\nc. Beeswax\nd. Drones",
    "Grammar\n1. Change into the passive voice.\nA. Mina took the ferry.\nB. They sold honey.\nC. We bought seeds.",
    "Long answer\n1. Answer the following questions:\nA. Who showed the stars?\nB. Who worried?\nC. When was it?",
    "Fill in the blanks.\nA. hive   B. boat   C. pole\n1. Bees live in a ___.\n2. A ferry is a ___.\n3. The ___ star.",
    "Matching\n___ 1. hive\n___ 2. deck\n___ 3. jar\nA. a floor\nB. a home for bees\nC. a glass pot",
    "Order\n1. Put the events in order.\nA. They sold the honey.\nB. The hives came.\nC. Seeds were bought.",
    "Writing\n1. Choose one of the following and write an essay.\n(a) A journey\n(b) Our bees\n(c) The rain",
    "Speaking\n1. Why do people travel?\n• new places\n• people\n• work\n2. Why keep pets?\n• company\n• fun\n• safety",
    "Dialogue\n1.\nA: Where are you going?\nB: ________\n2.\nA: Do you like honey?\nB: ________",
    "Lists\n1. Name the four parts of a ship.\na) deck\nb) hull\nc) mast\nd) keel",
]


@pytest.mark.parametrize("task", OTHER_TASKS)
@pytest.mark.parametrize("is_first", [False, True])
def test_a_task_with_a_list_is_no_question(load, task, is_first):
    sections = [f"Section B: {task}\n", "Section A: Choose the correct answer\n" + typed()]
    result = load("paper.txt", "".join(sections if is_first else sections[::-1]))
    assert result.rows == KEYLESS
    assert result.notices


@pytest.mark.parametrize(
    "question",
    [
        "Change into the passive voice: Mina took it.\nA. It was taken.\nB. It is taken.\nC. It took.",
        "Name two parts of a ship.\nA. deck and hull\nB. mast and wing\nC. keel and tail",
        "Put the events in order.\nA. 1, 2, 3\nB. 2, 1, 3\nC. 3, 1, 2",
    ],
)
def test_a_like_stem_may_have_options(load, question):
    assert len(load("paper.txt", f"{typed()}6. {question}\n").rows) == 6


@pytest.mark.parametrize(
    "task",
    [
        "Bees live in hives.\n(a) State one job of a bee.\nAns: SECRET\n(b) Explain how honey is made.\nAns: SECRET",
        "Give three uses of honey, and explain how.\nExpected points:\na) SECRET\nb) medicine\nc) soap",
    ],
)
def test_the_answers_to_a_tasks_parts_are_the_teachers(expand, task):
    shown = for_students("paper.txt", expand(f"Section A: Tasks\n1. {task}\nSection B: Choices\n{typed()}"))
    assert "SECRET" not in shown
    assert "honey" in shown.partition("Section B")[0]


def test_an_answer_in_text_that_is_set_aside_is_the_teachers(expand):
    task = (
        "Part 3: Writing\nMy poster\nLast week I made a poster of the changes in my town and showed it to my class.\n"
    )
    task += "Model answer: SECRET It took me a week to make.\nSECRET All my friends liked it very much.\n"
    shown = for_students("paper.txt", expand(typed() + task))
    assert "SECRET" not in shown
    assert "made a poster" in shown


def test_a_chapter_is_no_questions_number(load):
    chapter = "Chapter {n}: At sea\n1. {stem}\nA) {a}\nB) {b}\nC) {c}\nD) {d}\n"
    chapter += "2. The engine is loud and the night is long. What would you do, and why?\n[Your answer]\n"
    assert load("paper.txt", typed(chapter, passage="")).rows == [("", *row[1:]) for row in KEYLESS]


def test_lists_among_numbered_answers_are_their_working(load):
    working = "Sol. See each in turn.\n1. What of the first?\n(a) It may be.\n(b) It is not.\n(c) It cannot be.\n"
    answers = "".join(f"S{n}. Ans.({row[3].lower()})\n{working * (n == 3)}" for n, row in enumerate(ROWS, 1))
    assert load("paper.txt", f"{typed()}Solutions\n{answers}").rows == ROWS


def test_people_who_are_named_by_letters_are_no_direction(load):
    puzzle = "Four friends A, B, C and D took the night ferry to the island on four different days of the same week, "
    puzzle += "and each of them had a different reason for going."
    assert load("paper.txt", f"{puzzle}\n{typed()}").passages[0] == f"{puzzle} <FERRY>"


def test_a_direction_with_options_is_no_question(load):
    shared = "Directions (6-7): Mark each answer so:\n(a) if I is true\n(b) if II is true\n(c) if neither is\n"
    result = load(
        "paper.txt", f"{typed()}{shared}6. I. Bees sting. II. Bees swim.\n7. I. Ships fly. II. Ships float.\n"
    )
    assert result.rows == KEYLESS
    assert "Bees sting" in result.notices


def test_a_sample_question_with_the_first_number(load):
    sample = "[Sample Question]\n1. What should you write with?\nA. Ink\nB. Chalk\nC. A crayon\nD. A pencil\n"
    assert load("paper.txt", sample + typed()).rows == KEYLESS


def test_a_letterhead_with_the_questions_words(load):
    head = "Island school\nNight ferry and beehives office\nEXAM ON THE NIGHT FERRY AND THE SCHOOL BEEHIVES\n"
    assert load("paper.txt", head + typed(passage="")).passages == [""] * 5


@pytest.mark.parametrize(
    "above", ["", "<BEES>\n9. What did they buy?\nA. Jars\nB. Seeds\nC. Hives\nRead the interview.\n"]
)
@pytest.mark.parametrize("stem", ["Why did she take the night ferry?", "What is the best title?"])
def test_an_interview_keeps_its_answers(load, above, stem):
    turns = "Q: Why the night ferry, Mina?\nA: The morning boat was full.\nQ: Did you sleep?\nA: No, it was too loud.\n"
    turns += "Q: Did you meet anyone?\nA: Yes, an old fisherman who showed me the stars.\n"
    asked = f"10. {stem}\nA. Luck\nB. Noise\nC. Travel\n11. How does she feel?\nA. Sad\nB. Calm\nC. Angry\n"
    assert load("paper.txt", above + turns + asked).passages[-1] == " ".join(turns.split())


def test_a_numbered_heading_with_marks_is_no_task(load):
    result = load("paper.txt", "1. Comprehension (10 marks)\n" + typed())
    assert ([row[1:] for row in result.rows], result.notices) == ([row[1:] for row in KEYLESS], "")
