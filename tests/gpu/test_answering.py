"""Each kind of model that is not trained here answers on CUDA as it does on a CPU."""

import numpy as np
import pytest
import tiny

import whichone

# On a CPU, the default's kind runs in ONNX Runtime. Here it also shares layers, asks again and has run-offs.
MODELS = {
    "default": lambda folder, t5: tiny.flan(folder, t5),
    "prompted T5": lambda folder, t5: f"prompted:{t5}",
    "prompted BART": lambda folder, t5: f"prompted:{tiny.bart(folder)}",
    "prompted causal": lambda folder, t5: f"prompted:{tiny.chat(folder)}",
    "shipped HAF": lambda folder, t5: "haf",
}
LONG = whichone.Passage("The kite is red. It was new. " * 120, tiny.bank()[0].questions)  # It has several windows.


@pytest.mark.parametrize("kind", MODELS)
def test_answers_and_evidence_are_the_cpu_s(t5, tmp_path, kind):
    model, bank = MODELS[kind](tmp_path, t5), [*tiny.bank(), LONG]
    cpu, cuda = (whichone.load(model, device=device, precision="fp32") for device in ("cpu", "cuda"))
    assert "cuda" in cuda.backend
    for here, there in zip(whichone.explain(cpu, bank), whichone.explain(cuda, bank), strict=True):
        assert there.probabilities == pytest.approx(here.probabilities, abs=0.005)
        np.testing.assert_allclose(there.weights, here.weights, atol=0.02)


@pytest.mark.parametrize("kind", MODELS)
def test_the_card_is_taken_unasked_and_its_precision_moves_little(t5, tmp_path, kind):
    model = MODELS[kind](tmp_path, t5)
    exact, usual = whichone.load(model, device="cpu", precision="fp32"), whichone.load(model)
    assert "cuda" in usual.backend
    answers = zip(exact.answer_all(tiny.bank()), usual.answer_all(tiny.bank()), strict=True)
    assert np.mean([abs(np.subtract(one.probabilities, other.probabilities)).max() for one, other in answers]) < 0.05
