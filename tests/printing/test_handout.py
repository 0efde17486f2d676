"""The files that `whichone convert` and `whichone.write` leave behind."""

import json
import shutil
from pathlib import Path

import pytest

import whichone
from whichone import Finding, InputError, Passage, Question
from whichone.core.schema import Evidence
from whichone.formats.reading import read_with_summary


def contents(folder):
    return {path: path.read_bytes() for path in folder.iterdir() if path.is_file()}


def text(name):
    return Path(name).read_text(encoding="utf-8")


def test_convert_keeps_the_title_unless_given_another(run, folder):
    assert run("convert", "bank.jsonl", "a.md", "--title", "Unit 3")[0] == 0
    status, _, errors = run("convert", "a.md", "b.txt", "--keys", "a.key.md")
    assert (status, "Wrote b.txt, b.key.txt" in errors) == (0, True)
    assert text("b.txt").startswith("Unit 3\n======\n\nName: ___")


def test_a_dash_prints_the_students_copy_alone(run, folder):
    status, output, errors = run("convert", "bank.jsonl", "-", "--to", "text")
    assert (status, "   B. 4\n" in output, "the key is left out" in errors) == (0, True, True)


def test_a_bank_without_keys_gets_no_key_file(folder, caplog):
    bank = [Passage("", [Question("Who?", ["x", "y"])])]
    whichone.write(bank, "exam.txt")
    assert not Path("exam.key.txt").exists()
    Path("exam.key.txt").write_text("1. A")
    whichone.write(bank, "exam.txt")
    assert "this older file was left as it is" in caplog.text


def test_versions_of_a_platforms_file_hold_their_own_keys(run, folder):
    assert run("convert", "bank.jsonl", "quiz.gift", "--versions", 2)[0] == 0
    assert sorted(path.name for path in folder.glob("quiz*")) == ["quiz-v1.gift", "quiz-v2.gift"]
    asked = [question for passage in whichone.read("quiz-v2.gift") for question in passage.questions]
    right = {question.options[question.key_index] for question in asked}
    assert right == {"The boat was full.", "quiet", "Seeds", "Both A and B", "4"}


def findings():
    def finding(index, answer, sentence):
        return Finding("suspect-key", index, "", 0.1, "", False, answer, 0.9, Evidence(0, 1, sentence, 1.0))

    return [
        finding(0, "B", "She took the night ferry because the morning boat was full."),
        finding(1, "A", "The engine was loud,"),  # The model's answer is not the key.
        finding(2, "C", "They bought seeds."),  # The passage has been edited since.
    ]


@pytest.mark.parametrize("from_file", [False, True])
def test_the_key_quotes_only_sentences_that_support_it(folder, bank, from_file):
    Path("audit.jsonl").write_text("\n".join(json.dumps(finding.to_dict()) for finding in findings()))
    whichone.write(bank, "exam.txt", audit="audit.jsonl" if from_file else findings())
    assert text("exam.key.txt").count("Supporting sentence") == 1
    assert "1. B – The boat was full.\n      Supporting sentence: “She took the night ferry" in text("exam.key.txt")


def test_the_report_of_a_real_audit_gives_sentences(run, folder):
    assert run("audit", "bank.jsonl", "-m", "sliding-window", "-o", "audit.jsonl")[0] == 0
    assert run("convert", "bank.jsonl", "exam.md", "--audit", "audit.jsonl")[0] == 0
    assert "Supporting sentence: “" in text("exam.key.md")


def test_the_list_of_changes_has_what_a_key_file_changed(run, folder):
    Path("fixes.txt").write_text("3. A\n")
    assert run("convert", "bank.jsonl", "exam.txt", "--keys", "fixes.txt", "--changes", "changes.txt")[0] == 0
    assert "1. Question 3: key changed\n      Before: (C) Seeds\n      After: (A) Hives" in text("changes.txt")
    assert "3. A – Hives" in text("exam.key.txt")


@pytest.mark.parametrize(
    "arguments",
    [
        "exam.txt exam.txt",
        "exam.md exam.txt --keys exam.key.txt",
        "exam-v2.txt exam.txt --versions 2",
        "exam.md exam.txt --versions 2 --keys exam-v2.key.txt",
        "bank.jsonl exam.txt --original exam.txt --changes changes.txt",
        "exam.txt new.txt --keys exam.key.txt --changes exam.key.txt",
        ". exam.txt",
    ],
)
def test_no_file_replaces_an_input(run, folder, bank, arguments):
    for name in ("exam.txt", "exam.md"):
        whichone.write(bank, name)
    shutil.copy("exam.txt", "exam-v2.txt")
    shutil.copy("exam.key.txt", "exam-v2.key.txt")
    before = contents(folder)
    status, _, errors = run("convert", *arguments.split())
    assert (status, "is part of the input" in " ".join(errors.split()), contents(folder)) == (2, True, before)


