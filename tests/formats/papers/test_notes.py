"""Titles, points and feedback, as Respondus and text2qti write them."""

import pytest

RESPONDUS = """<FERRY>

Title: Reasons
Points: 2.5
1) Why did she take the ferry?
~ Well done.
@ Read it again.
a. It was cheap.
@ No price is given.
*b. The boat was full.
c. She liked stars.
@ That came later.

Type: MC
Title: On deck
2) She stayed on deck because _____.
*a. it was loud
b. she felt sick
c. it was locked

<BEES>

Points: 1
3) What did they buy?
a. Hives
b. Jars
*c. Seeds
@ Yes.
"""
TEXT2QTI = """Quiz title: Reading, week 2
Quiz description: Take your time.
Shuffle answers: true

Text title: The ferry
Text: <FERRY>

% Check this one.
Title: Reasons
Points: 2.5
1.  Why did she take the ferry?
... See the first sentence.
+   Well done.
-   Read it again.
a)  It was cheap.
... No price is given.
*b) The boat was full.
c)  She liked stars.
... That came
    later.

GROUP
pick: 1
points per question: 2

1.  She stayed on deck because _____.
*a) it was loud
a)  she felt sick
a)  it was locked
END_GROUP

COMMENT
1.  An old question?
*a) x
b)  y
END_COMMENT

Text: <BEES>

1.  What did they buy?
[ ] Hives
[ ] Jars
[*] Seeds
"""


@pytest.mark.parametrize(
    "paper",
    [RESPONDUS, RESPONDUS.replace("\n", "\n\n"), RESPONDUS.replace("\n\n", "\n"), TEXT2QTI],
    ids=["Respondus", "double spaced", "no blank lines", "text2qti"],
)
def test_notes_are_kept_apart_from_the_question(paper, load, three):
    result = load("quiz.txt", paper)
    assert (result.rows, result.notices) == (three, "")
    expected = {"title": "Reasons", "points": "2.5", "correct feedback": "Well done."}
    expected |= {
        "incorrect feedback": "Read it again.",
        "option_feedback": ["No price is given.", "", "That came later."],
    }
    assert result.questions[0].extra.items() >= expected.items()


@pytest.mark.parametrize(
    "other",
    [
        "Type: E\nTitle: Essay\n2) Describe the crossing.\na. It was long and loud.",
        "Type: E\n\n2) Describe the crossing.\n\na. It was long and loud.",
        "Type: F\n2) The old man was a ___.\na. fisherman\nb. sailor",
        "Type: MT\n2) Match them.\na. Mina = girl\nb. Ferry = boat",
        "Title: Count\n2.  How many boats were there?\n=   2",
        "2.  Name the girl.\n*   Mina\n*   mina",
        "Points: 5\n2.  Describe the crossing.\n____",
    ],
)
def test_other_types_are_skipped_whole(other, load):
    result = load("quiz.txt", f"<FERRY>\n\n1) Why?\n*a) x\nb) y\n\n{other}\n\n3) Who?\na) x\n*b) y\n")
    assert result.rows == [("<FERRY>", "Why?", "x|y", "A"), ("<FERRY>", "Who?", "x|y", "B")]
    [skipped] = result.summary.skipped
    assert (skipped.label, skipped.text[0], result.summary.warnings) == ("2", "2", [])


def test_named_notes_under_a_stem_or_an_option(load):
    paper = "1. Why?\nPoints: 2\nA. x\nFeedback: No.\nB. y\nFeedback: Yes.\nAnswer: B\nExplanation: See line 2."
    result = load("quiz.txt", paper)
    assert result.rows == [("", "Why?", "x|y", "B")]
    assert result.questions[0].extra == {
        "points": "2",
        "option_feedback": ["No.", "Yes."],
        "explanation": "See line 2.",
    }


@pytest.mark.parametrize("lines", ["... and then she left.", "- She slept.\n- She ate.", "Reason: She was tired."])
def test_lines_like_feedback_stay_in_a_stem(lines, load):
    assert load("quiz.txt", f"1. Is it so?\n{lines}\nA. x\nB. y").questions[0].text == f"Is it so?\n{lines}"


def test_what_is_left_out_keeps_its_text(load):
    summary = load("quiz.txt", "Unit 4 Test\n\n<FERRY>\n\n1. Why?\nA. x\nB. y\n\n2. Who?\nA. Mina").summary
    assert (summary.title, [notice.text for notice in summary.skipped]) == ("Unit 4 Test", ["2. Who?\nA. Mina"])


@pytest.mark.parametrize("last", ["Robert E. Lee", "E. B. White", "It kills E. coli", "He got an E. Then he left."])
def test_a_letter_within_the_last_option_is_text(last, load):
    assert load("paper.txt", f"1. Who?\nA. x\nB. y\nC. z\nD. {last}\n").rows == [("", "Who?", f"x|y|z|{last}", None)]


