"""Which model answers when none is named. None of this needs the default's own download."""

import os
import subprocess
import sys

import pytest
import tiny

import whichone
from whichone import InputError
from whichone.backends import hub
from whichone.readers import loading, model_folder, table
from whichone.readers.flan import FlanConfig


@pytest.fixture
def shipped(t5, trained, tmp_path, monkeypatch):
    """Tiny models in the places of the shipped ones. Only the default's encoder has a width of 24."""
    wide = tiny.t5(tmp_path / "wide", width=24)
    tiny.flan(tmp_path / table.DEFAULT_MODEL, wide)
    (tmp_path / table.FAST_MODEL).symlink_to(trained("dcmn-frozen"))
    monkeypatch.setattr(loading, "SHIPPED", tmp_path)
    return wide


def test_the_default_is_fitted_to_the_pinned_encoder():
    saved = model_folder.read(table.SHIPPED / table.DEFAULT_MODEL)
    assert saved.settings(FlanConfig).encoder in hub.PINS
    assert saved.weights["probe"].shape == (1024,)
    assert table.shipped()[0] == table.DEFAULT_MODEL == "flan-large"


def test_with_no_name_it_is_the_default(shipped):
    reader = whichone.load(device="cpu", threads=2)
    assert (reader.name, reader.backend) == ("flan-large", "ONNX Runtime, int8, 2 threads")
    assert len(reader.answer_all(tiny.bank())) == 12


def test_an_encoder_s_folder_picks_the_model_that_fits_it(shipped, t5, tmp_path):
    assert [whichone.load(encoder=folder).name for folder in (shipped, t5)] == ["flan-large", "dcmn-base"]
    for width in (8, 24):
        with pytest.raises(InputError, match="not the encoder"):
            whichone.load(encoder=tiny.t5(tmp_path / str(width), seed=1, width=width)).answer("", "", ["a", "b"])


def test_offline_with_only_the_base_encoder_dcmn_base_answers_and_says_so(root, tmp_path):
    base = hub.locate("google/flan-t5-base").folder.parents[1]
    (tmp_path / base.name).symlink_to(base)
    command = [sys.executable, "-m", "whichone", "answer", root / "examples" / "quiz.jsonl"]
    offline = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    done = subprocess.run(command, env=offline, capture_output=True, text=True)
    assert "Answering with dcmn-base" in done.stderr
    assert "non-commercial" in done.stderr
    assert done.stdout.endswith("dcmn-base agrees with the key on 6 of 6.\n")
    named = subprocess.run([*command, "-m", "flan-large"], env=offline, capture_output=True, text=True)
    assert (named.returncode, "hf download google/flan-t5-large" in named.stderr) == (2, True)
