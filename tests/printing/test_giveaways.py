"""The second look for answers, in text that reading left to the students."""

import pytest

from whichone import Passage, Question
from whichone.core.layout import Block, Layout, Span
from whichone.printing.handout import Handout, files


def printed(*, below="", stem="", option="", end="", text="Mina rows to the island.", spans=()):
    """A student's copy of three questions. "{}" stands for a question's key."""
    questions = [
        Question(
            f"Who is {key.lower() * 3}?{stem.format(key)}",
            [f"Option {name * 3}" + option * (name == key.lower()) for name in "abc"],
            layout=Layout(before=(Block("direction", below.format(above)),) * bool(above and below)),
        )
        for above, key in zip(["", "B", "A"], "BAC", strict=True)
    ]
    after = (Block("other question", below.format("C") + end, spans=spans),) * bool(below or end)
    exam = next(files([Passage(text, questions, layout=Layout(after=after))], "exam.md", Handout()))
    return exam.content.decode().replace("\\", "").split(), exam.warnings


@pytest.mark.parametrize(
    "leak",
    [
        {"below": "Oikea vastaus: {}\nPerustelu: siksi"},
        {"stem": " [{}]"},
        {"stem": " (Answer: {})"},
        {"stem": " [Key {}]"},
        {"end": "【答案】例文：\nMy island\nIt is small.\n【解析】\n记叙文"},
        {"end": "4. 【答案】\nDear Tom,\nThe island is small."},
        {"end": "Sample answer\nFor example, an island."},
        {"option": " (oikein)"},
        {"end": "1. B 2. A 3. C"},
        {"end": "1-3 BAC"},
        {"end": "Answers\nNo.\t1\t2\t3\nKey\tB\tA\tC"},
        {"end": "Model answer: A rocky island."},
        {"end": "Teacher's notes\nGive two marks."},
        {"text": "Mina rows to the island.\nAnswer: B"},
    ],
    ids=str,
)
def test_an_answer_is_left_out_and_named(leak):
    (words, warnings), (clean, _) = printed(**leak), printed()
    assert (words, "looks like an answer" in warnings[0]) == (clean, True)


@pytest.mark.parametrize(
    "innocent",
    [
        {"end": "Answer: ________"},
        {"end": "Example: Where is Rome?\nAnswer: In Italy."},
        {"end": "1 2 3\nA A A\nB B B"},
        {"end": "1. cat a. chien\n2. dog b. oiseau\n3. bird c. chat"},
        {"text": "Question: Why row?\nAnswer: A boat is cheap.\nRoom 1 B, 2 A, 3 C"},
        {"option": "."},
        {"end": "Is it far?\nReason: ______\nHint: see line 2."},
    ],
    ids=str,
)
def test_what_only_resembles_one_stays(innocent):
    assert printed(**innocent)[1] == []


def test_the_choices_of_other_questions_lose_their_marks():
    words, _ = printed(end="She **rows**. True / False\n*A. Yes", spans=(Span(21, 26, "bold"),))
    assert words[-5:] == ["True", "/", "False", "A.", "Yes"]


def test_the_verdicts_on_true_or_false_statements_go_and_their_brackets_stay():
    statements = "4. Mina rows at six.（ {} ）\n5. The island is far.({})\n6. The boat is red. {}"
    words, warnings = printed(end=statements.format("√", "×", "T"))
    assert "".join(words).endswith("six.（）5.Theislandisfar.()6.Theboatisred.")
    assert "looks like an answer" in "".join(warnings)


def test_words_typed_into_blanks_go_and_the_blanks_stay():
    filled = "4. ___Mina___ rows at ___six___.\n5. The boat is __dark red__.\n6. She sees ___seals___ there."
    words, warnings = printed(end=filled)
    assert "".join(words).endswith("4.______rowsat______.5.Theboatis____.6.Shesees______there.")
    assert "Mina six" in "".join(warnings)


@pytest.mark.parametrize(
    "asked", ["Mina ___ to the ___.", "What does __init__ do?", "她___和___去。", "She ___(row)___ it."]
)
def test_empty_blanks_and_their_hints_stay(asked):
    words, warnings = printed(end="\n".join(f"{number}. {asked}" for number in (4, 5, 6)))
    assert "".join(words).count(asked.replace(" ", "")) == 3
    assert "looks like an answer" not in "".join(warnings)


def test_keys_that_reading_saw_and_could_not_use_are_warned_of():
    doubt = 'option B alone has "¤", as one option has in other questions; it may mark the key'
    bank = [Passage("", [Question("Who rows?", ["Tom", "Mina ¤"], notices=(doubt,))])]
    assert "may still show answers" in "".join(next(files(bank, "exam.md", Handout())).warnings)
