"""Which questions a text serves where the paper does not say so in English."""

import pytest
from reading_questions import GRAMMAR, ON_THE_BEES, ON_THE_FERRY, asked

ON_NOTHING = (
    "My brother ____ football every Sunday.\nA. play\nB. plays\nC. playing\nD. to play",
    "Which planet is closest to the Sun?\nA. Venus\nB. Mars\nC. Mercury\nD. Jupiter",
)
LIBRARY = "Our town has many green projects, and the newest of them began in a place where nobody had thought to look."
GAPS = (
    "Every Saturday Omar (3) ____ his bicycle to the market, where his uncle (4) ____ melons. He helps to (5) ____ "
    "the heavy crates before the first customers (6) ____ for their shopping."
)


def test_questions_that_stand_alone_after_a_passage_do_not_get_it(load):
    result = load("paper.txt", "<FERRY>\n" + asked(1, *ON_THE_FERRY, *ON_NOTHING))
    assert result.passages == ["<FERRY>", "<FERRY>", "", ""]
    assert [bool(question.notices) for question in result.questions] == [False, False, True, True]


def test_a_stated_range_outweighs_the_words(load):
    result = load("paper.txt", "Read the text for questions 1-4.\n<FERRY>\n" + asked(1, *ON_THE_FERRY, *ON_NOTHING))
    assert result.passages == ["<FERRY>"] * 4


def test_a_range_that_ends_in_a_colon(load):
    text = "USE THE FOLLOWING TO ANSWER 1 & 2:\n<FERRY>\n" + asked(1, *ON_THE_FERRY, "Why?\nA. x\nB. y\nC. z\nD. w")
    assert load("paper.txt", text).passages == ["<FERRY>", "<FERRY>", ""]


@pytest.mark.parametrize("frame", ["{0}<FERRY>\n\n{1}<BEES>", "{0}{1}Text 1\n<FERRY>\n\nText 2\n<BEES>"])
def test_passages_below_their_questions(frame, load):
    result = load("paper.txt", frame.format(asked(1, *ON_THE_FERRY), asked(3, *ON_THE_BEES)))
    assert result.passages == ["<FERRY>", "<FERRY>", "<BEES>", "<BEES>"]
    assert all("stands below it" in question.notices[0] for question in result.questions)


def test_a_range_gives_a_passage_to_the_questions_above_it(load):
    text = f"{asked(1, ON_NOTHING[0], *ON_THE_FERRY)}Text for questions 2-3\n<FERRY>\n\n{asked(4, ON_NOTHING[1])}"
    result = load("paper.txt", text)
    assert (result.passages, result.notices) == (["", "<FERRY>", "<FERRY>", ""], "")


def test_a_recording_s_script_below_the_questions_is_no_passage(load):
    assert load("paper.txt", asked(1, *ON_THE_FERRY) + "Listening script\n<FERRY>").passages == ["", ""]


@pytest.mark.parametrize(
    ("name", "stem"),
    [
        ("Texto", "Os textos 1 e 2 falam de quê?"),
        ("Texte", "Quel est le sujet des deux textes ?"),
        ("Teks", "Apa persamaan kedua teks?"),
        ("Текст", "Что общего в текстах 1 и 2?"),
    ],
)
def test_paired_texts_in_other_languages(name, stem, load):
    both = f"{stem}\nA. x\nB. y\nC. z\nD. w"
    result = load(
        "paper.txt", f"{name} 1\n<FERRY>\n{asked(1, *ON_THE_FERRY)}{name} 2\n<BEES>\n{asked(3, *ON_THE_BEES, both)}"
    )
    assert result.passages == ["<FERRY>", "<FERRY>", "<BEES>", "<BEES>", f"{name} 1 <FERRY> {name} 2 <BEES>"]


@pytest.mark.parametrize(
    "bank", ["A. lift  B. rides  C. arrive  D. sells  E. grows", "A. lift\nB. rides\nC. arrive\nD. sells"]
)
@pytest.mark.parametrize("frame", ["Fill in the gaps.\n{0}\n\n{1}", "Fill in the gaps.\n{1}\n\n{0}", "{1}\n{0}"])
def test_gaps_with_one_list_of_words_are_kept_as_text(bank, frame, load):
    text = f"<FERRY>\n{asked(1, *ON_THE_FERRY)}{frame.format(bank, GAPS)}\n\n<BEES>\n{asked(7, *ON_THE_BEES)}"
    result = load("paper.txt", text + "Key\n1. A 2. A 3. B 4. D 5. A 6. C 7. A 8. B")
    assert (result.passages, result.keys) == (["<FERRY>", "<FERRY>", "<BEES>", "<BEES>"], "AAAB")
    assert "has gaps with no options of their own" in result.notices
    assert not result.summary.warnings


