"""What we print reads back to the same bank, and so does an edit to it."""

from dataclasses import replace

import docx
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import whichone
from whichone import Passage, Question
from whichone.core.schema import LETTERS
from whichone.formats.reading import read_with_summary
from whichone.printing.document import tidied
from whichone.printing.handout import Handout, files

# Text that looks like our layout, or like the markup of some kind of file.
AWKWARD = [
    *("1. ", "12) ", "A. ", "(b) ", "B", "I", "Passage 2", "General questions", "Answer key", "No key", " – ", "Name:"),
    *("# ", "**", "_", "_____", "- ", "---", "===", "> ", "`", "[a](b)", "|", "\\", "&amp;", "&nbsp;", "<b>", "<br>"),
    *("#let x", "$", "@a", "//", "--", "...", '"', "'", "~", "\n", "\n\n", "\n    ", " ", "  ", "\u00a0", "\u00ad"),
    *(
        "ferry",
        "office",
        "a long stretch of plain words " * 4,
        "x" * 90,
        "“Zoë’s”",
        "e\u0301",
        "李明",
        "김민준",
        "Дима",
    ),
    *("محمد 8", "שרה", "शर्मा", "น้ำ", "\u200b"),
]
texts = st.lists(st.sampled_from(AWKWARD), max_size=6).map("".join).map(tidied)


@st.composite
def questions(draw):
    options = draw(st.lists(texts, min_size=2, max_size=5))
    return Question(draw(texts), options, draw(st.sampled_from(LETTERS[: len(options)])))


banks = st.lists(st.builds(Passage, texts, st.lists(questions(), min_size=1, max_size=3)), min_size=1, max_size=3)


def rows(bank):
    return [(passage.text, question) for passage in bank for question in passage.questions]


def through_memory(bank, suffix):
    exam, key = files(bank, f"exam.{suffix}", Handout())
    return read_with_summary(exam.name, content=exam.content, keys=key.name, keys_content=key.content)


@pytest.mark.parametrize(("suffix", "examples"), [("docx", 15), ("pdf", 20), ("html", 60), ("md", 60), ("txt", 60)])
def test_any_bank_reads_back(suffix, examples):
    @settings(max_examples=examples, phases=[Phase.generate])  # To shrink a failing PDF takes minutes.
    @given(banks)
    def check(bank):
        again, summary = through_memory(bank, suffix)
        assert (rows(again), summary.notices()) == (rows(bank), [])

    check()


def test_an_exam_keeps_its_title_numbers_emphasis_and_explanations(bank, suffix, tmp_path):
    numbers = iter(range(21, 26))
    bank = [replace(each, questions=[replace(q, label=str(next(numbers))) for q in each.questions]) for each in bank]
    whichone.write(bank, tmp_path / f"exam.{suffix}", title="Unit 3: “Trips”")
    again, summary = read_with_summary(tmp_path / f"exam.{suffix}", keys=tmp_path / f"exam.key.{suffix}")
    assert (again, summary.title, summary.notices()) == (bank, "Unit 3: “Trips”", [])
    assert [question.label for _, question in rows(again)] == ["21", "22", "23", "24", "25"]
    assert again[0].questions[1].emphasised == (() if suffix == "txt" else ("not",))


def test_keys_that_are_missing_unusable_or_like_an_option_read_back(suffix):
    asked = [
        Question("Which?", ["x", "y"]),
        Question("Which two?", ["x", "y", "z"], key_as_written="A, C"),
        Question("Which picture?", ["C", "A", "B"], "A"),
        Question("Which letter?", [f"letter {letter}" for letter in LETTERS], "Z"),
    ]
    assert through_memory([Passage("", asked)], suffix)[0] == [Passage("", asked)]


def test_layout_1_still_opens(suffix, bank, root, read_back):
    assert read_back(root / "tests" / "fixtures" / "printed" / f"layout-1.{suffix}") == bank


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8", newline="\r\n")


@pytest.mark.parametrize("suffix", ["html", "md", "txt"])
def test_an_edit_is_read(bank, suffix, tmp_path, read_back):
    whichone.write(bank, exam := tmp_path / f"exam.{suffix}")
    edit(exam, "It was cheap.", "It was free.")
    again = read_back(exam)
    assert (again[0].questions[0].options[0], again[1:]) == ("It was free.", bank[1:])


def test_a_key_typed_under_a_question_is_a_key(bank, tmp_path):
    whichone.write(bank, exam := tmp_path / "exam.txt")
    edit(exam, "C. Seeds\n", "C. Seeds\n   Answer: C\n")
    assert whichone.read(exam)[1].questions[0] == Question("What did they buy?", ["Hives", "Jars", "Seeds"], "C")


def test_options_made_bold_in_word_are_keys(bank, tmp_path):
    whichone.write(bank, exam := tmp_path / "exam.docx")
    opened = docx.Document(exam)
    right = {f"{question.key}.\t{question.options[question.key_index]}" for _, question in rows(bank)}
    for paragraph in opened.paragraphs:
        if paragraph.text in right:
            paragraph.runs[0].bold = True
    opened.save(exam)
    again = [(question.text, question.options, question.key) for _, question in rows(whichone.read(exam))]
    assert again == [(question.text, question.options, question.key) for _, question in rows(bank)]


def test_the_key_of_another_version_is_pointed_out(bank, suffix, tmp_path):
    whichone.write(bank, tmp_path / f"exam.{suffix}", versions=2)
    _, summary = read_with_summary(tmp_path / f"exam-v1.{suffix}", keys=tmp_path / f"exam-v2.key.{suffix}")
    assert "check that this is the key to this very version" in "\n".join(summary.notices())


def test_a_key_given_in_place_of_the_exam_is_named(suffix, root):
    with pytest.raises(whichone.InputError, match="is an answer key"):
        whichone.read(root / "tests" / "fixtures" / "printed" / f"layout-1.key.{suffix}")
