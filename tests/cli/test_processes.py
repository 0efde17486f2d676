import json
from dataclasses import replace

import pytest
import tiny

import whichone
from whichone import Passage
from whichone.cli import processes


@pytest.fixture
def uneven(tmp_path):
    """Enough for several rounds, with one passage too large for a round."""
    bank = [replace(p, text=f"{p.text} {n}", questions=p.questions[: 1 + n % 2]) for n, p in enumerate(tiny.bank() * 5)]
    bank.insert(3, Passage("The kite is red.", [question for p in tiny.bank() * 2 for question in p.questions]))
    whichone.write(bank, tmp_path / "bank.jsonl")
    return tmp_path / "bank.jsonl"


def test_two_processes_answer_as_one_does(run, launch, trained, uneven):
    command = ["answer", uneven, "-m", trained("dcmn-frozen"), "--json", "--device", "cpu", "--precision", "fp32"]
    done = launch(*command)
    assert done.returncode == 0, done.stderr
    assert done.stderr.count("Answering on 2 processes") == 1
    one, two = ([*map(json.loads, out.splitlines())] for out in (run(*command)[1], done.stdout))
    assert len(one) == 69
    assert two == [record | {"probabilities": pytest.approx(record["probabilities"], abs=1e-4)} for record in one]


def test_two_processes_evaluate_as_one_does(run, launch, uneven, tmp_path):
    command = ["evaluate", uneven, "-m", "sliding-window", "-m", "random", "--json", "-o"]
    done = launch(*command, "two")
    assert (done.returncode, done.stdout) == run(*command, tmp_path / "one")[:2]
    one, two = ((tmp_path / name / "random.predictions.jsonl").read_text() for name in ("one", "two"))
    assert one == two


def test_bad_input_is_said_once_and_no_process_is_left_waiting(launch):
    done = launch("answer", "absent.csv", "-m", "random")
    assert done.returncode != 0
    assert done.stderr.count("error: absent.csv") == 1


def test_every_process_gets_a_fair_share(uneven):
    parts, owners = processes.deal(whichone.read(uneven), 3)
    held = [sum(len(passage.questions) for passage in part) for part in parts]
    assert held == [owners.count(number) for number in range(3)]
    assert (sum(held), max(held) - min(held) <= 2) == (69, True)
