import logging
import os
import shutil

import numpy as np
import pytest
import tiny
import torch
from numpy.testing import assert_allclose
from transformers import AutoModel, T5EncoderModel, T5ForConditionalGeneration

from whichone import InputError
from whichone.backends.backend import Backend
from whichone.backends.encoder import FrozenEncoder
from whichone.backends.hardware import Hardware
from whichone.backends.hub import locate
from whichone.backends.onnx import graph, graph_cache
from whichone.networks.inputs import Prompt, Shortcuts

IDS = [5 + number * 7 % 90 for number in range(300)]  # Longer than T5's farthest relative position, both ways.


def frozen(folder, runtime="onnx", layers=(), precision="fp32", device="cpu", threads=1, **more):
    return FrozenEncoder(locate(str(folder)), Backend(runtime, device, precision, threads), layers, **more)


def plain(ids, passage=0):
    return Prompt(tuple(ids), slice(0, passage), slice(passage, passage), ())


WHOLE = plain(IDS)
LETTERS = [9, 30, 7]


def stock(folder, ids=IDS):
    with torch.no_grad():
        return T5EncoderModel.from_pretrained(folder)(torch.tensor([ids])).last_hidden_state[0].numpy()


def close(actual, expected, within=1e-4):
    assert_allclose(actual, expected, atol=within, rtol=within)


def distance(rough, exact):
    return np.linalg.norm(rough - exact) / np.linalg.norm(exact)


@pytest.mark.parametrize("runtime", ["torch", "onnx"])
@pytest.mark.parametrize("feed_forward", ["gated-gelu", "relu"])
def test_states_are_the_stock_model_s(tmp_path, runtime, feed_forward):
    folder = tiny.t5(tmp_path, feed_forward=feed_forward)
    encoder = frozen(folder, runtime)
    for ids in (IDS, IDS[:1], IDS[:17]):
        close(encoder(plain(ids)), stock(folder, ids))


@pytest.mark.parametrize("runtime", ["torch", "onnx"])
def test_a_lower_layer_is_the_last_of_a_shorter_stock_model(t5, runtime):
    with torch.no_grad():
        shorter = [T5EncoderModel.from_pretrained(t5, num_layers=n)(torch.tensor([IDS]))[0][0] for n in (2, 1)]
    close(frozen(t5, runtime, (2, 1))(WHOLE), torch.cat(shorter, 1))


@pytest.mark.parametrize("runtime", ["torch", "onnx"])
@pytest.mark.parametrize("feed_forward", ["gated-gelu", "relu"])
def test_letters_are_scored_as_by_the_stock_decoder_on_what_follows_the_passage(tmp_path, runtime, feed_forward):
    folder = tiny.t5(tmp_path, feed_forward=feed_forward)
    model, prompts = T5ForConditionalGeneration.from_pretrained(folder), [plain(IDS, 250), plain(IDS[:280], 200)]
    for prompt, done in zip(prompts, frozen(folder, runtime, letters=LETTERS).each(prompts), strict=True):
        asked = torch.from_numpy(stock(folder, prompt.ids))[None, prompt.passage.stop :]
        expected = model(encoder_outputs=(asked,), decoder_input_ids=torch.tensor([[0]])).logits[0, 0, LETTERS]
        close(done.letter_logits, expected.detach())


def test_bf16_stays_close(t5):
    states = frozen(t5, "torch", precision="bf16")(WHOLE)
    assert states.dtype == np.float32
    assert 0 < distance(states, stock(t5)) < 0.05


@pytest.mark.parametrize("feed_forward", ["gated-gelu", "relu"])
def test_int8_stays_close_and_keeps_graphs_of_its_own(tmp_path, cache, feed_forward):
    folder = tiny.t5(tmp_path / "t5", feed_forward=feed_forward)
    (exact,), (rough,) = (frozen(folder, precision=each, letters=LETTERS).each([WHOLE]) for each in ("fp32", "int8"))
    assert 0 < distance(rough.states, exact.states) < 0.06
    assert 0 < distance(rough.letter_logits, exact.letter_logits) < 0.06
    assert len(list(cache.rglob("*.onnx"))) == 4


def test_rounded_weights_cannot_overflow_when_neighbours_are_added():
    matrix = np.concatenate([np.random.default_rng(0).normal(size=(50, 31)), np.ones((1, 31)), np.zeros((1, 31))])
    rounded, steps = graph.quantise(matrix)
    assert abs(rounded[:, :-1:2].astype(int) + rounded[:, 1::2]).max() <= 128
    assert (abs(rounded * steps[:, None] - matrix) <= 0.501 * steps[:, None]).all()


@pytest.mark.skipif(not torch.backends.mps.is_available(), reason="there is no Apple GPU")
def test_apple_s_gpu_agrees_with_the_cpu(t5):
    prompts, settings = [plain(IDS, 250), plain(IDS[:280], 200)], {"shortcuts": Shortcuts(1, 1), "letters": LETTERS}
    there, here = (frozen(t5, "torch", device=each, **settings).each(prompts) for each in ("mps", "cpu"))
    for one, other in zip(there, here, strict=True):
        close(one.states, other.states, 1e-3)
        close(one.letter_logits, other.letter_logits, 1e-3)


