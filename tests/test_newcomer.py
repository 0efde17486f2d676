"""What a newcomer does first, with the shipped head and the real encoder."""

import json
import os
import re
import subprocess
import sys

import pytest

import whichone


@pytest.fixture(scope="module")
def base():
    return whichone.load("dcmn-base")


def python_examples(page):
    return re.findall(r"^```python\n(.*?)^```", page.read_text(encoding="utf-8"), re.DOTALL | re.MULTILINE)


def test_the_readme_s_example_prints_what_it_says(root, base, monkeypatch, capsys):
    monkeypatch.setattr(whichone, "load", lambda: base, raising=False)  # The default is a 3 GB download.
    monkeypatch.chdir(root)
    example = "\n".join(python_examples(root / "README.md"))
    exec(example, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"^print\(.*  # (.*)$", example, re.MULTILINE) != []


def test_the_manual_s_example_runs(root, monkeypatch, capsys):
    monkeypatch.chdir(root)
    (example,) = python_examples(root / "docs" / "usage.md")
    exec(example, {})
    assert len(capsys.readouterr().out.splitlines()) == 9


def test_the_docs_links_lead_somewhere(root):
    for page in [*root.glob("*.md"), *(root / "docs").glob("*.md")]:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"


@pytest.mark.parametrize("place", [0, 30, 60])
def test_one_sentence_anywhere_in_a_long_passage_decides(base, place):
    filler = [
        f"On day {n} the crew scrubbed the deck, mended the nets and ate a plain supper of fish." for n in range(60)
    ]
    fact = "The captain's parrot was called Biscuit."
    passage = " ".join([*filler[:place], fact, *filler[place:]])
    question = whichone.Question("What was the captain's parrot called?", ["Pepper", "Admiral", "Biscuit", "Sunny"])
    (result,) = whichone.explain(base, [whichone.Passage(passage, [question])])
    assert (result.text, result.evidence[0].text) == ("Biscuit", fact)


def test_the_last_of_eight_options_can_win(base):
    colours = ["red", "blue", "green", "black", "white", "brown", "pink", "yellow"]
    assert base.answer("Mina painted her boat yellow.", "What colour is Mina's boat?", colours).label == "H"


@pytest.mark.parametrize("precision", ["fp32", "bf16"])
def test_int8_keeps_the_real_encoder_s_answers(root, precision):
    """The real encoder has tokens far larger than the rest, which a random one lacks."""
    bank = whichone.read(root / "examples" / "quiz.jsonl")[:1]
    exact, rounded = (whichone.load("dcmn-base", precision=each).answer_all(bank) for each in (precision, "int8"))
    for one, other in zip(exact, rounded, strict=True):
        assert other.probabilities == pytest.approx(one.probabilities, abs=0.05)


def test_the_wheel_answers_the_demo_outside_the_checkout(root, tmp_path):
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target", tmp_path / "site", root]
    subprocess.run(install, check=True)
    installed = tmp_path / "site" / "whichone"
    source = root / "src" / "whichone"
    needed = [file for file in source.rglob("*") if file.is_file() and "__pycache__" not in file.parts]
    assert [file for file in needed if not (installed / file.relative_to(source)).exists()] == []

    code = f"import whichone.cli as cli; assert cli.__file__.startswith({str(installed)!r}); cli.main()"
    command = [sys.executable, "-c", code, "answer", root / "examples" / "quiz.jsonl", "--json", "-m", "dcmn-base"]
    done = subprocess.run(
        command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(installed.parent)}, capture_output=True
    )
    assert done.returncode == 0, done.stderr
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert [record["answer"] for record in records] == [record["key"] for record in records] == list("BDACCA")
