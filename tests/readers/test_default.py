"""Which model answers when none is named. None of this needs the default's own download."""

import sys

import pytest
import tiny
from huggingface_hub import constants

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
    monkeypatch.setattr(table, "shipped", lambda: [table.DEFAULT_MODEL, table.FAST_MODEL])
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


def test_another_model_s_encoder_is_refused_and_that_model_is_named(shipped, t5, tmp_path):
    assert whichone.load(encoder=shipped).name == "flan-large"
    with pytest.raises(InputError, match=r"not the encoder .* with -m: dcmn-base\. .*non-commercial"):
        whichone.load(encoder=t5)
    for width in (8, 24):
        with pytest.raises(InputError, match="not the encoder") as refusal:
            whichone.load(encoder=tiny.t5(tmp_path / str(width), seed=1, width=width)).answer("", "", ["a", "b"])
        assert "dcmn-base" not in str(refusal.value)


@pytest.mark.parametrize(("has_base", "at_hand"), [(True, "dcmn-base, haf"), (False, "haf")])
def test_offline_no_other_model_answers_and_those_at_hand_are_named(
    run, root, tmp_path, monkeypatch, has_base, at_hand
):
    if has_base:
        base = hub.locate("google/flan-t5-base").folder.parents[1]
        (tmp_path / base.name).symlink_to(base)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    status, out, err = run("answer", root / "examples" / "quiz.jsonl")
    assert (status, out) == (2, "")
    assert "hf download google/flan-t5-large" in err
    assert f"with -m: {at_hand}. " in err
    assert "non-commercial" in err


def test_a_missing_visual_cpp_runtime_is_named_before_any_download(monkeypatch):
    class Windows:
        @staticmethod
        def find_spec(name, *_):
            if name == "onnxruntime":
                raise ImportError("DLL load failed while importing onnxruntime_pybind11_state: Modul fehlt.", name=name)

    monkeypatch.delitem(sys.modules, "onnxruntime", raising=False)
    monkeypatch.setattr(sys, "meta_path", [Windows, *sys.meta_path])
    monkeypatch.setattr(hub, "cached", lambda name: pytest.fail("the download was looked for"))
    with pytest.raises(InputError, match=r"Visual C\+\+ runtime is missing.*vc_redist"):
        whichone.load(device="cpu")


@pytest.mark.parametrize(
    "mistake", [{"model": "flan-larg"}, {"precision": "fp8"}, {"encoder": "./absent"}, {"url": "http://localhost"}]
)
def test_a_check_finds_a_mistake_and_downloads_nothing(monkeypatch, mistake):
    monkeypatch.setattr(hub, "cached", lambda name: pytest.fail("the download was looked for"))
    loading.check()
    with pytest.raises(InputError):
        loading.check(**mistake)


def test_a_folder_with_a_shipped_name_is_used_only_when_it_is_named(shipped, trained, tmp_path, monkeypatch, caplog):
    (tmp_path / "work").mkdir()
    (tmp_path / "work" / "flan-large").symlink_to(trained("haf"))
    monkeypatch.chdir(tmp_path / "work")
    caplog.set_level("INFO", "whichone")
    assert "ONNX" in whichone.load(device="cpu").backend
    assert "NumPy" in whichone.load("flan-large", device="cpu").backend
    assert caplog.text.count("flan-large is your model") == 1
