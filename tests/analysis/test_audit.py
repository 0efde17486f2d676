import random

import pytest
import scripted

import whichone
from whichone import InputError, Passage, Question

TEXT = "The ferry left at six. It was late, and it was full. Bus line 12 met it at the harbour."
OPTIONS = ["At six", "At ten", "At noon"]


def ask(text="When did the ferry leave?", options=OPTIONS, key="A", **more):
    return Question(text, options, key, **more)


def checks(*questions, passage=TEXT, reader=None):
    return [
        (found.check, found.index) for found in whichone.audit(reader, [Passage(passage, questions)]) if found.flagged
    ]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        (ask(), None),
        (ask(key=None), "no-key"),
        *((ask(key=None, key_as_written=key), "several-keys") for key in ("A, C", "AB", "a and b", "1;3", "A/B")),
        *((ask(key=None, key_as_written=key), "key-not-an-option") for key in ("E", "12", "At dawn", "TBD")),
        (ask(options=["At six", "At ten", " At  ten"]), "duplicate-option"),
        (ask(options=["At six", "at six.", "At ten"]), "duplicate-option"),
        (ask(options=["-1", "1", "1.5", "15", ".", "..."]), None),
        (ask("What does the underlined word mean?"), "lost-reference"),
        (ask('What does the underlined word "it" mean?'), "lost-reference"),
        (ask("What does the underlined word “harbour” mean?"), None),
        (ask("In lines 3-5, the writer suggests that"), "lost-reference"),
        (ask("Where did line 12 stop?"), None),
        (ask("Was the captain bold?"), None),
    ],
)
def test_checks_of_one_question(question, expected):
    assert checks(question) == ([(expected, 0)] if expected else [])


def test_underlining_that_survived_is_not_lost():
    assert checks(ask("What does the underlined word mean?"), passage="It was <u>late</u>.") == []


def test_a_passage_is_missing_only_where_one_is_expected():
    assert checks(ask(), passage="") == []
    assert checks(ask("According to the passage, when?"), passage="") == [("missing-passage", 0)]
    assert [found.index for found in whichone.audit(None, [Passage(TEXT, [ask()]), Passage("", [ask("Why?")])])] == [1]


@pytest.mark.parametrize(
    ("second", "repeated"),
    [
        (ask(), True),
        (ask(key="B"), True),
        (ask("when did the  ferry leave", OPTIONS[::-1], "C"), True),
        (ask("When did that ferry leave?"), True),
        (ask(options=["At six", "Never", "On Sunday morning"]), True),
        (ask("When did the ferry land?", key="B"), False),
        (ask(options=["In spring", "Never", "On Sunday"]), False),
        (ask("What time was the bus due?"), False),
    ],
)
def test_repeated_questions(second, repeated):
    assert checks(ask(), second) == [("duplicate-question", 1)] * repeated


def test_a_repeat_is_found_far_away_but_not_on_another_passage():
    generator = random.Random(0)

    def words():
        return " ".join("".join(generator.choices("abcdefghijklmnop", k=5)) for _ in range(3))

    filler = [Passage(TEXT, [ask(words(), [words(), words()], "AB"[n % 2])]) for n in range(300)]
    other = Passage("The train to the coast leaves at six.", [ask()])
    bank = [Passage(TEXT, [ask(source="row 2")]), *filler, other, Passage(TEXT + " Yes.", [ask()])]
    (found,) = (found for found in whichone.audit(None, bank) if found.check == "duplicate-question")
    assert (found.index, found.message) == (302, "It repeats row 2.")


def numbered(keys, options):
    return [ask(f"What is item {n}?", options, key) for n, key in enumerate(keys)]


