"""A good file is read as it was meant. Any other gives a bank that reads back equal once written, or a refusal."""

import csv
import io
import json
import random
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from whichone.core.schema import LETTERS, InputError, Passage, Question
from whichone.formats import bank_lines
from whichone.formats.reading import read_with_summary
from whichone.formats.registry import INPUT_FORMATS

SEEDED = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
SAMPLES = sorted((Path(__file__).parents[1] / "fixtures/banks/good").iterdir())
PIECES = [
    *"\n\n\n\n\t,;|\"'{}[]()<>=~#*\\:%&.?- \0\r²①",
    *(
        "\nA. ",
        "\nB. ",
        "\nC) ",
        "\n1. ",
        "\n2. ",
        "\n5  ",
        "\nAnswer: ",
        "\nAnswers\n",
        "1-3 AB",
        "Passage 1",
        "Why?",
        "::",
        "%50%",
        "\n- ",
    ),
    *(
        "question,a,b,key\n",
        "options",
        "SAME",
        "[html]",
        "<![",
        "&#",
        "\n|--|--|\n",
        "```",
        "\n# ",
        "// whichone passage {}\n",
        "B",
        "0",
    ),
]
NAMES = [
    "question",
    "questions",
    "options",
    "answers",
    "answer",
    "passage",
    "passages",
    "article",
    "text",
    "label",
    "id",
    "a",
    "b",
    "correct",
    "key",
    "distractors",
    "passage_id",
    "choice",
    "level",
]
JSON = st.recursive(
    st.sampled_from([None, True, 0, 1, 2.5, "", "A", "Why?", "x|y", ["x", "y"]]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(NAMES), inner, max_size=5),
    max_leaves=15,
)


WORDS = st.sampled_from(["ferry", "the", "café", "Mina's", "None", "12", "a", "C", "well-known", "north,", '"stars"'])
TYPED = ["{number}. {stem}", "Q{number}) {stem}", "Question {number}\n{stem}"]
LABELLED = ["{letter}. {option}", "({lower}) {option}", "{lower}) {option}", "- {letter}) {option}"]


def sentences(fewest, most, end):
    return st.lists(WORDS, min_size=fewest, max_size=most).map(lambda words: f"She saw {' '.join(words)} there{end}")


@st.composite
def questions(draw):
    options = draw(st.lists(sentences(0, 4, "."), min_size=2, max_size=5))
    return Question(draw(sentences(1, 8, "?")), options, draw(st.sampled_from(LETTERS[: len(options)])))


BANKS = st.lists(
    st.builds(Passage, sentences(25, 40, "."), st.lists(questions(), min_size=1, max_size=3)),
    min_size=1,
    max_size=3,
    unique_by=lambda passage: passage.text,
)


def flat(bank):
    return [(passage.text, each.text, each.options, each.key) for passage in bank for each in passage.questions]


@SEEDED
@given(BANKS, st.sampled_from(TYPED), st.sampled_from(LABELLED), st.sampled_from(["\n", "\n\n", "\r\n"]), st.booleans())
def test_a_typed_paper_is_read(bank, typed, labelled, line_end, keys_at_the_end):
    lines, keys = [], []
    for passage in bank:
        lines += [passage.text, ""] if keys_at_the_end else ["Read the passage.", passage.text, ""]
        for question in passage.questions:
            keys.append(f"{len(keys) + 1}. {question.key}")
            lines += typed.format(number=len(keys), stem=question.text).split("\n")
            for letter, option in zip(LETTERS, question.options, strict=False):
                lines.append(labelled.format(letter=letter, lower=letter.lower(), option=option))
            lines += [""] if keys_at_the_end else [f"Answer: {question.key}", ""]
    lines += ["Answer key", *keys] if keys_at_the_end else []
    read, summary = read_with_summary("upload", content=line_end.join(lines).encode())
    assert flat(read) == flat(bank)
    assert all("the questions around it have" in notice for notice in summary.notices())


@SEEDED
@given(BANKS, st.sampled_from(",;\t"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]), st.booleans())
def test_a_sheet_is_read(bank, separator, encoding, key_first):
    rows = [["Passage", "Question", *(f"Option {letter}" for letter in "ABCDE"), "Correct answer"]]
    rows += [[passage, stem, *options, *[""] * (5 - len(options)), key] for passage, stem, options, key in flat(bank)]
    sheet = io.StringIO()
    csv.writer(sheet, delimiter=separator).writerows([row[-1], *row[:-1]] if key_first else row for row in rows)
    read, summary = read_with_summary("upload", content=sheet.getvalue().encode(encoding))
    assert (flat(read), summary.notices()) == (flat(bank), [])


@SEEDED
@given(BANKS, st.sampled_from([("context", "prompt", "choices"), ("story", "quiz", "answers")]))
def test_a_quiz_apps_json_is_read(bank, names):
    def item(question):
        options = zip(LETTERS, question.options, strict=False)
        return {
            names[1]: question.text,
            names[2]: [{"text": text, "correct": x == question.key} for x, text in options],
        }

    quiz = [{names[0]: passage.text, "items": list(map(item, passage.questions))} for passage in bank]
    assert flat(read_with_summary("upload", content=json.dumps(quiz).encode())[0]) == flat(bank)


def is_read(data, **options):
    """Whether there is a bank. One that is read comes back equal from our format, and a refusal says what to do."""
    try:
        bank, summary = read_with_summary("upload", content=data, **options)
    except InputError as error:
        assert error.cause and error.remedy and error.place
        return False
    assert summary.questions == len(flat(bank)) > 0
    assert read_with_summary("again", content="\n".join(bank_lines(bank)).encode())[0] == bank
    return True


@SEEDED
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join).map(str.encode) | st.binary(max_size=40))
def test_any_text_in_any_format(data):
    for name in (None, *(format.name for format in INPUT_FORMATS if format.is_text)):
        is_read(data, format=name)


@SEEDED
@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_any_text_after_a_good_question_leaves_it_readable(text):
    assert is_read(f"1. Why?\nA. x\nB. y\nAnswer: B\n\n{text}".encode(), format="text", encoding="utf-8")


@settings(SEEDED, max_examples=200)
@given(JSON)
def test_any_json(value):
    is_read(json.dumps(value).encode())
    assert is_read(json.dumps([{"question": "Why?", "options": ["x", "y"], "about": value}]).encode())


@pytest.mark.parametrize("path", [path for path in SAMPLES if ".key." not in path.name], ids=lambda path: path.name)
def test_a_damaged_sample(path):
    assert is_read(path.read_bytes())
    chance = random.Random(path.name)
    for _ in range(20):
        data = bytearray(path.read_bytes())
        for _ in range(chance.randint(1, 6)):
            start = chance.randrange(len(data) + 1)
            data[start : start + chance.choice([0, 1, 10, 200])] = chance.choice(PIECES).encode()
        is_read(bytes(data))
