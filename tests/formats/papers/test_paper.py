import textwrap

import pytest

from whichone import InputError

STEMS = ["Why did she take the ferry?", "She stayed on deck because _____.", "What did they buy?"]
OPTIONS = [
    ["It was cheap.", "The boat was full.", "She liked stars."],
    ["it was loud", "she felt sick", "it was locked"],
    ["Hives", "Jars", "Seeds"],
]
PLAIN = "{n}. {stem}\nA. {0}\nB. {1}\nC. {2}\nAnswer: {key}\n"
KEYLESS = "{n}. {stem}\nA. {0}\nB. {1}\nC. {2}\n"


def questions(pattern=PLAIN, numbers=(1, 2, 3)):
    parts = zip(numbers, STEMS, OPTIONS, "BAC", strict=True)
    return [
        pattern.format(*options, n=n, stem=stem, key=key, text=options["ABC".index(key)])
        for n, stem, options, key in parts
    ]


def paper(pattern=PLAIN, frame="<FERRY>\n\n{}\n{}\n<BEES>\n\n{}", numbers=(1, 2, 3)):
    return frame.format(*questions(pattern, numbers))


@pytest.mark.parametrize(
    "pattern",
    [
        "Q{n}. {stem}\n(a) {0}\n(b) {1}\n(c) {2}\nAns: ({key})\n",
        "Question {n}: {stem}\nA: {0}\nB: {1}\nC: {2}\nCorrect answer: {key}) {text}\n",
        "Question {n}\n{stem}\n\nA) {0}\n\nB) {1}\n\nC) {2}\n\nThe correct answer is {key}.\n",
        "({n}) {stem}\n[A] {0}\n[B] {1}\n[C] {2}\nKey: {text}\n",
        "{n}\t{stem}\nA\t{0}\nB\t{1}\nC\t{2}\nAnswer - {key}\n",
        "{n} {stem}\nA {0}\nB {1}\nC {2}\nAnswer {key}\n",
        "{n}．{stem}\nＡ．{0}　Ｂ．{1}　Ｃ．{2}\n【答案】{key}\n【解析】细节理解题。\n",
        "({key}) {n}、{stem}\nA.{0}\tB.{1}\nC.{2}\n",
        "{n}. {stem} A. {0} B. {1} C. {2} Answer: {key}\n",
        "{n}) {stem} (a) {0} (b) {1} (c) {2}\nAns. {key}\n",
        "{n}. {stem}\nA. {0}     C. {2}\nB. {1}\nAnswer: {key}\n",
        (
            "{n}. {stem} (2 marks)\nOptions:\na. {0}\nb. {1}\nc. {2}\nAnswer: {key}. The text says so.\n"
            "Explanation: See the\nsecond line.\n"
        ),
        "{stem}\nA. {0}\nB. {1}\nC. {2}\nAnswer: {key}\n",
        "(iv) {stem}\n(a) {0}\n(b) {1}\n(c) {2}\nAns. ({key}) {text}\n",
        "____ {n}. {stem}\na.\t{0}\tc.\t{2}\nb.\t{1}\nANS:\t{key}\tPTS:\t1\n",
        "{n}. {stem}\nA. {0}\nB. {1}\nC. {2}\nAnswer:\n{key}\n",
        "{n}. {stem}\nA. {0}\nB. {1}\nC. {2}\n【答案】{n}. {key}\n",
        "{n}. {stem}\nA. {0}\nB. {1}\nC. {2}\n✅ Correct answer: {key}\n",
        "Question {n} (2 points)\n{stem}\nQuestion {n} options:\na) {0}\nb) {1}\nc) {2}\nAnswer: {key}\n",
        "Question {n}\n{stem}\nSelect one:\na. {0}\nb. {1}\nc. {2}\nFeedback\nThe correct answer is: {text}\n",
        "Question: {stem}\nA. {0}\nB. {1}\nC. {2}\nAnswer: {key}\n",
        "{n}. {stem}\n- {0}\n- {1}\n- {2}\nAnswer: {text}\n",
        "Q{n}. {stem}\n(1) {0}\n(2) {1}\n(3) {2}\nAnswer: {text}\n",
        "Q{n}. {stem}\n1. {0}\n2. {1}\n3. {2}\nAnswer: {text}\n",
        "{n}. {stem}\n① {0}  ② {1}  ③ {2}\nAnswer: {text}\n",
        "{n}. {stem}\nA.\n{0}\nB.\n{1}\nC.\n{2}\nAnswer: {key}\n",
        "**{n}. {stem}**\n\n- A) {0}\n- B) {1}\n- C) {2}\n\n**Answer:** {key}\n\n---\n",
        "### Q{n}. {stem}\n\n* **A.** {0}\n* **B.** {1}\n* **C.** {2}\n\n> Answer: **{key}**\n",
        "### {stem}\n\nA. {0}  \nB. {1}  \nC. {2}\n\n*Answer: {key}*\n",
    ],
)
@pytest.mark.parametrize("spacing", ["as typed", "no blank lines", "double spaced"])
def test_question_layouts(pattern, spacing, load, three):
    lines = paper(pattern).split("\n")
    if spacing == "double spaced":
        lines = [f"{line}\n" if not line.startswith("Explanation") else line for line in lines]
    result = load("paper.txt", "\n".join(filter(None, lines) if spacing == "no blank lines" else lines))
    assert result.rows == three
    assert not result.notices


