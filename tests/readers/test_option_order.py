import pytest
import scripted
import tiny

import whichone
from whichone import Passage, Question, Reader
from whichone.readers.cascade import Cascade
from whichone.readers.option_order import Reversed, reversed_order
from whichone.readers.scorer import Calibrated


@pytest.mark.parametrize(
    ("options", "order"),
    [
        (["red", "blue", "green"], [2, 1, 0]),
        (["red", "blue", "green", "All of the above"], [2, 1, 0, 3]),
        (["red", "blue", "green", "pink", "Both A and B"], [0, 1, 3, 2, 4]),
    ],
)
@pytest.mark.parametrize("key", [{}, {"key": "B"}, {"key_as_written": "A or B"}])
def test_options_that_name_others_keep_their_meaning_whatever_the_key(options, order, key):
    assert reversed_order(Question("Which?", options, **key)) == order


def test_scores_come_back_in_the_question_s_own_order():
    seen = []
    model = scripted.Scripted(lambda _, question: seen.append(question.options) or [0.7, 0.2, 0.1])
    answer = Reader("reversed", Reversed(model)).answer("", "Which?", ["red", "blue", "green"])
    assert seen == [("green", "blue", "red")]
    assert answer.probabilities == pytest.approx([0.1, 0.2, 0.7])


def test_two_readings_of_equal_weight_cancel_a_liking_for_the_first_place():
    likes_first = scripted.Scripted(lambda *_: [0.6, 0.4])
    both = Cascade(Calibrated(likes_first), Calibrated(Reversed(likes_first)), sure=0.8, kept=0.5)
    assert Reader("both", both).answer("", "", ["red", "blue"]).probabilities == pytest.approx([0.5, 0.5])


def test_a_second_reading_keeps_each_option_s_own_evidence_and_warning(t5, tmp_path, monkeypatch):
    monkeypatch.setattr("whichone.readers.evidence.OVERLAP_SHARE", 1)
    reader = whichone.load(tiny.first_step(tmp_path, t5))
    reader._scorer.first.sure = 1.1
    bank = [Passage("The boat is red. The hat is blue.", [Question("What colour?", ["red 红", "blue"])])]
    (result,) = reader.explain_each(bank)
    assert [row.index(max(row)) for row in map(list, result.weights)] == [0, 1]
    assert [warning for warning in result.warnings if "option" in warning] == [
        "1 character in option A could not be read by this model: 红"
    ]