def test_a_gap_text_below_its_rows_of_options(load):
    rows = "".join(f"{number}. A. rides  B. sells  C. lift\n" for number in range(3, 7))
    result = load("paper.txt", rows + GAPS)
    assert ([question.gap for question in result.questions], result.notices) == (["3", "4", "5", "6"], "")


def test_a_welcome_is_no_passage(load):
    welcome = (
        "Welcome to the first quiz of this semester. Put away your notes and your phone. Cheating will be reported to "
        "the dean. Good luck to all of you, and remember to write clearly and to hand in the sheet at the end.\n"
    )
    result = load("paper.txt", welcome + asked(1, *ON_NOTHING, *ON_THE_BEES))
    assert result.passages == [""] * 4
    assert "no question belongs to the text" in result.notices


def test_a_sign_of_a_few_words_is_a_passage(load):
    sign = "NO PARKING\nVehicles will be towed away\n"
    question = "What does the sign mean?\nA. Stop\nB. Do not leave your car here\nC. Go\nD. Drive slowly"
    result = load("paper.txt", f"<FERRY>\n{asked(1, *ON_THE_FERRY)}{sign}{asked(3, question)}")
    assert result.passages == ["<FERRY>", "<FERRY>", "NO PARKING Vehicles will be towed away"]


@pytest.mark.parametrize("direction", ["Read the text.", "Bacalah teks berikut!"])
def test_a_passage_inside_a_question_reaches_the_next_that_is_on_it(direction, load):
    own = f"{direction}\n<FERRY>\n{ON_THE_FERRY[0]}"
    result = load("paper.txt", "<BEES>\n" + asked(1, ON_THE_BEES[0], own, ON_THE_FERRY[1], ON_NOTHING[1]))
    assert [passage[-7:] for passage in result.passages] == ["<BEES>", "<FERRY>", "<FERRY>", ""]


@pytest.mark.parametrize(
    "direction",
    [
        "RESPONDA LAS PREGUNTAS 1 Y 2 SEGÚN LA INFORMACIÓN",
        "次の文章を読んで、問1～問2に答えなさい。",
        "Questions 1 à 2 : lisez le texte.",
    ],
)
def test_ranges_in_other_languages(direction, load):
    text = f"{direction}\n<FERRY>\n" + asked(1, *ON_THE_FERRY, "Why?\nA. x\nB. y\nC. z\nD. w")
    assert load("paper.txt", text).passages == ["<FERRY>", "<FERRY>", ""]


def test_a_question_past_the_range_that_has_the_passage_s_words_keeps_it(load):
    added = "Why did Mina spend the crossing on deck?\nA. The engine was loud.\nB. The boat was full.\nC. x\nD. y"
    result = load("paper.txt", "Read the text for questions 1-2.\n<FERRY>\n" + asked(1, *ON_THE_FERRY, added))
    assert result.passages == ["<FERRY>"] * 3
    assert "still given to question 3" in result.notices


OPEN = "1. Why did the writer choose this topic?\n2. Explain the last sentence in your own words.\n"


def test_a_passage_under_open_questions_on_another(load):
    second = f"{LIBRARY}\n<BEES>\nQuestions:\n"
    result = load("paper.txt", f"<FERRY>\n{OPEN}{second}{asked(3, *ON_THE_BEES)}")
    assert result.passages == [f"{LIBRARY} <BEES>"] * 2


def test_a_passage_that_had_only_open_questions_does_not_reach_a_grammar_section(load):
    result = load("paper.txt", f"Read the text.\n<FERRY>\n{OPEN}Kielioppi\n{asked(3, *ON_NOTHING, ON_THE_BEES[0])}")
    assert result.passages == [""] * 3


def test_a_dialogue_of_two_lines_is_a_passage(load):
    question = "What does she mean?\nA. He may smoke.\nB. He must leave.\nC. She is ill.\nD. It is late."
    result = load(
        "paper.txt",
        f"<FERRY>\n{asked(1, *ON_THE_FERRY)}M: Would you mind if I lit up?\nW: Not at all.\n{asked(3, question)}",
    )
    assert (result.passages[2], result.notices) == ("M: Would you mind if I lit up? W: Not at all.", "")


ON_THE_DECK = "Why did Mina spend the crossing on deck?\nA. The engine was loud.\nB. The boat was full.\nC. x\nD. y"


def test_grammar_questions_among_a_passage_s_own_do_not_get_it(load):
    result = load("paper.txt", "<FERRY>\n" + asked(1, ON_THE_FERRY[0], *GRAMMAR, ON_THE_DECK, ON_THE_FERRY[1]))
    assert result.passages == ["<FERRY>", "", "", "", "<FERRY>", "<FERRY>"]