@pytest.mark.parametrize(
    "frame",
    [
        "Year 7 English Test\nName: ______  Date: ______\n\n<FERRY>\n{}{}<BEES>\n{}\nEnd of test",
        "Hillside School\nYou have 40 minutes. Do not use a dictionary.\n\nText 1\n<FERRY>\n{}{}Text 2\n<BEES>\n{}",
        (
            "Read the passage and answer questions 1-2.\n<FERRY>\nQuestions\n"
            "{}{}Question 3 refers to the following text.\n<BEES>\n{}"
        ),
        "A\n<FERRY>\n{}{}B\n<BEES>\n{}",
        "Passage: <FERRY>\n\n{}\n{}\nPassage: <BEES>\n\n{}",
        (
            "SECTION A: READING\nDirections: Each passage has questions.\n\nPASSAGE I\n<FERRY>\n"
            "Choose the best answer.\n{}\nPage 1 of 2\n{}\n=====\nPASSAGE II\n<BEES>\n{}"
        ),
        (
            "# Unit 4\n\n## The night ferry\n\n> <FERRY>\n\n### Questions\n\n{}\n### More questions\n{}\n"
            "## Bees\n\n<BEES>\n\n{}"
        ),
        (
            "Passage 1: The night ferry\n\n<FERRY>\n\n{}\nUse the passage above to answer the next "
            "question.\n{}\nPassage 2 - Bees\n<BEES>\n{}"
        ),
    ],
)
def test_headings_and_instructions_are_no_part_of_a_passage(frame, load, three):
    result = load("paper.txt", paper(frame=frame))
    assert result.rows == three
    assert not result.notices


@pytest.mark.parametrize(
    ("frame", "numbers"),
    [
        ("<FERRY>\n{}{}<BEES>\n{}\nANSWER KEY\n1. B\n2. A\n3. C", (1, 2, 3)),
        ("<FERRY>\n{}{}<BEES>\n{}\nAnswers:\n1. B\n2. A\n3. C", (1, 2, 3)),
        ("<FERRY>\n{}{}<BEES>\n{}Answers: 56-B, 57-A, 58-C", (56, 57, 58)),
        ("<FERRY>\n{}{}<BEES>\n{}\n1.B 2.A 3.C", (1, 2, 3)),
        ("<FERRY>\n{}{}<BEES>\n{}\nKey: B A C", (1, 2, 3)),
        ("<FERRY>\n{}{}<BEES>\n{}\nAnswers\nPassage 1\n1. B\n2. A\nPassage 2\n1. C", (1, 2, 1)),
        ("<FERRY>\n{}{}Answers\n1. B\n2. A\n\n<BEES>\n{}Answers\n1. C", (1, 2, 1)),
        (
            (
                "<FERRY>\n{}{}<BEES>\n{}\nAnswers and explanations\n1. B. The boat was full.\nSee line 1.\n"
                "2. (A) It was loud.\n3. C: seeds."
            ),
            (1, 2, 3),
        ),
        (
            "<FERRY>\n{}{}<BEES>\n{}\n## Key\n\n| Question | Answer |\n|---|---|\n| 1 | B |\n| 2 | A |\n| 3 | C |",
            (1, 2, 3),
        ),
    ],
)
def test_lists_of_keys(frame, numbers, load, three):
    result = load("paper.txt", paper(KEYLESS, frame, numbers))
    assert result.rows == three
    assert not result.notices


@pytest.mark.parametrize(
    "marked",
    [
        "*{label} {text}",
        "{label} *{text}",
        "{label} {text} *",
        "{label} {text} ✓",
        "{label} {text} (correct)",
        "**{label} {text}**",
        "{label} **{text}**",
    ],
)
def test_marked_options(marked, load, three):
    text = paper(KEYLESS)
    for label, option in (("B.", "The boat was full."), ("A.", "it was loud"), ("C.", "Seeds")):
        text = text.replace(f"{label} {option}", marked.format(label=label, text=option))
    assert load("paper.txt", text).rows == three


