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
        (ask(options=["At six", " ", ""]), "empty-option"),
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
    assert set(checks(question)) == ({(expected, 0)} if expected else set())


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
    bank = [Passage(TEXT, [ask(label="22")]), *filler, other, Passage(TEXT + " Yes.", [ask()])]
    (found,) = (found for found in whichone.audit(None, bank) if found.check == "duplicate-question")
    assert (found.index, found.message) == (302, "It repeats Question 22.")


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


def test_a_large_bank_s_lean_is_measured_without_overflow():
    assert checks(*numbered("AAB" * 700, ["aa", "bb"])) == [("key-skew", None)]


def test_checks_can_be_turned_off_by_name():
    bank = [Passage(TEXT, [ask(options=["At six", "At six"], key=None)])]
    assert [found.check for found in whichone.audit(None, bank, skip=["no-key"])] == ["duplicate-option"]
    with pytest.raises(InputError, match="Did you mean no-key"):
        whichone.audit(None, bank, skip=["nokey"])


def test_a_threshold_is_a_probability():
    with pytest.raises(InputError, match="from 0 to 1"):
        whichone.audit(None, [], threshold=90)


@pytest.mark.parametrize(
    ("passage", "stem", "expected"),
    [
        ("", "What does the passage say of Ann?", ["look-at"]),
        ("", "Where does the conversation take place?", ["advice"]),
        ("", "Plums are very _____.", ["advice"]),
        ("Ann rowed.\nBo swam.", "Who is in paragraph 3?", ["look-at"]),
        ("Ann rowed\nBo swam.", "Who is in paragraph 2?", ["advice"]),
        ("Ann rowed.\nBo swam.", 'What does "swam" mean in paragraph 1?', ["advice"]),
        ("Ann rowed.", 'Read the dictionary entry: row "verb". Which meaning is used in the story?', []),
    ],
)
def test_what_real_papers_do_on_purpose_gets_only_advice(passage, stem, expected):
    bank = [
        Passage(text, [Question(asked, ["Ann", "Bo"], "A")]) for text, asked in (("Cy sang.", "Who?"), (passage, stem))
    ]
    assert [found.severity for found in whichone.audit(None, bank)] == expected