@pytest.mark.parametrize("heading", ["GRAMMATICA", "Part 2", "Choose the correct form."])
def test_a_heading_in_any_language_ends_a_passage_with_no_notice(heading, load):
    result = load("paper.txt", f"<FERRY>\n{asked(1, *ON_THE_FERRY)}{heading}\n{asked(3, *GRAMMAR)}")
    assert (result.passages, result.notices) == (["<FERRY>"] * 2 + [""] * 3, "")


def test_a_range_does_not_hold_for_numbers_that_start_again(load):
    text = f"Read the text for questions 1-2.\n<FERRY>\n{asked(1, *ON_THE_FERRY)}Part 2\n{asked(1, *GRAMMAR[:2])}"
    assert load("paper.txt", text).passages == ["<FERRY>", "<FERRY>", "", ""]


def test_questions_in_the_pupils_own_language_keep_a_foreign_passage(load):
    in_portuguese = (
        "Qual foi o motivo da viagem noturna da menina?\nA. Falta de lugar\nB. Preço baixo\nC. Sono\nD. Medo",
        "Quem ela encontrou durante a travessia?\nA. Um pescador\nB. Uma tia\nC. Um marinheiro\nD. Um amigo",
    )
    result = load("paper.txt", "<FERRY>\n" + asked(1, *ON_THE_FERRY, *in_portuguese))
    assert (result.passages, result.notices) == (["<FERRY>"] * 4, "")


def test_a_range_is_not_for_a_later_section_that_reaches_the_same_numbers(load):
    text = f"{asked(1, *ON_NOTHING)}Read the text for questions 3-4.\n<FERRY>\n{asked(3, *ON_THE_FERRY)}"
    result = load("paper.txt", f"{text}GRAMMATICA\n{asked(1, *GRAMMAR, ON_NOTHING[0].replace('brother', 'aunt'))}")
    assert result.passages == ["", "", "<FERRY>", "<FERRY>", "", "", "", ""]


def test_a_grid_for_answers_gives_no_question_a_passage(load):
    grid = "| No. | 5 | 6 | 7 | 8 |\n|---|---|---|---|---|\n| Answer | | | | |\n"
    result = load("paper.md", f"<FERRY>\n\n## Make a choice\n\n{grid}\n{asked(1, *ON_THE_FERRY, *GRAMMAR)}")
    assert result.passages[2:] == ["", "", ""]


ON_A_CARTOON = (
    "What does the text above make fun of?\nA. Robots doing homework\nB. Expensive mobile phones\n"
    "C. Lazy office managers\nD. Crowded football stadiums"
)


def test_a_question_under_a_picture_may_speak_of_the_text_in_it(load):
    text = f"<FERRY>\n\n{asked(1, *ON_THE_FERRY)}\n![](cartoon.png)\n\n{asked(3, ON_A_CARTOON)}"
    result = load("paper.md", text)
    assert result.passages == ["<FERRY>", "<FERRY>", ""]
    assert any("is not given the passage" in notice for notice in result.questions[2].notices)


def test_a_picture_takes_no_passage_from_a_question_that_has_its_words(load):
    text = f"<FERRY>\n\n{asked(1, ON_THE_FERRY[0])}\n![](map.png)\n\n{asked(2, ON_THE_FERRY[1])}"
    assert load("paper.md", text).passages == ["<FERRY>"] * 2


def test_a_ruled_line_is_no_heading_that_ends_a_passage(load):
    result = load(
        "paper.txt",
        f"<FERRY>\n{asked(1, *ON_THE_FERRY)}\n_____\n\n{asked(3, ON_A_CARTOON.replace('the text above', 'she'))}",
    )
    assert result.passages == ["<FERRY>"] * 3


def test_a_question_with_only_some_quoted_lines_of_a_passage_has_a_notice(load):
    lines = "The harbour master locked the wooden gate before midnight.\nSeven lanterns burned along the narrow pier."
    rest = (
        "Farmers brought cabbages, onions, cheese and honey from distant villages whenever the weather allowed. "
        "Children chased gulls between barrels while their parents argued about prices, taxes and broken engines. "
        "During winter the market shrank, because storms flooded the coastal road and frightened most travellers. "
        "Spring returned with painters, musicians and tourists, who filled every hotel until the autumn rains began."
    )
    first = "What did the farmers bring?\nA. Cabbages and onions\nB. Barrels\nC. Engines\nD. Gulls"
    second = "What do the wooden gate and the lanterns suggest?\nA. Safety\nB. Wealth\nC. Anger\nD. Haste"
    text = f"{' '.join(reversed(lines.splitlines()))} {rest}\n\n{asked(1, first)}\n{lines}\n\n{asked(2, second)}"
    result = load("paper.txt", text)
    assert "seem to be quoted from the passage" in " ".join(result.questions[1].notices)
