import shutil

import numpy as np
import pytest
import tiny

import whichone
from whichone.layers.encoder import Encoder


def probabilities(model):
    return np.concatenate(
        [answer.probabilities for answer in whichone.load(model, precision="fp32").answer_all(tiny.bank())]
    )


def test_it_is_the_mean_of_its_members(trained, t5):
    members = [str(trained("dcmn-frozen")), "sliding-window", f"prompted:{t5}", str(trained("haf"))]
    assert probabilities("+".join(members)) == pytest.approx(np.mean([probabilities(m) for m in members], 0), abs=1e-4)


def test_members_on_one_encoder_run_it_once(trained, t5, monkeypatch):
    reader = whichone.load(f"{trained('dcmn-frozen')}+prompted:{t5}+{trained('dcmn-frozen')}", runtime="torch")
    reader.answer("", "", ["red", "blue"])
    calls, forward = [], Encoder.forward
    monkeypatch.setattr(Encoder, "forward", lambda *arguments: calls.append(1) or forward(*arguments))
    assert len(reader.answer_all(tiny.bank())) == len(calls) == 12


def test_a_folder_may_have_a_plus_in_its_name(trained, tmp_path):
    assert probabilities(str(shutil.copytree(trained("haf"), tmp_path / "a+b"))) == pytest.approx(
        probabilities(trained("haf"))
    )