def test_patterns_need_significance():
    even, uneven = ["aa", "bb", "cc", "dd"], ["the longest", "bb", "cc", "dd"]
    assert checks(*numbered("AAAB", even)) == checks(*numbered("ABCD" * 10, uneven)) == []
    assert checks(*numbered("AAAAABCD" * 4, even)) == [("key-skew", None)]
    assert checks(*numbered("AAAAABCD" * 4, uneven)) == [("key-skew", None), ("longest-option", None)]
    assert (
        checks(*numbered("AB" * 30, ["aa", "bb"]), *[ask(f"Number {n}?", even, "ABCD"[n % 4]) for n in range(8)]) == []
    )


@pytest.mark.parametrize(
    "passage",
    [
        "Die Fähre fuhr um sechs Uhr ab. Sie war verspätet und sehr voll, und niemand konnte schlafen.",
        "El barco salió a las seis. Llegó tarde y estaba lleno, y nadie pudo dormir esa noche.",
        "渡船六点出发。它晚点了。",
    ],
)
def test_the_model_is_not_asked_about_other_languages(passage):
    assert checks(ask(), passage=passage, reader=scripted.reader(lambda *_: 1 / 0)) == [("not-english", 0)]


def test_english_without_small_words_is_english():
    assert (
        checks(ask(), passage="Opening hours: Monday to Friday, nine until five. Children free. Tickets online.") == []
    )


def test_the_model_s_doubts_are_ranked_and_explained():
    beliefs = {
        "sound": [0.8, 0.1, 0.1],
        "wrong": [0.02, 0.9, 0.08],
        "torn": [0.47, 0.05, 0.48],
        "easy": [0.96, 0.02, 0.02],
    }
    reader = scripted.reader(lambda passage, q: beliefs[q.text] if passage or q.text == "easy" else [1 / 3] * 3)
    too_many = ask("nine", list("abcdefghi"))
    findings = whichone.audit(reader, [Passage(TEXT, [*map(ask, beliefs), too_many])])
    assert [(found.check, found.index, found.flagged) for found in findings] == [
        ("not-checked", 4, True),
        *(("suspect-key", index, index == 1) for index in (1, 2, 0, 3)),
        ("ambiguous", 2, True),
        ("answerable-without-passage", 3, True),
    ]
    wrong = findings[1]
    assert (wrong.score, wrong.answer, wrong.confidence) == (pytest.approx(0.98), "B", pytest.approx(0.9))
    assert wrong.message == "scripted prefers B (90%) to the key, A (2%)."
    assert TEXT[wrong.evidence.start : wrong.evidence.end] == wrong.evidence.text


@pytest.mark.parametrize(
    ("belief", "scores"),
    [([0.35, 0.6, 0.05], [0.84]), ([0.45, 0.3, 0.25], []), ([0.02, 0.49, 0.49], []), ([0.5, 0.5], [])],
)
def test_ambiguous_needs_the_key_and_one_other_to_hold_nearly_all_the_belief(belief, scores):
    bank = [Passage(TEXT, [Question("Which?", ["red", "blue", "green"][: len(belief)], "A")])]
    findings = whichone.audit(scripted.reader(lambda *_: belief), bank)
    assert [found.score for found in findings if found.check == "ambiguous"] == pytest.approx(scores)


def test_the_second_look_judges_only_the_top_again():
    first = scripted.reader(lambda _, q: [0.02, 0.98] if int(q.text) < 6 else [0.7, 0.3])
    second = scripted.reader(lambda _, q: [0.01, 0.99] if q.text == "3" else [0.8, 0.2], "large")
    bank = [Passage(TEXT, [ask(str(n), ["x", "y"]) for n in range(30)])]
    findings = [found for found in whichone.audit(first, bank, second_look=second) if found.check == "suspect-key"]
    assert [found.index for found in findings if found.flagged] == [3]
    assert sorted(found.index for found in findings if found.message.startswith("large")) == list(range(6))


def test_a_threshold_is_a_probability():
    with pytest.raises(InputError, match="from 0 to 1"):
        whichone.audit(None, [], threshold=90)
