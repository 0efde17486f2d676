import logging
import os
from types import SimpleNamespace

import pytest
import tiny

from whichone import InputError
from whichone.backends.backend import Backend
from whichone.backends.encoder import FrozenEncoder
from whichone.backends.hub import locate
from whichone.readers.prompts import SinglePass
from whichone.training.state_cache import StateCache


def make(folder, layers=()):
    model = locate(str(folder))
    prompts = [question.prompts[0] for passage in tiny.bank() for question in SinglePass(model)(passage)]
    return StateCache(FrozenEncoder(model, Backend("onnx", "cpu", "fp32", 1), layers)), prompts


def test_only_what_is_missing_or_cut_short_is_encoded(t5, cache, caplog):
    caplog.set_level(logging.INFO)
    states, prompts = make(t5)
    states.fill(prompts[:5])
    expected = states.load(prompts[0])
    os.truncate(states.path(prompts[0]), 200)
    states.fill(prompts)
    assert "Encoding 8 of 12 prompts. Their states need" in caplog.text
    states.path(prompts[0]).unlink()
    assert states.load(prompts[0]).equal(expected)


def test_each_encoder_layer_and_text_has_its_own_file(t5, tmp_path):
    made = [make(t5), make(t5, (2,)), make(tiny.t5(tmp_path, seed=1))]
    assert len({states.path(prompt) for states, prompts in made for prompt in prompts}) == 3 * 12


def test_a_full_disk_is_noticed_beforehand(t5, cache, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=1000))
    states, prompts = make(t5)
    with pytest.raises(InputError, match="WHICHONE_CACHE"):
        states.fill(prompts)
    assert not list(cache.rglob("*.npy"))
