import pytest

from whichone.core.schema import InputError

TWO = [("<FERRY>", "Why?", "Goats|Bees", "B"), ("<FERRY>", "When?", "Fridays|Mondays", "A")]


def two(pattern):
    parts = [(1, "Why?", "Goats", "Bees", "B", "Bees"), (2, "When?", "Fridays", "Mondays", "A", "Fridays")]
    names = ("n", "stem", "a", "b", "key", "text")
    return "<FERRY>\n\n" + "\n\n".join(pattern.format(**dict(zip(names, each, strict=True))) for each in parts)


PLAIN = "{n}. {stem}\n\nA) {a}\nB) {b}\n\n"


@pytest.mark.parametrize(
    "pattern",
    [
        "> **{n}. {stem}**\n>\n> A) {a}\n> B) {b}\n>\n> > Answer: {key}",
        "> ### Question {n}\n> {stem}\n> - A) {a}\n> - B) {b}\n>\n> **Answer:** {key}",
        "> [!question] {n}. {stem}\n> A) {a}\n> B) {b}\n>> [!success]- Answer\n>> {key}",
        "> [!question]- {stem}\n> a) {a}\n> b) {b}\n>> [!success]- Show answer\n>> {key}) {text}",
        "> [!NOTE]\n> **Q{n}.** {stem}\n> - {a}\n> - {b}\n\n> [!TIP]\n> Answer: {key}",
        PLAIN + "> [!answer]-\n> **{key}** — see the first line.",
        PLAIN + "> [!success] {key}",
        PLAIN + "> [!check]- Answer\n> The correct answer is {key}.",
        PLAIN + "> [!tip]- Click to reveal the answer\n> {text}",
        PLAIN + "<details>\n<summary>Answer</summary>\n\n{key}. {text}\n\n</details>",
        PLAIN + "<details><summary><b>Show answer</b></summary>{key}</details>",
        PLAIN + "<details>\n  <summary>Answer</summary>\n\n  Correct answer: {key}\n</details>",
        PLAIN + "::: {{.callout-tip collapse=true}}\n## Answer\n{key}\n:::",
        PLAIN + "> **Answer:** {key}\n> It is stated.\n>\n> See the first line.",
        PLAIN + "Answer: {key}\n\n> 💡 The first sentence says so in as many words.",
        PLAIN + "Answer: {key}\n\n**Explanation:**\nIt is stated.\n\n- See line 1.\n- See line 2.",
        PLAIN
        + "<details><summary>Answer</summary>\n\n**{key}**\n\nThe first sentence says so in as many words.\n</details>",
        PLAIN + "**Answer: {key}** (see the first line)",
        '!!! question "{n}. {stem}"\n\n    A) {a}\n    B) {b}\n\n    ??? success "Answer"\n\n        {key}',
        "{n}. {stem}\n    - A) {a}\n    - B) {b}\n\n    > **Answer**: {key}",
    ],
)
def test_quotes_and_callouts(pattern, load):
    result = load("quiz.md", two(pattern))
    assert (result.rows, result.notices) == (TWO, "")


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("- **{}) {}** - CORRECT: see line 1", "- {}) {} - Wrong: not there"),
        ("- **{}) {}** (see line 1)", "- {}) {}"),
        ("{}. **{}** — see line 1", "{}. {} — not there"),
        ("{}. **{}** ← see line 1", "{}. {}"),
        ("- {}) **{}** ✅ see line 1", "- {}) {}"),
        ("{}) <u>{}</u> *(see line 1)*", "{}) {}"),
    ],
)
def test_a_bold_key_with_a_note(right, wrong, load):
    one = f"1. Why?\n{wrong.format('A', 'Goats')}\n{right.format('B', 'Bees')}"
    other = f"2. When?\n{right.format('A', 'Fridays')}\n{wrong.format('B', 'Mondays')}"
    result = load("quiz.md", f"<FERRY>\n\n{one}\n\n{other}")
    assert result.rows == TWO
    assert result.questions[0].extra["option_feedback"][1] == "see line 1"


def test_a_bold_key_among_options_on_one_line(load):
    assert load("quiz.md", "1. Why?\nA. cat   **B. cat food**   C. dog\n2. Who?\n**A. x**   B. y   C. z").keys == "BA"


def test_a_bold_word_in_an_option_is_no_key(load):
    assert load("quiz.md", "1. Why?\nA. **She** slept\nB. He slept\n2. Who?\nA. x\nB. **not** y").keys == "--"


@pytest.mark.parametrize("stem", ["#### Q1. {}", "1. {}", "### {}", "{}"])
@pytest.mark.parametrize(
    "statements", ["- She slept.\n- She ate.", "a) She slept.\nb) She ate.", "1. She slept.\n2. She ate."]
)
@pytest.mark.parametrize("prompt", ["", "Pick one."])
@pytest.mark.parametrize("options", ["- [x] The first\n- [ ] Both", "A. The first\nB. Both\n\nAnswer: A"])
def test_a_list_in_the_stem(stem, statements, prompt, options, load):
    first = stem.format("Which are true?")
    result = load("quiz.md", f"<FERRY>\n\n{first}\n\n{statements}\n\n{prompt}\n\n{options}\n")
    assert result.rows == [
        ("<FERRY>", " ".join(f"Which are true? {statements} {prompt}".split()), "The first|Both", "A")
    ]


