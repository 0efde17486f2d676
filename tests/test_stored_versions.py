"""Folders that a release wrote still answer and resume. The fixtures are never regenerated."""

import json
import shutil

import pytest
import tiny

import whichone
from whichone.networks.configs import TunedConfig

RUNS = [f"version-1/{name}" for name in ("haf", "stanford-ar", "gated-attention", "dcmn-frozen", "dcmn")]
RUNS += ["version-3/dcmn", "checkpoint-2/haf"]


@pytest.fixture(params=RUNS)
def stored(request, root, t5, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(t5, "tiny-t5")  # The fixtures name their encoder so.
    return shutil.copytree(root / "tests" / "fixtures" / "models" / request.param, tmp_path / request.param)


def probabilities(reader):
    return [each for answer in reader.answer_all(tiny.bank()[:2]) for each in answer.probabilities]


def test_a_run_answers_as_it_did(stored):
    expected = json.loads((stored / "expected.json").read_text())["answers"]
    assert probabilities(whichone.load(stored, precision="fp32")) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("runtime", ["auto", "torch"])
def test_version_2_answers_as_the_model_that_it_was_rounded_from(root, runtime):
    models = root / "tests" / "fixtures" / "models"
    expected = json.loads((models / "version-1" / "haf" / "expected.json").read_text())["answers"]
    reader = whichone.load(models / "version-2" / "haf", runtime=runtime)
    assert probabilities(reader) == pytest.approx(expected, abs=3e-3)


def test_a_run_resumes_as_it_did(stored):
    expected = json.loads((stored / "expected.json").read_text())["dev_loss_after_one_more_epoch"]
    whichone.train(
        stored.name, tiny.bank(), tiny.bank(), output=stored, resume=True, epochs=2, precision="fp32", device="cpu"
    )
    *_, last = map(json.loads, (stored / "metrics.jsonl").read_text().splitlines())
    assert last["dev_loss"] == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("stored", ["version-1/dcmn-frozen"], indirect=True)
def test_going_on_from_a_model_leaves_out_settings_that_are_newer_than_it(stored, tmp_path):
    whichone.train(
        "dcmn-frozen", tiny.bank(), tiny.bank(), output=tmp_path / "more", init=stored, learning_rate=0, epochs=1
    )
    settings = json.loads((tmp_path / "more" / "config.json").read_text())["settings"]
    assert (settings["shared_depth"], settings["skipped_depth"], settings["int8"]) == (0, 0, False)


def test_a_run_with_settings_that_are_now_refused_still_resumes(train_tiny, tmp_path, monkeypatch):
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(TunedConfig, "check_reads_passage", lambda _: None)
        train_tiny("dcmn", tmp_path, layout="separate", matching="none", epochs=1)
    train_tiny("dcmn", tmp_path, resume=True, epochs=2)
    assert json.loads((tmp_path / "metrics.jsonl").read_text().splitlines()[-1])["epoch"] == 2