def test_a_file_is_replaced_only_if_it_is_as_we_wrote_it(folder, bank, caplog):
    whichone.write(bank, "exam.txt")
    whichone.write(bank[1:], "exam.txt")
    assert ("1. C – Seeds" in text("exam.key.txt"), len(contents(folder))) == (True, 3)
    for kept in ("exam.key (earlier).txt", "exam.key (earlier 2).txt"):
        Path("exam.key.txt").write_text(edited := text("exam.key.txt") + kept, encoding="utf-8")
        whichone.write(bank, "exam.txt")
        assert (text(kept), f"It is now {kept}" in caplog.text) == (edited, True)


@pytest.mark.parametrize("name", ["quiz.txt", "quiz.csv"])
def test_an_original_outlives_being_written_over(folder, name):
    Path(name).write_text(typed := "Question,A,B\nWho?,x,y" if "csv" in name else "1. Who?\nA. x\nB. y\n")
    whichone.write(whichone.read(name), name)
    assert text(name.replace(".", " (earlier).")) == typed


def test_versions_from_an_earlier_run_are_set_aside(folder, bank, caplog):
    whichone.write(bank, "exam.txt", versions=3)
    whichone.write(bank, "exam.txt", versions=2, seed=1)
    assert sorted(path.name for path in folder.glob("*v3*")) == ["exam-v3 (earlier).txt", "exam-v3.key (earlier).txt"]
    assert "exam-v3.txt: is from an earlier run" in caplog.text


@pytest.mark.parametrize("step", range(4))
@pytest.mark.parametrize("error", [KeyboardInterrupt, PermissionError])
def test_a_run_that_stops_while_files_change_places_leaves_the_old_ones(folder, bank, monkeypatch, step, error):
    whichone.write(bank, "exam.txt")
    Path("exam.key.txt").write_text("My own notes")
    before, steps, move = contents(folder), iter(range(99)), Path.replace

    def stopping(old, new):
        if next(steps) == step:
            raise error
        return move(old, new)

    monkeypatch.setattr(Path, "replace", stopping)
    with pytest.raises((KeyboardInterrupt, InputError)) as raised:
        whichone.write(bank[1:], "exam.txt")
    assert contents(folder) == before
    assert ("open in Word" in str(raised.value)) == (error is PermissionError and step < 2)


def test_if_one_file_cannot_be_written_none_is(folder, bank):
    Path("exam-v2.key.txt").mkdir()
    with pytest.raises(InputError, match="is a folder"):
        whichone.write(bank, "exam.txt", versions=2)
    assert list(contents(folder)) == [folder / "bank.jsonl"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("exam.txt --versions 0", "cannot make 0 versions"),
        ("exam.txt --seed 1", "--seed alone"),
        ("exam.txt --paper a9", "no paper size"),
        ("- --versions 2", "write several files"),
        ("exam.gift --audit audit.jsonl", "for the key of a printed exam"),
        ("exam.txt --audit missing.jsonl", "cannot be read"),
        ("exam.txt --audit bank.jsonl", "line 1: this is no finding"),
        ("exam.txt --changes changes.txt", "nothing to compare"),
        ("exam.txt --original bank.jsonl --changes changes.csv", "cannot be written in this format"),
        ("exam.txt --original bank.jsonl --changes exam.key.txt", "two of the files"),
    ],
)
def test_flags_that_cannot_work_are_refused(run, folder, arguments, cause):
    status, _, errors = run("convert", "bank.jsonl", *arguments.split())
    assert (status, cause in " ".join(errors.split()), len(contents(folder))) == (2, True, 1)


@pytest.mark.parametrize("suffix", ["docx", "pdf", "html", "md", "txt"])
@pytest.mark.parametrize("passage", ["", "Mina rows."])
def test_the_teachers_instructions_are_printed_and_are_not_read_back_as_the_exam(suffix, passage, folder):
    bank = [Passage(passage, [Question("Who?", ["x", "y"], "B")])]
    lines = ["1. Write in pen.", "A. Check it.", "---", " ".join(["Take your time over it."] * 6)]
    whichone.write(bank, f"exam.{suffix}", instructions="\n\n".join(lines))
    again, summary = read_with_summary(f"exam.{suffix}", keys=f"exam.key.{suffix}")
    assert again == bank
    assert [notice.text for notice in summary.left_out][2:6] == lines
