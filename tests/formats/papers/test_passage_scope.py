"""Which texts a question gets."""

import pytest


def asked(*numbers, stem="Why?"):
    return "".join(f"{number}. {stem}\nA. x\nB. y\n\n" for number in numbers)


def texts(result):
    return ["".join(name[1] for name in ("<FERRY>", "<BEES>") if name in text) or text for text in result.passages]


@pytest.mark.parametrize(
    "frame",
    [
        "Read the story and answer questions 6 through 8.\n\n<FERRY>\n\n{}",
        "## Use the passage to answer questions 6 to 8\n\n<FERRY>\n\n{}",
        "Questions 6–8 are based on the following passage.\n<FERRY>\n\n{}",
        "Questions 6-8\n\n<FERRY>\n\n{}",
        "Passage 1 (Questions 6-8)\n\n<FERRY>\n\n{}",
        "## Passage 1 (Q6–Q8)\n\n<FERRY>\n\n{}",
        "For questions 6, 7, and 8, read the notice.\n\n<FERRY>\n\n{}",
        "Directions: Read the selection. Then answer items 6 thru 8.\n\n<FERRY>\n\n{}",
        "Read the text and answer the next three questions.\n\n<FERRY>\n\n{}",
        "<FERRY>\n\nUse the text above to answer questions 6-8.\n\n{}",
        "Read the text and answer questions 6-8. <FERRY>\n\n{}",
        "[6~8] Read the following and answer the questions.\n\n<FERRY>\n\n{}",
        "Directions (Q. Nos. 6-8): Read the passage carefully.\n\n<FERRY>\n\n{}",
        "Directions (6-8): Read the passage below.\n\n<FERRY>\n\n{}",
        "Passage for Q.6 - Q.8\n\n<FERRY>\n\n{}",
        "Read this story. Then do #6-8.\n\n<FERRY>\n\n{}",
        "The following text is for questions number 6 to 8.\n\n<FERRY>\n\n{}",
        "Answer questions six through eight using the passage.\n\n<FERRY>\n\n{}",
        "Base your answers to questions 6 through 8 on the passage below.\n\n<FERRY>\n\n{}",
        "Read the passage and answer the questions that follow (6–8).\n\n<FERRY>\n\n{}",
        "阅读下面短文，回答第6至8题。\n\n<FERRY>\n\n{}",
    ],
)
def test_questions_past_a_stated_range_have_no_passage(frame, load):
    result = load("paper.txt", frame.format(asked(6, 7, 8, 9, 10)) + "Passage 2\n<BEES>\n\n" + asked(11))
    assert texts(result) == ["F", "F", "F", "", "", "B"]
    assert [(notice.label, notice.reason[-15:]) for notice in result.summary.warnings] == [("9", "questions 9, 10")]


def test_a_question_before_the_range_has_no_passage(load):
    assert texts(load("p.txt", "Read this for questions 2 and 3.\n\n<FERRY>\n\n" + asked(1, 2, 3))) == ["", "F", "F"]


@pytest.mark.parametrize(
    ("above", "below", "between"),
    [
        ("Read the text and answer questions 21-23.", "", ""),
        ("", "Questions 1-2", "Questions 3-4"),
        ("", "For questions 1-2, choose the best answer.", ""),
        ("", "Questions 1-2 refer to paragraph 1 of the passage.", ""),
        ("Read the text and answer questions 1-2.", "", "Use the same passage to answer questions 3-4."),
        ("Read the text and answer questions 1-2.", "", "Answer the next questions about the story."),
        ("Questions 1-4 are based on this text.", "Questions 1-2", "Questions 3-4: Choose the correct letter."),
    ],
)
def test_ranges_that_leave_no_question_out(above, below, between, load):
    result = load("paper.txt", f"{above}\n\n<FERRY>\n\n{below}\n\n{asked(1, 2)}{between}\n\n{asked(3, 4)}")
    assert (result.passages, result.notices) == (["<FERRY>"] * 4, "")


def test_a_question_that_was_added_past_the_range_and_speaks_of_the_passage_keeps_it(load):
    added = asked(3, stem="What is the passage about?")
    result = load("paper.txt", f"Read the text and answer questions 1-2.\n\n<FERRY>\n\n{asked(1, 2)}{added}")
    assert texts(result) == ["F"] * 3
    assert "still given to question 3" in result.notices


