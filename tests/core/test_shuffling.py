import random

import pytest

from whichone.core.remarks import with_earlier_key_noted
from whichone.core.schema import Question
from whichone.core.shuffling import may_shuffle, movable_groups, referring_options, reordered, shuffled_order

PLAIN = ["The ferry", "The bridge", "The tunnel", "The ford"]


@pytest.mark.parametrize(
    "last",
    [
        "All of the above",
        "none of the above.",
        "None of the above choices .",
        "All the above",
        "All above",
        "All of these",
        "None of them.",
        "Both",
        "Neither",
        "All of the above are true.",
        "All the answers above",
        "All are correct",
        "All that is mentioned above",
        "The above three.",
        "all of the things above",
        "We must follow all the rules above.",
        "None of the other options",
        "All the other three answers are wrong",
        "All other choices",
        "No other answer is correct.",
        "以上都对",
        "Todas las anteriores",
    ],
)
def test_an_option_about_the_rest_stays(last):
    question = Question("How?", [*PLAIN, last])
    assert referring_options(question) == {4}
    assert movable_groups(question) == [[0, 1, 2, 3]]


@pytest.mark.parametrize(
    "last",
    [
        "Both A and B",
        "A and B.",
        "(a) and (b)",
        "Neither A nor B",
        "A&B",
        "A, B",
        "a or b",
        "both A andB",
        "A和B",
        "Only A and B are correct",
        "Options A and B",
        "A but not B",
        "Both 1 and 2",
        "He took both A and B.",
        "A-B",
    ],
)
def test_named_options_stay_with_the_one_that_names_them(last):
    question = Question("How?", [*PLAIN, last])
    assert referring_options(question) == {4}
    assert movable_groups(question) == [[2, 3]]


@pytest.mark.parametrize(
    "last",
    [
        "A storm",
        "At 8 a.m.",
        "No",
        "Two",
        "3",
        "It's a boat",
        "I",
    ],
)
def test_ordinary_options_move(last):
    assert movable_groups(Question("How?", [*PLAIN, last])) == [[0, 1, 2, 3, 4]]


@pytest.mark.parametrize(
    "last",
    ["Above the clouds", "All of the children", "Vitamin C", "1-2", "Both boys were late.", "She had no other choice."],
)
def test_an_option_that_only_might_refer_to_others_is_not_called_referring(last):
    assert referring_options(Question("How?", [*PLAIN, last])) == set()


@pytest.mark.parametrize(
    "last",
    [
        "A and B are both true",
        "A y B",
        "Cả A và B",
        "a et b",
        "A와 B",
        "Ａ、Ｂ两项",
        "А и Б",
        "AB",
        "①②",
        "(1) und (2)",
    ],
)
def test_a_bare_label_pins_what_it_could_mean_in_any_language(last):
    assert movable_groups(Question("How?", [*PLAIN, last])) == [[2, 3]]


@pytest.mark.parametrize(
    "last",
    [
        "All of the previous",
        "All of these reasons",
        "Every one of them",
        "They are all correct",
        "Some other reason",
        "Both the ferry and the bridge are right",
        "Each of the three things that are listed in the other choices",
        "Tất cả các ý trên",
        "Kaikki edellä mainitut",
        "Mindegyik válasz helyes",
        "위의 보기 전부",
    ],
)
def test_a_last_option_moves_only_if_it_is_known_to_be_free(last):
    question = Question("How?", [*PLAIN, last])
    assert (movable_groups(question, "She crossed."), may_shuffle(question)) == ([[0, 1, 2, 3]], False)


def test_options_in_another_language_move_if_the_passage_has_their_words():
    assert may_shuffle(Question("¿Qué lleva?", ["Pan", "Leche", "Cartas viejas"]), "Lleva pan y cartas viejas.")


def test_options_that_name_texts_stay():
    assert movable_groups(Question("Where?", ["Passage A", "Passage B", "Both passages", "Neither passage"])) == []


def test_a_remark_says_which_key_it_was_written_for_until_that_key_returns():
    extra = {"explanation": "It floats.", "option_feedback": ["Yes!", ""], "points": "2"}
    noted = with_earlier_key_noted(with_earlier_key_noted(extra, "ferry", "ford"), "ford", "bridge")
    assert noted["explanation"] == "[Written for the earlier key, “ferry”.] It floats."
    assert with_earlier_key_noted(noted, "bridge", "ferry") == extra


def test_nothing_crosses_an_option_about_those_above_it():
    assert movable_groups(Question("How?", ["x ray", "y ray", "Both of the above", "Sound", "Heat"])) == [
        [0, 1],
        [3, 4],
    ]


@pytest.mark.parametrize(
    "question",
    [
        Question("Which picture?", ["A", "B", "C"]),
        Question("How?", [*PLAIN[:3], "The first two"]),
        Question("How?", PLAIN, key_as_written="A, C"),
    ],
)
def test_some_questions_keep_their_whole_order(question):
    assert movable_groups(question) == []


def test_an_option_named_by_the_stem_stays():
    assert movable_groups(Question("Why is option B unlikely?", PLAIN)) == [[0, 2, 3]]


@pytest.mark.parametrize(
    ("explanation", "moves"),
    [
        ("B is right, and D is too deep.", "B is now C, D is now A"),
        ("A is right.", "A is now B"),
        ("The answer is A as line 2 shows.", "A is now B"),
        ("A ferry is named in line 2.", ""),
    ],
)
def test_an_explanation_says_where_its_letters_went(explanation, moves):
    question = Question("How?", PLAIN, "B", extra={"explanation": explanation, "option_feedback": ["a", "b"]})
    assert movable_groups(question) == [[0, 1, 2, 3]]
    assert reordered(question, [3, 0, 1, 2]).extra == {
        "explanation": explanation + f" (The options were shuffled: {moves}.)" * bool(moves),
        "option_feedback": ["", "a", "b", ""],
    }


def test_the_key_follows_its_option_into_every_order():
    question, chance = Question("How?", [*PLAIN[:3], "All of the above"], "B"), random.Random(0)
    shuffled = {reordered(question, shuffled_order(question, chance)) for _ in range(100)}
    assert len(shuffled) == 6
    assert {(each.options[each.key_index], each.options[3]) for each in shuffled} == {
        ("The bridge", "All of the above")
    }
