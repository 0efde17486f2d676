"""What a student chose in a saved quiz is no key, and nor are the first words of a listening script's lines."""

import pytest

QUESTIONS = [
    ("Where are the hives?", "On the roof", "In the garden", "At the fair", "By the gate"),
    ("How many jars were sold?", "Two", "Twelve", "Twenty", "Three"),
    ("What did the money buy?", "Jars", "Gloves", "Seeds", "Paint"),
    ("Who wants a third hive?", "A parent", "A pupil", "The head", "The caretaker"),
    ("When was the fair?", "In autumn", "In spring", "In June", "In winter"),
    ("Who was stung?", "A parent", "A pupil", "Nobody", "The cook"),
]
KEYS, CHOSEN = "ABCDAC", "BBDAAB"
MOODLE = "Question {n}\nAnswer saved\nMarked out of 1.00\nFlag question\n{stem}\nSelect one:"


def attempt(top="{n}. {stem}", chosen="{}", other="{}", under=""):
    lines = []
    for n, ((stem, *options), key, own) in enumerate(zip(QUESTIONS, KEYS, CHOSEN, strict=True), 1):
        lines.append(top.format(n=n, stem=stem))
        lines += [
            (chosen if at == own else other).format(f"{at}. {text}") for at, text in zip("ABCD", options, strict=True)
        ]
        lines.append(under.format(key=key, own=own, text=options["ABCD".index(key)]) + "\n")
    return "\n".join(lines)


def wording(result):
    return [(question.text, *question.options) for question in result.questions]


@pytest.mark.parametrize(
    "form",
    [
        {"under": "Your answer: {own}"},
        {"under": "我的答案：{own}"},
        {"chosen": "{} (your answer)"},
        {"chosen": "{} (Selected)"},
        {"top": MOODLE, "chosen": "● {}", "other": "○ {}"},
    ],
)
def test_a_student_s_choice_is_kept_apart(form, load):
    result = load("quiz.txt", attempt(**form))
    assert (wording(result), result.keys) == (QUESTIONS, "------")
    assert "".join(question.extra["chosen"] for question in result.questions) == CHOSEN
    assert all("what a student answered" in each.reason for each in result.summary.warnings)
    assert len(result.summary.warnings) == len(QUESTIONS)


@pytest.mark.parametrize(
    "form",
    [
        {"under": "Your answer: {own}   Correct answer: {key}"},
        {"under": "我的答案：{own} 正确答案：{key}"},
        {"chosen": "{} (your answer)", "under": "Answer: {key}"},
        {"top": MOODLE, "chosen": "● {}", "other": "○ {}", "under": "The correct answer is: {text}"},
    ],
)
def test_the_key_beside_a_student_s_choice_is_taken(form, load):
    result = load("quiz.txt", attempt(**form))
    assert (wording(result), result.keys, result.notices) == (QUESTIONS, KEYS, "")


@pytest.mark.parametrize(("heading", "keys"), [("Textos de la audición", "------"), ("Answer key", CHOSEN)])
def test_lines_that_only_begin_with_options_are_keys_only_under_such_a_heading(heading, keys, load):
    said = (question["ABCD".index(own) + 1] for question, own in zip(QUESTIONS, CHOSEN, strict=True))
    lines = [f"{n}. {text}. That is what the others all said." for n, text in enumerate(said, 1)]
    result = load("quiz.txt", "\n".join([attempt(), heading, *lines]))
    assert result.keys == keys
    assert ("only begin with the words of options" in result.notices) == (keys != CHOSEN)
