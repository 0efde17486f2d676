"""What every model promises."""

import json
import math
import shutil
from dataclasses import replace

import pytest
import tiny

import whichone
from whichone import InputError, Passage, Question

TRAINABLE = ["dcmn", "dcmn-frozen", "haf", "stanford-ar", "gated-attention"]
ON_TORCH = ["dcmn-frozen torch", "first-step torch", "haf torch"]  # These do without it unless they are told.


@pytest.fixture(
    scope="module",
    params=[*TRAINABLE, *ON_TORCH, "first-step", "prompted", "chat", "sliding-window", "random", "ensemble"],
)
def reader(request, trained, t5, tmp_path_factory):
    name, _, runtime = request.param.partition(" ")
    if name == "chat":
        name = f"prompted:{tiny.chat(tmp_path_factory.mktemp('chat'))}"
    if name == "first-step":
        name = tiny.flan(tmp_path_factory.mktemp("first-step"), t5)
    if name == "ensemble":
        name = f"{trained('dcmn-frozen')}+{trained('haf')}+prompted:{t5}+sliding-window"
    model = trained(name) if name in TRAINABLE else f"prompted:{t5}" if name == "prompted" else name
    return whichone.load(model, precision="fp32", runtime=runtime or "auto")


@pytest.mark.parametrize("preset", TRAINABLE)
def test_it_overfits_a_tiny_set(preset, train_tiny, tmp_path):
    few = [replace(passage, questions=passage.questions[:1]) for passage in tiny.bank()[:4]]
    reader = train_tiny(preset, tmp_path, train=few * 4, dev=few, epochs=15, checks_per_epoch=1)
    assert all(answer.correct and answer.confidence > 0.9 for answer in reader.answer_all(few))


@pytest.mark.parametrize("preset", TRAINABLE)
def test_saving_and_loading_changes_nothing(preset, trained, tmp_path):
    copy = shutil.copytree(trained(preset), tmp_path / "moved")
    (copy / "checkpoint.safetensors").unlink()
    config = json.loads((copy / "config.json").read_text())
    config.get("whichone", config)["temperature"] = 1  # A transformers config holds our header under that name.
    (copy / "config.json").write_text(json.dumps(config))
    answers = whichone.load(copy, precision="fp32").answer_all(tiny.bank())

    checks = [json.loads(line) for line in (copy / "metrics.jsonl").read_text().splitlines()]
    best = max(checks, key=lambda check: (check["dev_accuracy"], -check["dev_loss"]))
    loss = -sum(math.log(answer.probabilities[answer.question.key_index]) for answer in answers) / len(answers)
    assert loss == pytest.approx(best["dev_loss"], rel=0.02, abs=1e-5)


def test_two_to_eight_options_mix(reader):
    answers = reader.answer_all(tiny.bank())
    assert [answer.question for answer in answers] == [q for passage in tiny.bank() for q in passage.questions]
    assert {len(answer.probabilities) for answer in answers} == set(range(2, 9))
    assert all(sum(answer.probabilities) == pytest.approx(1) for answer in answers)


def test_neighbours_and_keys_change_nothing(reader):
    together = reader.answer_all(tiny.bank())
    alone = [reader.answer(p.text, q.text, q.options) for p in tiny.bank() for q in p.questions]
    for one, other in zip(together, alone, strict=True):
        assert one.probabilities == pytest.approx(other.probabilities, abs=1e-4)


@pytest.mark.parametrize(
    ("passage", "question", "options"),
    [
        ("", "What colour?", ["red", "blue"]),
        ("The kite is red.", "", ["red", "blue"]),
        (" \n", "", ["", ""]),
        ("风筝是红色的 🪁", "\x00", ["</s>", "<pad>"]),
        ("The kite is red. " * 400, "What colour?", ["red", "blue", "green"]),
    ],
    ids=["no passage", "no question", "nothing", "foreign", "long"],
)
def test_odd_questions_get_an_answer(reader, passage, question, options):
    answer = reader.answer(passage, question, options)
    assert sum(answer.probabilities) == pytest.approx(1)
    assert answer.text == options["ABC".index(answer.label)]


def test_an_empty_bank_has_no_answers(reader):
    assert reader.answer_all([]) == reader.answer_all([Passage("No questions here.", [])]) == []


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"options": list("abcdefghi")}, "9 options, and the limit is 8"),
        ({"text": "why " * 6000}, "limit is 20,000"),
        ({"text": "half \ud83d"}, "half of a character"),
    ],
)
def test_a_question_past_the_limits_stops_the_bank_before_any_answer(reader, change, message):
    bad = replace(Question("Why?", ["a", "b"], source="bank.csv, row 9"), **change)
    with pytest.raises(InputError, match=f"bank.csv, row 9: .*{message}"):
        reader.answer_each([*tiny.bank(), Passage("Text.", [bad])])


def test_a_passage_past_the_limit_is_refused(reader):
    with pytest.raises(InputError, match="limit is 120,000"):
        reader.answer("word " * 30_000, "Why?", ["a", "b"])
