"""The saved samples, told apart by their content."""

from pathlib import Path

import pytest

from whichone.core.schema import InputError

GOOD = sorted(
    path.name for path in (Path(__file__).parents[1] / "fixtures/banks/good").iterdir() if ".key." not in path.name
)


@pytest.mark.parametrize("name", GOOD)
def test_a_sample_is_read_whatever_its_name(name, banks, load):
    path = banks / "good" / name
    keys = path.with_suffix(f".key{path.suffix}")
    expected = load(banks / "expected.jsonl").rows
    assert len(expected) == 5
    for called in (name, "upload", "wrong.csv", "wrong.xlsx"):
        result = load(called, path.read_bytes(), keys=keys if keys.exists() else None)
        assert result.rows == expected
        assert len(result.bank) == 2
        assert all(question.source.startswith(f"{called}, ") for question in result.questions)
        assert len(result.notices.splitlines()) == (name == "reading.gift")


@pytest.mark.parametrize(
    ("name", "cause", "remedy"),
    [
        ("empty.csv", "empty", "Save the questions"),
        ("no-questions.txt", "no multiple-choice questions", "Expected questions such as"),
        ("key-zero-or-one-based.csv", "numbers from 0 or numbers from 1", "--key-style 1-based"),
        ("cut-short.json", "cut short", "again"),
        ("no-option-columns.csv", 'among "passage", "question"', "--columns"),
    ],
)
def test_a_bad_sample_is_refused_with_place_cause_and_remedy(name, cause, remedy, banks, load):
    with pytest.raises(InputError) as refusal:
        load(banks / "bad" / name)
    assert name in refusal.value.place
    assert cause in refusal.value.cause
    assert remedy in refusal.value.remedy


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"\xd0\xcf\x11\xe0" + bytes(600), "old Word file"),
        (rb"{\rtf1 1. Why?}", "Rich Text"),
        (b"PK\3\4 and no more", "cannot be opened"),
        (b"%PDF-1.4 and no more", "cannot be opened"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "photo or a scan.*text recognition"),
        (b"\xff\xd8\xff\xe0" + bytes(range(256)), "photo or a scan.*text recognition"),
        (b"\0\0\0\x18ftypheic" + bytes(range(256)), "photo or a scan.*text recognition"),
        (bytes(range(256)), "not text"),
    ],
)
def test_other_kinds_of_file_are_named(content, cause, load):
    with pytest.raises(InputError, match=cause):
        load("paper", content)


def test_a_named_format_overrides_the_guess(load):
    text = "One?\nA) x\nB) y\nANSWER: A\n\nTwo?\nA) x\nB) y\nANSWER: B\n\nThree?\nA) x\nB) y\n"
    assert load("quiz.txt", text).keys == "AB"
    assert load("quiz.txt", text, format="text").keys == "AB-"


@pytest.mark.parametrize("option", ["format", "encoding", "key_style", "columns"])
def test_a_wrong_override_is_refused(option, load):
    with pytest.raises(InputError, match="nonsense"):
        load("bank.csv", "question,a,b\nWhy?,x,y", **{option: "nonsense"})


def test_an_empty_key_file_is_refused(load, tmp_path):
    (tmp_path / "keys.txt").touch()
    with pytest.raises(InputError, match=r"keys\.txt"):
        load("bank.csv", "question,a,b\nWhy?,x,y", keys=tmp_path / "keys.txt")
