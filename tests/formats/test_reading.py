import gzip
import io
import json
import logging
import shutil
import sys
from collections import Counter

import pytest

from whichone import Passage, Question
from whichone.core.schema import InputError
from whichone.formats import limits, read
from whichone.formats.summary import Notice, Summary

PAPER = "1. Which?\nA. x\nB. y\n"


@pytest.fixture
def race(tmp_path):
    for name in ("test/high/10", "test/high/9", "test/middle/1", "dev/high/2"):
        path = tmp_path / "RACE" / f"{name}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        count = 0 if name.endswith("10") else 1
        lists = {
            "questions": ["1. It is  _  ."] * count,
            "options": [["A. x ", "B. y", "B. y", ""]] * count,
            "answers": ["D"] * count,
        }
        path.write_text(json.dumps(lists | {"article": " Text.\n", "id": f"{path.parent.name}{path.name}"}))
    return tmp_path / "RACE"


@pytest.mark.parametrize("kind", ["gztar", "zip", "tar"])
def test_an_archive_reads_as_its_folder_does(kind, race):
    archive = shutil.make_archive(str(race), kind, race.parent, "RACE")
    bank = read(f"{archive}:test")
    assert bank == read(race / "test") == read(f"{race}:test")
    assert [(p.id, p.level, len(p.questions)) for p in bank] == [
        ("high9.txt", "high", 1),
        ("high10.txt", "high", 0),
        ("middle1.txt", "middle", 1),
    ]
    assert read(f"{archive}:test/high") == read(race / "test/high") == bank[:2]
    assert read(f"{archive}:test/high/9.txt") == read(race / "test/high/9.txt") == bank[:1]
    assert len(read(archive)) == 4
    with pytest.raises(InputError, match="dev, dev/high, test, test/high, test/middle"):
        read(f"{archive}:tes")


def test_race_is_kept_exactly(race):
    (passage,) = read(race / "dev")
    assert (passage.text, passage.questions[0].text, passage.questions[0].options) == (
        " Text.\n",
        "1. It is  _  .",
        ("A. x ", "B. y", "B. y", ""),
    )


def test_a_folder_says_what_it_did_not_read(tmp_path, load):
    files = {
        "a.txt": PAPER,
        "a.key.txt": "1. B",
        "b.json": "[{",
        "README.md": PAPER,
        "map.png": "",
        ".hidden.txt": PAPER,
        "~$a.docx": "x",
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    result = load(tmp_path)
    assert result.keys == "B"
    assert result.summary.facts["passed over"] == [f"{tmp_path.name}/map.png", f"{tmp_path.name}/README.md"]
    assert "b.json, line 1: the JSON is cut short" in result.notices


def test_stdin_and_compressed_files(monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(gzip.compress(PAPER.encode()))))
    assert read("-")[0].questions[0].source == "stdin, line 1"


@pytest.mark.parametrize("name", ["nothing.csv", "nothing.zip:test", "", "x" * 5000, "a\0b"])
def test_a_path_with_nothing_to_read(name, tmp_path):
    with pytest.raises(InputError):
        read(f"{tmp_path}/{name}")


def test_the_summary_and_each_notice_are_logged(tmp_path, caplog):
    (tmp_path / "bank.csv").write_text("Question;A;B;Key\nOne?;x;y;A\nTwo?;x;;A\nThree?;x;y;E\n")
    with caplog.at_level(logging.INFO, "whichone.formats"):
        read(tmp_path / "bank.csv")
    assert [record.levelname for record in caplog.records] == ["INFO", "WARNING", "WARNING"]
    summary, skipped, key = caplog.messages
    for fact in (
        "1 passage, 2 questions (1 with keys), 1 skipped",
        "format: CSV",
        "encoding: ascii",
        "options=A+B",
        "keys: letters",
    ):
        assert fact in summary
    assert skipped.startswith("bank.csv, row 3: skipped")
    assert key.startswith('bank.csv, row 4: the key "E"')