@pytest.mark.parametrize(
    ("direction", "stem", "expected"),
    [
        ("Use both passages to answer questions 3 and 4.", "Why?", "FB"),
        ("Questions 3-4 refer to Text 1 and Text 2.", "Why?", "FB"),
        ("Questions 3-4 are about Passages 1 and 2.", "Why?", "FB"),
        ("Part C: Both texts", "Why?", "FB"),
        ("## Comparing the two texts", "Why?", "FB"),
        ('Use "The Ferry" and "School Bees" to answer the following questions.', "Why?", "FB"),
        ("Questions 3-4 refer to Text 1.", "Why?", "F"),
        ("", "What do both texts describe?", "FB"),
        ("", "How do Text 1 and Text 2 differ?", "FB"),
        ("", "How does this text differ from Text 1?", "FB"),
        ("", "In Text 1, who sails?", "F"),
        ("", "Why does the text one pupil wrote give the passage two titles?", "B"),
        ("", "In the text 1 boat sinks. Which?", "B"),
        ("These questions are not about a passage.", "Why?", ""),
        ("", "In Text 2, who is stung?", "B"),
        ("", "Which text I read is about both parents?", "B"),
    ],
)
def test_questions_on_other_texts(direction, stem, expected, load):
    top = f"Text 1: The Ferry\n<FERRY>\n\n{asked(1)}Text 2: School Bees\n<BEES>\n\n{asked(2)}"
    result = load("paper.txt", f"{top}{direction}\n\n{asked(3, 4, stem=stem)}")
    assert (texts(result), result.notices) == (["F", "B", expected, expected], "")


def test_joined_texts_keep_their_names(load):
    result = load("paper.txt", f"Text A\n<FERRY>\n\n{asked(1)}Text B\n<BEES>\n\n{asked(2, stem='In both texts, who?')}")
    assert result.passages[1] == "Text A <FERRY> Text B <BEES>"


@pytest.mark.parametrize(
    ("paper", "expected"),
    [
        ("Passage A\n<FERRY>\n\nPassage B\n<BEES>\n\n{}{}", ["FB", "FB"]),
        ("Passage A: <FERRY>\n\nPassage B: <BEES>\n\n{}{}", ["FB", "FB"]),
        ("Read the two texts and answer questions 1-2.\n\nText 1\n<FERRY>\n\nText 2\n<BEES>\n\n{}{}", ["FB", "FB"]),
        ("Text 1 (Question 1)\n<FERRY>\n\nText 2 (Question 2)\n<BEES>\n\n{}{}", ["F", "B"]),
        ("Text 1\n<FERRY>\n\nText 2\n<BEES>\n\nQuestions on Text 1\n\n{}Questions on Text 2\n\n{}", ["F", "B"]),
        ("Text 1\n<FERRY>\n\nText 2\n<BEES>\n\nText 1 Questions\n\n{}Questions on both texts\n\n{}", ["F", "FB"]),
    ],
)
def test_texts_in_a_row(paper, expected, load):
    result = load("paper.txt", paper.format(asked(1), asked(2)))
    assert (texts(result), result.notices) == (expected, "")


def test_a_pair_of_texts_does_not_draw_in_the_passage_before(load):
    pair = f"Read the two texts below.\n\n<BEES>\n\n<BEES>\n\n{asked(2, stem='What do both texts say?')}"
    assert texts(load("paper.txt", f"<FERRY>\n\n{asked(1)}{pair}")) == ["F", "B"]


def test_a_guess_at_which_two_texts_is_reported(load):
    paper = "".join(f"{text}\n\n{asked(n)}" for n, text in enumerate(["<BEES> Yes.", "<FERRY>", "<BEES>"], 1))
    result = load("paper.txt", paper + asked(4, stem="What do both texts say?"))
    assert result.passages[3] == "<FERRY> <BEES>"
    assert [notice.label for notice in result.summary.warnings] == ["4"]


def test_a_range_in_a_sheet(load):
    sheet = "No,Question,A,B\n,Read the passage and answer questions 1-2.\n,<FERRY>\n1,Why?,x,y\n2,Who?,x,y\n3,How?,x,y"
    assert texts(load("bank.csv", sheet)) == ["F", "F", ""]


def test_a_pair_whose_names_run_into_the_text(load):
    pair = f"Passage A <BEES> Passage B <BEES>\n\n{asked(2, stem='What do both passages say?')}"
    result = load("paper.txt", f"<FERRY>\n\n{asked(1)}{pair}")
    assert (texts(result), result.notices) == (["F", "B"], "")


def test_a_text_that_goes_with_the_one_above(load):
    second = "Question 2 refers to the following notice and the email above.\n\n<BEES>\n\n"
    assert texts(load("paper.txt", f"<FERRY>\n\n{asked(1)}{second}{asked(2)}")) == ["F", "FB"]


@pytest.mark.parametrize("line", ["No. 1-2 Mill Lane, above the bank.", "Read lines (1-2) aloud, she said."])
def test_numbers_in_a_text_are_no_range(line, load):
    result = load("paper.txt", f"<FERRY>\n\n{line}\n\n{asked(1, 2, 3)}")
    assert result.passages == [f"<FERRY> {line}"] * 3


