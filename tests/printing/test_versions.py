from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import whichone
from whichone import Passage, Question
from whichone.core.schema import LETTERS
from whichone.printing.handout import Handout, files
from whichone.printing.numbering import questions_of
from whichone.printing.versions import versions


def meaning(option, options):
    """The options that one stands for."""
    if option.endswith("of the above"):
        return option, frozenset(meaning(other, options) for other in options[: options.index(option)])
    if option.startswith("Both "):
        return "both", frozenset(options[LETTERS.index(letter)] for letter in (option[5], option[-1]))
    return option


def meanings(bank):
    return {
        question.text: (
            passage.text,
            {meaning(option, question.options) for option in question.options},
            meaning(question.options[question.key_index], question.options),
        )
        for passage in bank
        for question in passage.questions
    }


@st.composite
def banks(draw):
    def question(name):
        options = ["ferry", "bridge", "tunnel", "ford"][: draw(st.integers(3, 4))]
        options += draw(st.sampled_from([[], ["Both A and B"], ["Both A and C"], ["Both B and C"]]))
        options += draw(st.sampled_from([[], ["All of the above"], ["All of the above", "None of the above"]]))
        return Question(f"How far is {name}?", options, draw(st.sampled_from(LETTERS[: len(options)])))

    sizes = draw(st.lists(st.integers(1, 3), min_size=1, max_size=3))
    return [Passage(f"Text {at}", [question(f"{at}.{n} miles") for n in range(size)]) for at, size in enumerate(sizes)]


@settings(max_examples=50)
@given(banks(), st.integers())
def test_every_version_asks_the_same_and_has_the_same_answers(bank, seed):
    for version in versions(bank, 3, seed):
        assert meanings(version.bank) == meanings(bank)
        stems = [questions_of(bank)[origin].text for origin in version.origins]
        assert [question.text for question in questions_of(version.bank)] == stems


def drawn(bank, how_many, seed):
    return [tuple(version.bank) for version in versions(bank, how_many, seed)]


def test_a_seed_gives_its_own_versions_however_many_are_asked_for(bank):
    assert drawn(bank, 2, 7) == drawn(bank, 5, 7)[:2] != drawn(bank, 2, 8)
    assert len(set(drawn(bank, 5, 7))) == 5


def test_a_seed_gives_the_same_exam_in_every_release(bank):
    (version,) = versions(bank[:2], 1, 7)
    assert (version.origins, "".join(question.key for question in questions_of(version.bank))) == (
        [2, 3, 0, 1],
        "BCBB",
    )


def test_each_version_reads_back_with_its_key(bank, suffix, tmp_path, read_back):
    whichone.write(bank, tmp_path / f"exam.{suffix}", versions=2, seed=7)
    assert len(list(tmp_path.iterdir())) == 4
    assert [tuple(read_back(tmp_path / f"exam-v{number}.{suffix}")) for number in (1, 2)] == drawn(bank, 2, 7)


@pytest.mark.parametrize(
    ("text", "stems"),
    [
        ("She took the __1__ to the __2__ at __3__.", ["Blank one", "Blank two", "Blank three"]),
        ("She took the _ to the _ at _.", ["", "", ""]),
        ("She took the ferry.", ["Who?", "How?", "Which line supports your answer to the previous question?"]),
        ("She took the (1) to the (2) at (3).", ["Pick a noun.", "Pick a place.", "Pick a time."]),
        ("She took the ferry.", ["Who?", "How?", "Why is the answer to question 2 odd?"]),
        ("She took the ferry.", ["Who?", "How?", "Which line supports No. 2?"]),
        ("She took the ferry.", ["Who?", "How?", "Look again at question one. Why?"]),
        ("She took the ferry.", ["Who?", "Part A: How?", "Part B: Which line shows it?"]),
        ("Tomó el barco.", ["¿Quién viaja?", "¿Cómo viaja?", "¿Qué frase apoya la respuesta anterior?"]),
        ("Aufgaben 1 bis 2: Absatz eins. She took the ferry.", ["Who?", "How?", "Why?"]),
    ],
)
def test_questions_that_depend_on_their_order_keep_it(text, stems):
    bank = [Passage(text, [Question(stem, ["ferry", "bridge", "ford"]) for stem in stems])]
    assert [version.origins for version in versions(bank, 5, 0)] == [[0, 1, 2]] * 5


@pytest.mark.parametrize("stem", ["How does Text 2 differ?", "What do both passages say?", "Why is No. 3 odd?"])
def test_passages_stay_when_a_question_names_one_or_a_number(stem):
    bank = [Passage(text, [Question(stem if text == "One" else "Who?", ["x", "y"])]) for text in ("One", "Two", "Six")]
    assert {tuple(version.origins) for version in versions(bank, 5, 0)} == {(0, 1, 2)}


def test_a_version_that_must_repeat_another_says_so():
    made = files([Passage("", [Question("Which?", ["ferry", "ford"])])], "exam.txt", Handout(versions=3))
    assert ["is the same as version" in "".join(file.warnings) for file in made] == [False, False, True]


def test_the_key_leads_back_to_the_teachers_own_number_and_letter(bank):
    asked = [replace(question, label=label) for question, label in zip(bank[0].questions, ["4", "9"], strict=True)]
    _, key = files([Passage("", asked)], "exam.txt", Handout(versions=1, seed=7, evidence={1: "It was loud."}))
    entry = "– quiet\n      Supporting sentence: “It was loud.”\n      In the original: question 9, option D"
    assert (entry in key.content.decode(), "Answer key to version 1 (shuffle number 7)" in key.content.decode()) == (
        True,
        True,
    )
