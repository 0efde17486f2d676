"""Fine-tuning on two small encoders from the hub, whose tokenizers and weights no tiny stand-in can vouch for."""

import json

import pytest
import tiny

import whichone
from whichone import Passage, Question
from whichone.backends.hub import locate
from whichone.readers.tuned_layouts import TunedLayout

pytestmark = pytest.mark.parametrize("encoder", ["sentence-transformers/all-MiniLM-L6-v2", "google/flan-t5-small"])


def test_spans_are_those_of_the_tokenizer_s_own_offsets(encoder):
    passage, question = "Mrs O'Neil's café (est. 1987) re-opened on 3 May.", "When didn't it open?"
    options = ["In mid-April", '"Never", she said.']
    layout = TunedLayout(locate(encoder), "per-option", 128)
    (window,) = layout(Passage(passage, [Question(question, options)]))[0].windows()
    for number, option in enumerate(options):
        pair = layout.tokenise.tokenizer.encode(passage, f"{question} {option}")
        parts = [
            text if text != 1 else 1 + (end > len(question))
            for text, (_, end) in zip(pair.sequence_ids, pair.offsets, strict=True)
        ]
        assert window.inputs[number].ids == pair.ids
        for part, places in enumerate((window.passage, window.question, window.options)):
            assert [*range(len(parts))][places[number][1]] == [place for place, its in enumerate(parts) if its == part]


def test_fine_tuning_lowers_the_loss_and_the_model_is_served_as_trained(encoder, tmp_path):
    bank = tiny.bank()[:2]
    settings = {"epochs": 2, "learning_rate": 2e-4, "dropout": 0, "max_length": 128, "precision": "fp32"}
    reader = whichone.train("dcmn", bank, bank, output=tmp_path, encoder=encoder, **settings)
    checks = [json.loads(line) for line in (tmp_path / "metrics.jsonl").read_text().splitlines()]
    assert checks[-1]["dev_loss"] < checks[0]["dev_loss"]
    assert whichone.evaluate(reader, bank).accuracy == max(check["dev_accuracy"] for check in checks)