def test_bullets_in_the_stem_and_as_options(load):
    result = load("quiz.md", "1. Consider these:\n- She slept.\n- She ate.\n\nWhich is true?\n- The first\n- Both")
    assert result.rows == [("", "Consider these: - She slept. - She ate. Which is true?", "The first|Both", None)]


def test_questions_without_numbers_each_keep_their_bullets(load):
    assert [row[1:3] for row in load("quiz.md", "Why?\n- x\n- y\n\nWho?\n- p\n- q").rows] == [
        ("Why?", "x|y"),
        ("Who?", "p|q"),
    ]


def test_letters_and_check_boxes_in_one_file(load):
    paper = "<FERRY>\n\n1. Why?\nA. Goats\n*B. Bees\n\n2. When?\n- [x] Fridays\n  - See line 1.\n- [ ] Mondays"
    assert load("quiz.md", paper).rows == TWO


@pytest.mark.parametrize(
    ("name", "paper"),
    [
        ("quiz.md", "1. Which is **not** true?\nA. x\nB. y"),
        ("quiz.md", "**1. Which is _not_ true?**\nA. x\nB. y"),
        ("quiz.html", "<p>1. Which is <u>not</u> true?</p><p>A. x</p><p>B. y</p>"),
    ],
)
def test_emphasis_in_a_stem_is_noted(name, paper, load):
    [question] = load(name, paper).questions
    assert (question.text, question.emphasised) == ("Which is not true?", ("not",))


@pytest.mark.parametrize(
    "answer",
    [
        "<details>\n<summary>Click to reveal</summary>\nB\n</details>",
        "> ✅ **B** — she is named first.",
        "> **B) Mina**",
        "👉 B",
        "**Answer:** B\n\n**Why:**\n- B is named in the first line of it.\n- A never appears anywhere.",
        "**Answer:** B\n\n**Text evidence:** Mina took the night ferry to the island.",
    ],
)
def test_answers_and_reasons_under_the_options(answer, load):
    questions = "".join(f"## Question {n}\nWho?\n- A) Jo\n- B) Mina\n\n{answer}\n\n" for n in (1, 2))
    result = load("paper.md", f"<FERRY>\n\n{questions}")
    assert (result.rows, result.notices) == ([("<FERRY>", "Who?", "Jo|Mina", "B")] * 2, "")


def test_a_ticked_first_option_is_no_answer_to_the_question_above(load):
    assert load("paper.md", "1. Who?\nA) Jo\nB) Al\n\n2. When?\n\n✅ A) Now\nB) Soon\n").keys == "-A"


@pytest.mark.parametrize(
    "text",
    [
        "# Setup\n\n## What do I need?\n\n- Python\n- Git\n\n## To do\n\n- [x] Write it\n- [ ] Test it\n",
        "Dear Sam,\nPlease bring these things:\nA. a coat\nB. boots\n",
        "1. The tenant shall:\n(a) pay the rent; and\n(b) keep no pets.\n",
    ],
)
def test_check_lists_and_clauses_are_no_questions(text, load):
    with pytest.raises(InputError, match="no multiple-choice questions"):
        load("notes.md", text)


def test_a_quoted_passage_that_begins_with_an_initial_is_no_key(load):
    result = load("paper.md", "1. Who?\nA. x\nB. y\n\n> A. Smith wrote this. <BEES>\n\n2. When?\nA. x\nB. y\n")
    assert (result.keys, result.passages[1]) == ("--", "A. Smith wrote this. <BEES>")


def test_crosses_on_the_wrong_options_do_not_stay_in_them(load):
    result = load("paper.md", "1. Who?\n- A. Jo ❌ (not named)\n- B. Mina ✅\n- C. ❌ Al\n")
    assert result.rows == [("", "Who?", "Jo|Mina|Al", "B")]
    assert result.questions[0].extra == {"option_feedback": ["not named", "", ""]}


def test_a_solution_that_repeats_a_numbered_option(load):
    paper = "> ### Question 1\n> Who?\n>\n> 1. Jo\n> 2. Mina\n>\n> > ### Solution\n> > 2. Mina\n"
    assert load("paper.md", paper).rows == [("", "Who?", "Jo|Mina", "B")]


@pytest.mark.parametrize("signs", ["AB", "12"])
def test_statements_that_are_labelled_as_the_options_are(signs, load):
    one, two = signs
    stem = f"Consider these statements:\n\n{one}. She slept.\n{two}. She sailed.\n\nWhich is true?"
    result = load("paper.md", f"Q1. {stem}\n\n{one}. The first\n{two}. The second\n\nAnswer: B\n")
    assert result.rows == [("", " ".join(stem.split()), "The first|The second", "B")]