@pytest.mark.parametrize("kind", ["bf16", "shards", "bin"])
def test_weights_are_read_however_they_were_saved(t5, tmp_path, kind):
    model, folder = T5ForConditionalGeneration.from_pretrained(t5), shutil.copytree(t5, tmp_path / "t5")
    (folder / "model.safetensors").unlink()
    if kind == "bin":
        torch.save(model.state_dict(), folder / "pytorch_model.bin")
    else:
        model.to(torch.bfloat16 if kind == "bf16" else torch.float32).save_pretrained(folder, max_shard_size="20KB")
    assert distance(frozen(folder)(WHOLE), stock(t5)) < (0.05 if kind == "bf16" else 1e-4)


def test_a_stale_graph_is_replaced(tmp_path, cache, monkeypatch):
    frozen(tiny.t5(tmp_path / "t5"))(WHOLE)
    folder = tiny.t5(tmp_path / "t5", seed=1)
    close(frozen(folder)(WHOLE), stock(folder))
    (before,) = cache.rglob("*.onnx")
    monkeypatch.setattr(graph_cache, "GRAPH_VERSION", graph_cache.GRAPH_VERSION + 1)
    frozen(folder)(WHOLE)
    (after,) = cache.rglob("*.onnx")
    assert after != before


@pytest.mark.parametrize("pattern", ["*.onnx", "*.weights"])
def test_a_damaged_graph_is_rebuilt(t5, cache, pattern):
    expected = frozen(t5)(WHOLE)
    os.truncate(next(cache.rglob(pattern)), 64)
    assert np.array_equal(frozen(t5)(WHOLE), expected)


def test_an_interrupted_preparation_keeps_whole_graphs_only_and_goes_on(t5, cache, monkeypatch, caplog):
    save, saved = graph.save_model, []

    def interrupted(model, path, **options):
        if saved:
            path.write_bytes(b"half")
            raise KeyboardInterrupt
        saved.append(save(model, path, **options))

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(graph, "save_model", interrupted)
        frozen(t5, letters=LETTERS)(WHOLE)
    (whole,) = cache.rglob("*.onnx")
    written = whole.stat().st_mtime_ns
    caplog.set_level(logging.DEBUG, "whichone")
    close(frozen(t5, letters=LETTERS)(WHOLE), stock(t5))
    assert whole.stat().st_mtime_ns == written
    assert "MB in" in caplog.messages[0]
    assert caplog.messages[-1].startswith("Preparing: 9/9 matrices")


def test_a_cache_that_cannot_be_written_costs_only_time(t5, tmp_path, monkeypatch, caplog):
    expected = frozen(t5, precision="int8")(WHOLE)
    (tmp_path / "cache").write_text("a file where the folder should be")
    monkeypatch.setenv("WHICHONE_CACHE", str(tmp_path / "cache"))
    assert np.array_equal(frozen(t5, precision="int8")(WHOLE), expected)
    assert "prepared anew each time" in caplog.text


def test_other_architectures_run_in_pytorch_only_and_padding_changes_nothing(tmp_path):
    model = locate(str(tiny.bert(tmp_path)))
    encoder = FrozenEncoder(model, Hardware("cpu", precision="fp32").for_frozen(model, made_for_int8=True))
    for length, done in zip((18, 20), encoder.each([plain(IDS[:18]), plain(IDS[:20])]), strict=True):
        close(done.states, AutoModel.from_pretrained(tmp_path)(torch.tensor([IDS[:length]]))[0][0].detach())
    with pytest.raises(InputError, match="only T5"):
        Hardware(runtime="onnx").for_frozen(model, made_for_int8=False)


@pytest.mark.parametrize("threads", [1, 2, 6])
def test_a_prompt_gets_the_very_same_figures_alone_and_in_a_large_job(t5, threads):
    prompts = [plain(IDS[: 300 // number]) for number in range(1, 12)]
    alone = map(frozen(t5, precision="int8"), prompts)
    together = frozen(t5, precision="int8", threads=threads).each(prompts)
    assert all(np.array_equal(one, other.states) for one, other in zip(alone, together, strict=True))


@pytest.mark.parametrize("runtime", ["torch", "onnx"])
def test_attention_is_the_stock_model_s_with_the_passage_moved_far_away(t5, runtime):
    prompt = Prompt(tuple(IDS), slice(0, 200), slice(200, 200), (slice(210, 215), slice(215, 299)))
    with torch.no_grad():
        model = T5EncoderModel.from_pretrained(t5, attn_implementation="eager")
        whole = torch.cat(model(torch.tensor([IDS]), output_attentions=True).attentions)
        bias = model.encoder.block[0].layer[0].SelfAttention.compute_bias(300, 300)
    whole[..., :210] *= (bias[..., -1:, :1] - bias[..., :210]).exp()
    whole /= whole.sum(-1, keepdim=True)
    expected = torch.stack([0 * whole[:, :, 0], *(whole[:, :, span].mean(2) for span in prompt.options)], 2)
    close(next(frozen(t5, runtime).each([prompt], attention=True)).attention, expected, 1e-5)


def test_telemetry_is_off_before_onnx_runtime_is_imported(t5, monkeypatch):
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY", raising=False)
    real, seen = __import__, []

    def watching(name, *more):
        if name == "onnxruntime":
            seen.append(os.environ.get("ORT_DISABLE_TELEMETRY"))
        return real(name, *more)

    monkeypatch.setattr("builtins.__import__", watching)
    frozen(t5)(WHOLE)
    assert set(seen) == {"1"}