def test_check_boxes(load):
    assert load("quiz.md", "## What?\n\n- [ ] Jars\n- [x] Seeds\n").rows == [("", "What?", "Jars|Seeds", "B")]


@pytest.mark.parametrize("width", [24, 40, 60, 72])
@pytest.mark.parametrize("pattern", [PLAIN, KEYLESS])
def test_hard_wraps(width, pattern, load, three, expand):
    wrapped = "\n".join(textwrap.fill(line, width) for line in expand(paper(pattern)).split("\n"))
    result = load("paper.txt", wrapped)
    assert [row[:3] for row in result.rows] == [row[:3] for row in three]
    assert "\n" not in result.bank[0].text


def test_a_wrapped_last_option(load):
    text = (
        "1. Why did the old fisherman stay on the deck\nall night?\nA. He was ill.\n"
        "B. He wanted to see the lights of the harbour at\nWest Point before dawn.\n2. Who?\nA. x\nB. y"
    )
    assert load("paper.txt", text).rows[0][1:3] == (
        "Why did the old fisherman stay on the deck all night?",
        "He was ill.|He wanted to see the lights of the harbour at West Point before dawn.",
    )


@pytest.mark.parametrize("numbered", ["{n} {line}", "{n}\t{line}", "({n}) {line}", "{line}   {n}", "Line {n}  {line}"])
@pytest.mark.parametrize("step", [1, 5])
def test_margin_numbers(numbered, step, load, expand):
    lines = textwrap.wrap(expand("<FERRY>"), 22)
    passage = "\n".join(numbered.format(n=n, line=line) if n % step == 0 else line for n, line in enumerate(lines, 1))
    result = load("paper.txt", f"{passage}\n\n{questions()[0]}")
    assert (result.passages, result.notices) == (["<FERRY>"], "")


def test_a_number_that_begins_a_line_stays(load):
    passage = (
        "The ferry left the port\nat dusk and sailed on\nthrough the long night\nwith no more than\n"
        "5 people and a dog on\nboard until the year\n1984. Then it sank."
    )
    assert load("paper.txt", f"{passage}\n\n{questions()[0]}").passages == [" ".join(passage.split())]


@pytest.mark.parametrize(
    ("first", "second"), [("A.", "B."), ("(A)", "(B)"), ("A ", "B "), ("1.", "2."), ("(1)", "(2)"), ("[1]", "[2]")]
)
@pytest.mark.parametrize("top", ["", "Passage 1\n\n", "Read the text below:\n"])
def test_paragraph_labels_are_not_options(first, second, top, load):
    passage = f"{first} <FERRY>\n\n{second} <BEES>"
    one, two, _ = questions(KEYLESS)
    result = load("paper.txt", f"{top}{passage}\n\n{one}\n{top}{passage}\n\n{two}")
    assert result.passages == [" ".join(passage.split())] * 2
    assert not result.notices


def test_speakers_are_not_options(load):
    talk = "At the harbour\nA: Is this the ferry?\nB: Yes, it is.\nA: When does it leave?\nB: At ten."
    assert load("paper.txt", f"{talk}\n\n{questions()[0]}").passages == [" ".join(talk.split())]


def test_letters_within_options_stay(load):
    text = "1. Who found vitamin B. in 1912?\nA. Dr. B. Smith\nB. A. J. Cole\nC. Both A. and B.\nD. Plan (a) or (b)"
    assert load("paper.txt", text).rows == [
        ("", "Who found vitamin B. in 1912?", "Dr. B. Smith|A. J. Cole|Both A. and B.|Plan (a) or (b)", None)
    ]


@pytest.mark.parametrize(
    "statements", ["I. She slept.\nII. She ate.", "1. She slept.\n2. She ate.", "a. She slept.\nb. She ate."]
)
def test_statements_stay_in_the_stem(statements, load):
    result = load("paper.txt", f"<FERRY>\n\n1. Which are true?\n{statements}\nA. The first\nB. Both\n")
    assert result.rows == [("<FERRY>", f"Which are true? {' '.join(statements.split())}", "The first|Both", None)]


def test_alternate_lettering(load):
    assert (
        load("paper.txt", "1. One?\nA. w\nB. x\nC. y\nD. z\n2. Two?\nF. w\nG. x\nH. y\nJ. z\nKey\n1. B 2. J").keys
        == "BD"
    )


