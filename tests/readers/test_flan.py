import math

import numpy as np
import pytest
import tiny

import whichone
from whichone import InputError, Passage, Question
from whichone.backends.passes import reviewed
from whichone.networks.inputs import Prompt
from whichone.readers import model_folder
from whichone.readers.flan import AskAgain

COLOURS = ["red", "blue", "green", "pink"]
CLOSE = [0.1, 0.3, 0.2, 0.4]


def review(model, options=COLOURS, stem="Which?", run_off=0.6):
    """The final probabilities and the options of each later reading. `model` weighs the options that it is shown."""
    question, seen = Question(stem, options), []

    def letters(shown):
        return np.log([*model(list(shown)), 99])  # The decoder also scores letters that are not offered.

    def reviewing(first):
        return AskAgain(0.8, run_off)(question, lambda asked: asked.options, first)

    prompt = Prompt((), slice(0), slice(0), (), review=reviewing)
    (logits,) = reviewed([prompt], [letters(options)], lambda tails: [seen.append(list(tails[0])) or letters(tails[0])])
    return np.exp(logits) / np.exp(logits).sum(), seen


def by_name(options, weights):
    return lambda shown: [weights[options.index(option)] for option in shown]


def test_two_orders_cancel_a_liking_for_the_first_place():
    probabilities, seen = review(lambda _: [0.6, 0.4], COLOURS[:2])
    assert seen == [["blue", "red"]]
    assert probabilities == pytest.approx([0.5, 0.5])


def test_a_model_that_no_order_sways_keeps_its_probabilities():
    assert review(by_name(COLOURS, CLOSE))[0] == pytest.approx(CLOSE)


def test_a_run_off_shows_the_two_leaders_in_their_own_order_and_can_overturn_them():
    (red, blue, green, pink), seen = review(lambda shown: by_name(COLOURS, CLOSE)(shown) if shown[2:] else [0.9, 0.1])
    assert seen == [COLOURS[::-1], ["blue", "pink"]]
    assert math.log(blue / pink) == pytest.approx(0.6 * math.log(9) + 0.4 * math.log(0.3 / 0.4))
    assert green / red == pytest.approx(2)
    assert blue * pink / green**2 == pytest.approx(0.3 * 0.4 / 0.2**2)


def test_there_is_no_run_off_once_the_other_order_has_settled_it():
    probabilities, seen = review(lambda shown: CLOSE if shown == COLOURS else [0.997, 0.001, 0.001, 0.001])
    assert (len(seen), probabilities.argmax()) == (1, 3)


@pytest.mark.parametrize(
    ("stem", "options", "weights", "later"),
    [
        ("Which?", COLOURS, [0.05, 0.85, 0.05, 0.05], []),
        ("Which?", [*COLOURS[:3], "All of the above"], CLOSE, [["green", "blue", "red", "All of the above"]]),
        ("Which?", [*COLOURS[:3], "Both A and B"], CLOSE, []),
        ("Why is option C wrong?", COLOURS, CLOSE, [["pink", "blue", "green", "red"]]),
    ],
)
def test_nothing_is_asked_when_the_model_is_sure_or_that_would_change_the_meaning(stem, options, weights, later):
    probabilities, seen = review(by_name(options, weights), options, stem)
    assert seen == later
    assert probabilities == pytest.approx(weights)


def changed(folder, without=(), **settings):
    saved = model_folder.read(folder)
    saved.header.settings.update(settings)
    for name in without:
        del saved.header.settings[name]
    model_folder.write(saved, "", {})
    return folder


def test_folders_saved_without_the_later_settings_still_answer(t5, tmp_path):
    folder, answers = tiny.flan(tmp_path, t5), {}
    for without in ([], ["careful_shared_layers", "careful_skipped_layers"], ["run_off"], ["reread_below"]):
        reader = whichone.load(changed(folder, without), precision="fp32")
        answers[reader.fingerprint] = reader.answer("The boat is red.", "What colour?", COLOURS).probabilities
    assert len(set(map(tuple, answers.values()))) == 4
    assert reader.hurried is reader
    careful = whichone.load(tiny.flan(tmp_path, t5), precision="fp32")
    hurried = careful.hurried.answer("The boat is red.", "What colour?", COLOURS)
    assert hurried.probabilities == pytest.approx(answers[reader.fingerprint])


@pytest.mark.parametrize("setting", ["careful_shared_layers", "careful_skipped_layers"])
def test_a_careful_reading_that_leaves_out_more_is_refused(t5, tmp_path, setting):
    with pytest.raises(InputError, match="careful reading cannot"):
        whichone.load(changed(tiny.flan(tmp_path, t5), **{setting: 3}))


def test_a_review_keeps_each_option_s_own_evidence_and_warning(t5, tmp_path, monkeypatch):
    monkeypatch.setattr("whichone.readers.evidence.OVERLAP_SHARE", 1)
    reader = whichone.load(changed(tiny.flan(tmp_path, t5), reread_below=1))
    bank = [Passage("The boat is red. The hat is blue.", [Question("What colour?", ["red 红", "blue"])])]
    (result,) = reader.explain_each(bank)
    assert [row.index(max(row)) for row in map(list, result.weights)] == [0, 1]
    assert [warning for warning in result.warnings if "option" in warning] == [
        "1 character in option A could not be read by this model: 红"
    ]
