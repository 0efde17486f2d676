"""The real default model against the probabilities that release 0.1.0 gave in fp32. Run `make test-default-model`.

The bank has questions that are asked again, run-offs, options that keep their place, a passage of several windows and
an empty one. Change probabilities.json only when the default model is meant to change, and say so in the changelog.
"""

import json
from pathlib import Path

import numpy as np
import pytest

import whichone

pytestmark = pytest.mark.default_model

HERE = Path(__file__).parent
STORED = json.loads((HERE / "probabilities.json").read_text(encoding="utf-8"))


def answers_of(reader):
    answers = reader.answer_all(whichone.read(HERE / "bank.jsonl"))
    assert [answer.question.text for answer in answers] == [each["question"] for each in STORED]
    return [(answer, np.array(each["probabilities"])) for answer, each in zip(answers, STORED, strict=True)]


def test_in_fp32_it_gives_the_stored_probabilities():
    for answer, stored in answers_of(whichone.load(runtime="torch", precision="fp32", device="cpu")):
        assert answer.probabilities == pytest.approx(stored, abs=0.002), answer.question.text


def test_as_users_get_it_only_rounding_moves_them():
    """int8 rounds differently on each processor, and that can decide whether a question is asked again."""
    reader = whichone.load(device="cpu")
    assert reader.name == "flan-large" and "int8" in reader.backend
    answers = answers_of(reader)
    moved = [abs(answer.probabilities - stored).max() for answer, stored in answers]
    assert np.mean(moved) < 0.04 and max(moved) < 0.2, moved
    assert all(answer.index == stored.argmax() for answer, stored in answers if stored.max() > 0.7)