def test_the_limit_on_size(tmp_path):
    with (tmp_path / "big.csv").open("wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(InputError, match="larger than the limit of 500 MB"):
        read(tmp_path / "big.csv")


@pytest.mark.parametrize("kind", ["gztar", "zip"])
def test_the_limit_on_unpacked_size(kind, race, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100)
    with pytest.raises(InputError, match="unpacks to more"):
        read(shutil.make_archive(str(race), kind, race))


@pytest.mark.parametrize("depth", [150, 100_000])
@pytest.mark.parametrize(("opening", "closing"), [("[", "]"), ('{"a":[', "]}"), ("<a>", "</a>")])
def test_the_limit_on_nesting(opening, closing, depth, load):
    with pytest.raises(InputError, match="nested deeper"):
        load("deep", opening * depth + closing * depth)


def test_mctest(tmp_path):
    (tmp_path / "mc.tsv").write_text(
        "mc.0\tAuthor: 1\tMina rows.\\newlineShe is quick.\tone: Who rows?\tMina\tb\tc\td\tmultiple: "
        "Why?\ta\tb\tc\td\r\n"
    )
    (tmp_path / "mc.ans").write_text("A\tD\r\n")
    (passage,) = read(tmp_path)
    assert passage.text == "Mina rows.\nShe is quick."
    assert [(question.text, question.key) for question in passage.questions] == [("Who rows?", "A"), ("Why?", "D")]


def test_story_cloze(load):
    header = (
        "InputStoryid,InputSentence1,InputSentence2,InputSentence3,InputSentence4,"
        "RandomFifthSentenceQuiz1,RandomFifthSentenceQuiz2,AnswerRightEnding"
    )
    assert load("s.csv", f"{header}\nx,One.,Two.,Three.,Four.,Good.,Bad.,1").rows == [
        ("One. Two. Three. Four.", "", "Good.|Bad.", "A")
    ]


def test_mcscript(load):
    question = '<question text="Who?"><answer correct="False" text="x"/><answer correct="True" text="y"/></question>'
    text = (
        f'<!DOCTYPE data SYSTEM "MCScript.dtd"><data><instance><text>T.</text>'
        f"<questions>{question}</questions></instance></data>"
    )
    assert load("m.xml", text).rows == [("T.", "Who?", "x|y", "B")]


@pytest.mark.parametrize(
    ("name", "count"),
    [
        ("storycloze/spring2016-val.csv", 1871),
        ("mcscript/dev-data.xml", 1411),
        ("mctest", 2640),
        ("dream/test.json", 2041),
        ("agieval", 269),
        ("expmrc", 561),
        ("moodle/aiken/questions.aiken.txt", 2),
        ("moodle/aiken/aiken_errors.txt", 3),
        ("moodle/gift/examples.txt", 16),
        ("moodle/gift/questions.gift.txt", 1),
        ("moodle/xml", 1),
    ],
)
def test_public_sets(name, count, public_data, load):
    summary = load(public_data / name).summary
    assert summary.questions == summary.with_keys == count
    assert name.startswith("moodle") or not summary.skipped + summary.warnings


def test_public_race(public_data):
    bank = read(f"{public_data}/RACE.tar.gz:test")
    assert len(bank) == 1407
    assert Counter(passage.level for passage in bank for _ in passage.questions) == {"middle": 1436, "high": 3498}


def test_questions_that_share_a_place_each_get_their_own_notices():
    doubts = [(), ("it has no key",), ("an option is empty", "it has no key")]
    questions = [Question("Who rows?", ["Tom", "Mina"], source="a.pdf, page 1", notices=own) for own in doubts]
    summary = Summary("a.pdf", warnings=[Notice("a.pdf, page 1", doubt) for own in doubts for doubt in own])
    summary.count([Passage("", questions)])
    assert [notice.question for notice in summary.warnings] == [1, 2, 2]