def test_a_row_of_options_without_a_gap_has_no_stem_and_is_reported(load):
    result = load("paper.txt", "<FERRY>\n1. A. up  B. down  C. in\n2. A. cat B. dog C. hen")
    assert "no gap 2 was found" in result.notices
    assert result.rows == [("<FERRY>", "", "up|down|in", None), ("<FERRY>", "", "cat|dog|hen", None)]


@pytest.mark.parametrize(
    "broken",
    [
        "2. Describe the crossing in your own words.\n__________",
        "2. Who was on deck?\nA. Mina\nAnswer: A",
        "2. The ferry was late. True / False",
    ],
)
def test_an_open_question_is_reported_and_leaves_the_passage(broken, load):
    one, two, _ = questions(numbers=(1, 3, 4))
    result = load("paper.txt", f"<FERRY>\n\n{one}\n{broken}\n\n{two}")
    assert result.passages == ["<FERRY>", "<FERRY>"]
    assert [notice.place for notice in result.summary.skipped] == ["paper.txt, line 9"]


def test_a_section_without_a_passage(load):
    result = load("paper.txt", paper(frame="<FERRY>\n{}{}\nPart B: Grammar\nChoose the correct word.\n{}"))
    assert result.passages == ["<FERRY>", "<FERRY>", ""]
    assert not result.notices


def test_a_missing_label_is_reported(load):
    result = load("paper.txt", "1. Which?\nA. x\nB. y\nD. z\nAnswer: D")
    assert result.rows == [("", "Which?", "x|y|z", "C")]
    assert "one may be missing" in result.notices


def test_a_passage_keeps_its_title_and_its_advice(load):
    passage = "How to Sleep\nChoose a quiet room. <FERRY>\nRead a book."
    assert load("paper.txt", f"{passage}\n\n{questions()[0]}").passages == [" ".join(passage.split())]


def test_a_markdown_table_of_questions(load, three):
    rows = ["| Question | A | B | C | Key |\n|:--|--|--|--|--|\n", *questions("| {stem} | {0} | {1} | {2} | {key} |\n")]
    assert load("quiz.md", "# Quiz\n\n<FERRY>\n\n{0}{1}{2}\n<BEES>\n\n{0}{3}".format(*rows)).rows == three


def test_html(load, three):
    page = paper(
        "<p>{n}. {stem}</p><ol type='A'><li>{0}<li>{1}<li>{2}</ol><p>Answer: {key}",
        "<html><title>T</title><p><FERRY></p>{}{}<p><BEES></p>{}",
    )
    assert load("paper.html", page).rows == three


def test_options_on_one_wrapped_line(load):
    text = (
        "1. Why?\nA. The pupils wanted to sell all the honey that was left   B. The\n"
        "bees were tired   C. The roof was high   D. The parents had read about\nBritish bees\n2. Who?\n"
        "A. x\nB. y"
    )
    options = (
        "The pupils wanted to sell all the honey that was left|The bees were tired|The roof was high|The "
        "parents had read about British bees"
    )
    assert load("paper.txt", text).rows[0][2] == options


def test_a_blank_wrapped_onto_its_own_line_stays(load):
    assert load("paper.txt", "1. She stayed because\n_____.\nA. x\nB. y").rows[0][1] == "She stayed because _____."


def test_a_passage_is_not_mistaken_for_answers_or_a_table(load):
    passage = "Some pupils ask why, and\nthe answer is simple, (5, 2, 10)\n<BEES> It all began in the\n1990s."
    result = load("paper.txt", f"<FERRY>\n\n{questions()[0]}\n{passage}\n\n{questions()[1]}")
    assert (result.passages[1], result.notices) == (" ".join(passage.split()), "")


def test_notes_and_covers_are_no_part_of_the_next_passage(load, three):
    cover = "Write in black ink and keep your eyes on your own paper. " * 3
    frame = (
        f"{cover}\n\nPassage 1\n<FERRY>\n{{}}\nThe passage says so in its very first sentence.\n{{}}\n"
        f"Some pupils find this one hard.\n\nPassage 2\n<BEES>\n{{}}"
    )
    result = load("paper.txt", paper(frame=frame))
    assert result.rows == three
    assert [question.extra["explanation"][:11] for question in result.questions[:2]] == ["The passage", "Some pupils"]
    assert result.bank[0].layout.before[0].text == cover.strip()


def test_a_passage_inside_each_question(load):
    result = load(
        "paper.txt",
        "".join(f"Question {n}\n{text}\nWhy?\nA. x\nB. y\n" for n, text in enumerate(["<FERRY>", "<BEES>", ""], 1)),
    )
    assert [row[:2] for row in result.rows] == [("<FERRY>", "Why?"), ("<BEES>", "Why?"), ("", "Why?")]


