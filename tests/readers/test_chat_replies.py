import pytest

from whichone.readers.chat_replies import stated_letter, whole_reply, without_thinking

OPTIONS = ["blue", "red", "It was wrong", "Vitamin C"]


def letter(text, cut_off=False):
    found = stated_letter(without_thinking(text), OPTIONS, cut_off)
    return found and found[0]


@pytest.mark.parametrize(
    "text",
    [
        "#",
        " (#)\n",
        "**#**",
        "#.",
        "Option #",
        "#. The passage says so.",
        "#) because the others are not supported",
        "#\n\nThe passage rules out the rest.",
        '{"answer": "#"}',
        '```json\n{\n  "answer":"#"\n}\n```',
        "Answer: #",
        "**Answer:** #",
        "The answer is #",
        "The correct answer is **(#)** as the passage shows.",
        "The best option is #, not D.",
        "The answer to this question is clearly option #.",
        "The correct answer is:\n\n#",
        "I would choose #.",
        "# is correct.",
        "Not D, the answer is #",
        "Not D, but #.",
        "It isn't D. It is #.",
        "D is wrong, so # is the best answer.",
        "I don't think the answer is D. The answer is #.",
        "The answer is D. Wait, no. Final answer: #",
        "A. no\nB. no\nC. no\nD. no\nAnswer: #",
        "A kite was flown.\n\n#",
        r"$\boxed{#}$",
        "<answer>#</answer>",
        "<think>The answer is D.</think>#",
    ],
)
@pytest.mark.parametrize("given", "ABC")
def test_a_letter_that_is_the_answer(text, given):
    assert letter(text.replace("#", given)) == given


@pytest.mark.parametrize(
    "text",
    [
        "I cannot choose between A, B, C or D",
        "I cannot choose among A, B, C, D",
        "A or B",
        "A, B",
        "A/B",
        "The answer is A or B.",
        "The answer is A and C.",
        "The answer is either A or B",
        "Both A and B are right.",
        "Neither A nor B is correct.",
        "The answer is not A.",
        "Not A.",
        "A is wrong.",
        "A. This is incorrect.",
        "A is not correct",
        "Is the answer A?",
        "If the answer is A, the passage is odd.",
        "The answer is A. The answer is B.",
        "A. blue\nB. red",
        "A kite is not mentioned.",
        "I'm sorry. I can't discuss vitamin C.",
        "As an AI, I cannot answer.",
        "The answer is E",
        "<think>The answer is A",
        "",
    ],
)
def test_a_reply_with_no_answer(text):
    assert letter(text) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Let us take each option. A", None),
        ("A) blue: the passage says that", None),
        ("First, option A says that the kite", None),
        ("At first sight the answer is A, but the second", None),
        ("The answer is B because the kite", "B"),
    ],
)
def test_a_reply_that_was_cut_off(text, expected):
    assert letter(text, cut_off=True) == expected


def test_an_option_s_own_words_do_not_count_against_it():
    assert [letter("C. It was wrong"), letter("D. Vitamin C")] == ["C", "D"]
    assert [whole_reply(text, OPTIONS) for text in ("Red.", "b", "not red", "")] == ["B", "B", None, None]
