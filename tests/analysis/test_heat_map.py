import re

from whichone import Explanation, Question
from whichone.report.pages import explanation_fragment


def heat(*weights):
    spans = [(n, n + 1) for n in range(len(weights[0]))]
    shown = Explanation(
        Question("", ["a", "b"]), [0.5, 0.5], passage="x" * len(spans), sentences=spans, weights=weights
    )
    return [float(each) for each in re.findall(r"--heat: ([\d.]+)", explanation_fragment(shown))]


def test_flat_attention_looks_flat_and_sharp_attention_does_not():
    assert max(heat([0.25] * 4, [0.26, 0.25, 0.25, 0.24])) < 0.05
    assert heat([1, 0, 0, 0], [0.5, 0.25, 0.25, 0]) == [1, 0.5, 0, 0, 0, 0, 0, 0]
    assert heat([1.0], [1.0]) == [0, 0]