def test_an_advertisement_keeps_its_dates(load):
    passage = "Summer Camp\nDate: 5 July\nName: Sunny Farm\n<BEES>\nGood luck!"
    assert load("paper.txt", f"{passage}\n\n{questions()[0]}").passages == [" ".join(passage.split())]


def test_a_numbered_task_with_numbered_paragraphs(load):
    question = "(i) Why?\n(a) x\n(b) y\n"
    result = load("paper.txt", f"1. Read the passage below:\n(1) <FERRY>\n(2) <BEES>\n\n{question}\n{question}")
    assert result.rows == [("(1) <FERRY> (2) <BEES>", "Why?", "x|y", None)] * 2


def test_a_passage_that_shares_a_line_with_its_instruction_is_not_lost(load):
    line = "Read the text: Tom has a red bike. He rides it to school."
    assert load("paper.txt", f"{line}\n\n{questions()[0]}").passages == [line]


@pytest.mark.parametrize("label", ["{}) ", "{}. ", "({}) "])
@pytest.mark.parametrize("between", ["\n", "\n\n", " ", "   "])
@pytest.mark.parametrize(
    "options",
    [
        ["Keep it cool.", "Shake it.", "It is rich in vitamin C.", "Open it."],
        ["Vitamin B.", "Vitamin C.", "Vitamin D."],
        ["Plan A.", "Plan B.", "Plan C.", "Plan D."],
        ["She got an A.", "She got a C.", "She got a D.", "She got an E."],
        ["Iron", "Take vitamin C. It helps.", "Ask a nurse."],
    ],
)
def test_an_option_that_ends_in_a_letter(label, between, options, load):
    typed = between.join(label.format(letter) + option for letter, option in zip("ABCD", options, strict=False))
    result = load("paper.txt", f"1. Which?\n{typed}\n\n2. Who?\nA) x\nB) y")
    assert ([list(question.options) for question in result.questions], result.notices) == ([options, ["x", "y"]], "")


def test_a_letter_that_was_typed_twice_is_reported(load):
    result = load("paper.txt", "1. Which?\nA. w\nB. x\nB. y\nD. z\nAnswer: D")
    assert result.rows == [("", "Which?", "w|x|y|z", "D")]
    assert "labelled A, B, B, D" in result.notices


def test_high_numbers(load, three):
    frame = "Passage 999\n<FERRY>\n{}{}Passage 1000\n<BEES>\n{}"
    result = load("paper.txt", paper(frame=frame, numbers=(9999, 10000, 10001)))
    assert (result.rows, result.notices) == (three, "")


@pytest.mark.parametrize("space", ["\xa0", "\u202f", "\u2009"])
@pytest.mark.parametrize("name", ["paper-key-list.txt", "paper-inline-options.txt", "paper-line-numbers.md"])
def test_other_spaces(space, name, load, banks):
    text = (banks / "good" / name).read_text(encoding="utf-8")
    assert load(name, text.replace(" ", space)).bank == load(name, text).bank


@pytest.mark.parametrize("items", ["1. Boots\n2. A coat\n3. Lunch", "a) Boots\nb) A coat", "- Boots\n- A coat"])
@pytest.mark.parametrize("lead", ["Please pack the following:", "What should your child bring?"])
@pytest.mark.parametrize("close", ["We leave at six.", "Yours sincerely,\nMs Okafor"])
def test_a_letter_with_a_list_is_no_bank(items, lead, close, load):
    with pytest.raises(InputError, match="no multiple-choice questions"):
        load("letter.txt", f"Dear parents,\n\n<FERRY>\n\n{lead}\n{items}\n\n{close}\n")


@pytest.mark.parametrize("items", ["a) Boots\nb) A coat", "- Boots\n- A coat", "1. Boots\n2. A coat"])
@pytest.mark.parametrize("lead", ["Please pack the following:", "What should you bring?"])
def test_a_list_in_a_passage_is_no_question(items, lead, load):
    letter = f"<FERRY>\n\n{lead}\n{items}\n\nWe leave at six."
    result = load("paper.txt", f"{letter}\n\n{questions()[0]}")
    assert (result.passages, result.notices) == ([" ".join(letter.split())], "")


def test_a_sentence_in_the_stem_that_begins_with_an_article(load):
    result = load(
        "paper.txt", "1  Read this.\n   A sensor lights it at dusk.\n   What is dusk?\nA  noon\nB  evening\nC  dawn"
    )
    assert result.rows == [("", "Read this. A sensor lights it at dusk. What is dusk?", "noon|evening|dawn", None)]
