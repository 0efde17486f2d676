import math

import pytest
import scripted
import tiny

import whichone
from whichone import Passage, Question, Reader
from whichone.readers import model_folder
from whichone.readers.run_off import SHARE, RunOff

COLOURS = ["red", "blue", "green", "pink"]
CLOSE = [0.1, 0.3, 0.2, 0.4]


def run_off(first, seen):
    """The judge gives nine tenths to the first option that it is shown."""
    judge = scripted.Scripted(lambda passage, question: seen.append((passage, *question.options)) or [0.9, 0.1])
    return Reader("run-off", RunOff(scripted.Scripted(first), judge, 0.8))


def test_the_judge_sees_the_two_leaders_in_their_own_order_and_can_overturn_them():
    seen = []
    red, blue, green, pink = run_off(lambda *_: CLOSE, seen).answer("Text.", "Which?", COLOURS).probabilities
    assert seen == [("Text.", "blue", "pink")]
    assert math.log(blue / pink) == pytest.approx(SHARE * math.log(9) + (1 - SHARE) * math.log(0.3 / 0.4))
    assert green / red == pytest.approx(2)
    assert blue * pink / green**2 == pytest.approx(0.3 * 0.4 / 0.2**2)


@pytest.mark.parametrize(
    ("stem", "options", "first"),
    [
        ("Which?", COLOURS, [0.05, 0.85, 0.05, 0.05]),
        ("Which?", COLOURS[:2], [0.45, 0.55]),
        ("Which?", [*COLOURS[:3], "All of the above"], CLOSE),
        ("Which?", [*COLOURS[:3], "Both A and B"], CLOSE),
        ("Why is option C wrong?", COLOURS, CLOSE),
    ],
)
def test_there_is_none_when_the_model_is_sure_or_no_option_can_be_left_out(stem, options, first):
    seen = []
    assert run_off(lambda *_: first, seen).answer("", stem, options).probabilities == pytest.approx(first)
    assert not seen


def test_each_verdict_goes_to_its_own_question_in_a_long_bank():
    seen = []
    reader = run_off(lambda _, question: CLOSE if int(question.text) % 3 else [0.01, 0.01, 0.97, 0.01], seen)
    bank = [Passage(str(number // 7), [Question(str(number), COLOURS)]) for number in range(200)]
    assert [answer.label for answer in reader.answer_all(bank)] == ["B" if number % 3 else "C" for number in range(200)]
    assert [passage for passage, *_ in seen] == [str(number // 7) for number in range(200) if number % 3]


def test_a_folder_saved_without_the_setting_has_no_run_off(t5, tmp_path):
    folder = tiny.first_step(tmp_path, t5)
    settled = whichone.load(folder)
    saved = model_folder.read(folder)
    del saved.header.settings["run_off"]
    model_folder.write(saved, "", {})
    plain = whichone.load(folder)
    assert isinstance(settled._scorer, RunOff)
    assert not isinstance(plain._scorer, RunOff)
    assert plain.fingerprint != settled.fingerprint