@pytest.mark.parametrize(
    ("line", "options"),
    [
        ("C. Arthur D. Little", "Arthur D. Little"),
        ("C. Take bus D. It is fast.", "Take bus D. It is fast."),
        ("C. a cat D. a dog", "a cat|a dog"),
        ("C. Jo left. D. Al came.", "Jo left.|Al came."),
        ("C. Jo   D. Al", "Jo|Al"),
    ],
)
def test_an_initial_is_told_from_a_second_option(line, options, load):
    assert load("paper.txt", f"1. Who?\nA. x\nB. y\n{line}\n").rows[0][2] == f"x|y|{options}"


def test_points_with_their_unit(load):
    result = load("paper.txt", "<FERRY>\n\nPoints: 2 pts\n1) Who?\n*a. x\nb. y\n")
    assert result.rows == [("<FERRY>", "Who?", "x|y", "A")]


@pytest.mark.parametrize(
    "changes",
    [
        [("~ ", "~"), ("@ ", "@")],
        [("\n~", " ~"), ("\n@", " @")],
        [("\n~ ", " ~"), ("\n@ ", " @")],
        [(".\n@ ", ".@")],
        [("\nPoints", " Points"), ("2.5\n", "2.5 "), ("MC\n", "MC "), ("On deck\n", "On deck ")],
        [("Title: Reasons\n", ""), ("ferry?", "ferry? Title: Reasons")],
        [("Title: Reasons\n", ""), ("1) ", "1) Title: Reasons\n")],
    ],
)
def test_notes_without_a_space_or_a_line_of_their_own(changes, load, three):
    paper = RESPONDUS
    for old, new in changes:
        paper = paper.replace(old, new)
    result, clean = load("quiz.txt", paper), load("quiz.txt", RESPONDUS)
    assert (result.rows, result.notices) == (three, "")
    assert [each.extra for each in result.questions] == [each.extra for each in clean.questions]


@pytest.mark.parametrize(
    "text",
    [
        *("Write to jo@No.org.", "jo@right.com", "~5 km", "It is ~5 km away.", "@home", "She works @home."),
        *("@No way", "3 pens @ $2", "Meet @ The Ritz", "Follow @Mina", "x ~ y", "Meet @ Joe's."),
    ],
)
def test_signs_that_are_text(text, load):
    result = load("quiz.txt", f"Title: Signs\n1) Is it {text} or not?\na. {text}\n*b. y\n")
    assert (result.rows, result.notices) == ([("", f"Is it {text} or not?", f"{text}|y", "B")], "")


@pytest.mark.parametrize("line", ["@home", "~5 km", "~Mark Twain"])
def test_a_line_of_a_stem_that_begins_with_a_sign(line, load):
    assert load("quiz.txt", f"1) What is this?\n{line}\na. x\n*b. y\n").rows[0][1] == f"What is this? {line}"


@pytest.mark.parametrize(("stem", "option"), [("Why?", "Hives @Mina bought none."), ("Title: Bees Why?", "x")])
def test_a_doubtful_note_is_kept_and_reported(stem, option, load):
    result = load("quiz.txt", f"1) {stem}\na. {option}\n*b. y\n")
    assert result.rows == [("", stem, f"{option}|y", "B")]
    assert [notice.label for notice in result.summary.warnings] == ["1"]


@pytest.mark.parametrize("place", range(4))
@pytest.mark.parametrize(
    "option",
    [
        "It is rich in vitamin\nC. That keeps it fresh.",
        "It is rich in vitamin\nC.",
        "It was first written down by Arthur\n   C. Clarke",
        "They all chose plan\nA. It was cheap.",
    ],
)
def test_a_wrapped_line_that_begins_with_a_letter(option, place, load):
    options = ["w", "x", "y", "z"]
    options[place] = option
    listed = "".join(f"{letter}. {text}\n" for letter, text in zip("ABCD", options, strict=True))
    result = load("paper.txt", f"1. Why?\n{listed}\n2. Who?\nA. x\nB. y\n")
    assert [row[2] for row in result.rows] == [" ".join("|".join(options).split()), "x|y"]
    assert not result.notices


@pytest.mark.parametrize(
    ("listed", "options"),
    [("a) x\nb) Arthur\nC. Clarke\nc) z", "x|Arthur C. Clarke|z"), ("(A) x\n(B) vitamin\nC. y", "x|vitamin C. y")],
)
def test_a_wrapped_letter_unlike_the_labels(listed, options, load):
    result = load("paper.txt", f"1. Why?\n{listed}")
    assert (result.rows[0][2], result.notices) == (options, "")


def test_feedback_in_small_letters(load):
    [question] = load("quiz.txt", "1) Why?\na. x\n@no price is given.\n*b. y").questions
    assert (question.options, question.extra) == (("x", "y"), {"option_feedback": ["no price is given.", ""]})


def test_a_letter_that_could_be_the_next_option_is_one(load):
    assert load("paper.txt", "1. Why?\nA. x\nB. a vitamin\nC. y\n").rows[0][2] == "x|a vitamin|y"