@pytest.mark.parametrize(
    "stem",
    [
        "How does Source B differ from Source A?",
        "Unlike the first passage, the second is",
        "How is this text like the previous one?",
    ],
)
def test_a_stem_that_compares_two_texts(stem, load):
    paper = f"Source A\n\n<FERRY>\n\n{asked(1)}Source B\n\n<BEES>\n\nSource: The Mill News\n\n{asked(2, stem=stem)}"
    assert texts(load("paper.txt", paper)) == ["F", "FB"]


def test_two_texts_under_plain_titles(load):
    paper = "Read the two selections and answer the questions.\n\nThe Ferry\n\n<FERRY>\n\nRoof Bees\n\n<BEES>\n\n"
    paper += f'Use "The Ferry" to answer question 1.\n\n{asked(1)}Use "Roof Bees" to answer question 2.\n\n{asked(2)}'
    assert texts(load("paper.txt", f"{paper}Use both selections to answer question 3.\n\n{asked(3)}")) == [
        "F",
        "B",
        "FB",
    ]


def test_one_instruction_shares_out_two_texts(load):
    paper = "Passage A is for questions 1-2. Passage B is for questions 3-4.\n\nPassage A\n<FERRY>\n\nPassage B\n<BEES>"
    assert texts(load("paper.txt", f"{paper}\n\n{asked(1, 2, 3, 4)}")) == ["F", "F", "B", "B"]


@pytest.mark.parametrize(
    ("above", "between"),
    [
        ("Questions 1-2 are about the text. Questions 3-4 are not about the text.", ""),
        ("Read the text and answer questions 1-2.", "Mark the letter A, B, C, or D to answer the following questions."),
    ],
)
def test_what_does_not_renew_a_passages_reach(above, between, load):
    paper = f"{above}\n\n<FERRY>\n\n{asked(1, 2)}{between}\n\n{asked(3, 4)}"
    assert texts(load("paper.txt", paper)) == ["F", "F", "", ""]


@pytest.mark.parametrize("frame", ["{0}\n\n<FERRY>\n\n{1}", "<FERRY>\n\n{0}\n\n{1}"], ids=["above", "below"])
@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("Read the story and answer the first two questions.", "FF--"),
        ("The first two questions are about the passage.", "FF--"),
        ("Only the first question is based on the text.", "F---"),
        ("This passage is for the next three questions.", "FFF-"),
        ("Use the story for the next 3 items.", "FFF-"),
        ("The last two questions refer to the passage.", "--FF"),
        ("The last two questions are not about the passage.", "FF--"),
        ("Questions 3-4 test grammar.", "FF--"),
        ("Question 4 tests spelling.", "FFF-"),
        ("Read the passage. Questions 3 and 4 are about grammar.", "FF--"),
        ("Questions 1-2 are about the story, and questions 3-4 test grammar.", "FF--"),
        ("The first two questions are about the story. The next two questions test grammar.", "FF--"),
        ("Questions 3-4 test the grammar of the passage and questions 1-2 are about the story.", "FFFF"),
        ("Questions 3-4 test inference.", "FFFF"),
    ],
)
def test_questions_that_are_counted_or_given_a_subject(frame, said, expected, load):
    result = load("paper.txt", frame.format(said, asked(1, 2, 3, 4)))
    assert result.passages == ["<FERRY>" if letter == "F" else "" for letter in expected]
    assert ("there is no passage for" in result.notices) == ("-" in expected and " not " not in said)


@pytest.mark.parametrize(
    ("subject", "stem", "last", "outcome"),
    [
        ("grammar", "Why?", "", "there is no passage for questions 3, 4"),
        ("grammar", "Which verb does the passage use?", "F", "still given to questions 3, 4"),
        ("vocabulary", "Why?", "F", "still given to questions 3, 4"),
    ],
)
def test_a_subject_between_questions(subject, stem, last, outcome, load):
    result = load("p.txt", f"<FERRY>\n\n{asked(1, 2)}Questions 3-4 test {subject}\n\n{asked(3, 4, stem=stem)}")
    assert texts(result) == ["F", "F", last, last]
    assert result.notices.endswith(outcome)


def test_a_subject_on_the_cover_reaches_a_later_passages_questions(load):
    paper = f"Question 3 tests grammar.\n\n<FERRY>\n\n{asked(1)}<BEES>\n\n{asked(2, 3)}"
    assert texts(load("paper.txt", paper)) == ["F", "B", ""]


def test_a_story_about_questions_states_no_range(load):
    line = "The first two questions were easy, and she read the story again."
    result = load("paper.txt", f"<FERRY>\n\n{line}\n\n{asked(1, 2, 3)}")
    assert (result.passages, result.notices) == ([f"<FERRY> {line}"] * 3, "")
