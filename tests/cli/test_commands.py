import io
import json

import pytest
import tiny

import whichone
from whichone import Passage, Question


def lines(text):
    return [json.loads(line) for line in text.splitlines()]


def test_answer_prints_a_json_line_a_question_in_order(run, bank_file, trained):
    status, out, _ = run("answer", bank_file, "-m", trained("haf"), "--json")
    questions = [question for passage in tiny.bank() for question in passage.questions]
    assert status == 0
    for record, question in zip(lines(out), questions, strict=True):
        assert "bank.jsonl" in record["source"]
        assert (record["question"], record["options"]) == (question.text, list(question.options))
        assert record["key"] == record["answer"] == question.key
        assert len(record["probabilities"]) == len(question.options)


def test_answer_reads_standard_input_without_keys(run, monkeypatch):
    bank = {"passage": "A red kite.", "questions": [{"question": "Colour?", "options": ["blue", "red"]}]}
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(json.dumps(bank).encode())))
    (record,) = lines(run("answer", "-", "-m", "sliding-window", "--json")[1])
    assert (record["key"], record["answer"]) == (None, "B")


def test_the_terminal_shows_users_text_as_text(run, tmp_path):
    question = Question("[bold]Which[/x] :smile:?", ["\x1b[2Jblue", "[red]"], "A")
    whichone.write([Passage("A red kite.", [question])], tmp_path / "bank.jsonl")
    status, out, _ = run("answer", tmp_path / "bank.jsonl", "-m", "sliding-window")
    assert status == 0
    assert all(text in out for text in (question.text, "[red]", "Answer: B, but the key is A", "0 of 1"))
    assert "\x1b" not in out


def test_unread_text_is_reported(run, tmp_path, trained):
    whichone.write([Passage("The 风筝 is red.", [Question("", ["red", "blue"], "A")])], tmp_path / "bank.jsonl")
    for command in ("evaluate", "answer"):
        _, out, err = run(command, tmp_path / "bank.jsonl", "-m", trained("dcmn-frozen"), "--json")
        assert "could not be read by this model: 风 筝" in err
    assert len(lines(out)[0]["warnings"]) == 1


def test_answer_writes_a_file_but_never_over_its_input(run, bank_file, tmp_path):
    assert run("answer", bank_file, "-m", "random", "-o", tmp_path / "out.jsonl")[0] == 0
    assert len(lines((tmp_path / "out.jsonl").read_text())) == 12
    assert run("answer", bank_file, "-m", "random", "-o", bank_file)[0] == 2
    assert whichone.read(bank_file) == tiny.bank()


def test_evaluate_compares_models(run, bank_file, trained, tmp_path):
    arguments = ["evaluate", bank_file, "-m", "random", "-m", trained("haf"), "--limit", "9"]
    guessed, learnt = lines(run(*arguments, "--json", "-o", tmp_path / "out")[1])
    assert (learnt["model"], learnt["accuracy"], learnt["correct"], learnt["total"]) == (str(trained("haf")), 1, 9, 9)
    assert 0.6 < learnt["interval"][0] < learnt["interval"][1] == 1
    assert {name: part["total"] for name, part in learnt["slices"].items()} == {"short": 4, "long": 5}
    assert learnt["against"]["wins"] == 9 - guessed["correct"]
    assert (tmp_path / "out" / "accuracy-at-n.png").read_bytes().startswith(b"\x89PNG")
    assert all(text in run(*arguments)[1] for text in ("9/9", "acc@2", "calibration error", "Against random"))


def test_train_then_answer(run, bank_file, t5, tmp_path):
    status, out, err = run(
        "train",
        "dcmn-frozen",
        "--train",
        bank_file,
        "-o",
        tmp_path / "m",
        "--set",
        f"encoder={t5}",
        "--set",
        "layers=[]",
    )
    assert (status, "Kept epoch" in err, "whichone answer" in out) == (0, True, True)
    assert len(lines(run("answer", bank_file, "-m", tmp_path / "m", "--json")[1])) == 12


def test_stats(run, tmp_path):
    whichone.write(
        [Passage("One two. Three!", [Question("Why?", ["a", "b c"])] * 2, level="easy")], tmp_path / "b.jsonl"
    )
    easy, whole = lines(run("stats", tmp_path / "b.jsonl", "--json")[1])
    assert list(easy.values())[1:] == ["easy", 1, 2, 5, 2, 2, 1.5]
    assert whole == easy | {"level": "all"}
    assert "1.5" in run("stats", tmp_path / "b.jsonl")[1]


def test_stats_gives_the_counts_of_the_haf_paper_s_table_1(run, race):
    rows = lines(run("stats", f"{race}:dev", "--json")[1])
    counts = {row["level"]: (row["passages"], row["questions"]) for row in rows}
    assert counts == {"middle": (368, 1436), "high": (1021, 3451), "all": (1389, 4887)}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("answer absent.jsonl", "absent.jsonl"),
        ("answer bank.jsonl -m absent", "no model or folder called 'absent'"),
        ("answer bank.jsonl --precision fp16", "fp32, bf16"),
        ("evaluate bank.jsonl --limit 0", "--limit"),
        ("evaluate bank.jsonl -m random -o bank.jsonl", "cannot be written"),
        ("train absent --train bank.jsonl -o out", "Presets: "),
        ("train haf --train bank.jsonl -o out --set epochs", "KEY=VALUE"),
        ("train haf --train bank.jsonl -o out --set vectors=absent.txt", "absent.txt: cannot be read"),
        ("train haf --train bank.jsonl -o bank.jsonl", "is a file"),
    ],
)
def test_bad_input_exits_with_2(run, bank_file, monkeypatch, arguments, message):
    monkeypatch.chdir(bank_file.parent)
    status, out, err = run(*arguments.split())
    assert (status, out) == (2, "")
    assert message in err
