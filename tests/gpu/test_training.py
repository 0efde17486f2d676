"""A short training of every network on CUDA."""

import json

import numpy as np
import pytest
import tiny
import torch

import whichone
from whichone.networks.layers.recurrent import BiGRU, autocast_only_grus

WORDS = {"hidden": 32, "optimiser": "muon"}
PRESETS = {"haf": WORDS, "stanford-ar": WORDS, "gated-attention": WORDS, "dcmn": {}, "dcmn-frozen": {"int8": False}}


@pytest.mark.parametrize("hidden", [24, 32, 128])
def test_a_gru_in_bf16_is_close_to_the_cpu_s_and_keeps_small_gradients(hidden):
    """In fp16, which CUDA's autocast would choose, gradients of this size are zero."""
    torch.manual_seed(0)
    layer, lengths = BiGRU(40, hidden), np.array([300, *range(1, 40)])
    tokens, direction = torch.randn(lengths.sum(), 40), 1e-10 * torch.randn(lengths.sum(), 2 * hidden)

    def with_gradients(device):
        inputs = tokens.to(device, copy=True).requires_grad_()
        with torch.autocast(device, torch.bfloat16, enabled=device == "cuda"), autocast_only_grus(device):
            states = layer.to(device)(inputs, lengths)
        gradients = torch.autograd.grad((states * direction.to(device)).sum(), [inputs, *layer.parameters()])
        return [each.cpu().double() for each in (states, *gradients)]

    for exact, mixed in zip(with_gradients("cpu"), with_gradients("cuda"), strict=True):
        assert (exact - mixed).norm() < 0.02 * exact.norm()


@pytest.mark.parametrize("precision", ["bf16", "fp32"])
@pytest.mark.parametrize("preset", PRESETS)
def test_it_learns_resumes_and_answers_as_on_a_cpu(train_tiny, tmp_path, preset, precision):
    settings = {"device": "cuda", "precision": precision, "checks_per_epoch": 1, **PRESETS[preset]}
    train_tiny(preset, tmp_path, epochs=3, **settings)
    assert "cuda" in train_tiny(preset, tmp_path, epochs=10, resume=True, **settings).backend
    checks = [json.loads(line) for line in (tmp_path / "metrics.jsonl").read_text().splitlines()]
    assert len(checks) == 10
    assert checks[-1]["dev_loss"] < 0.9 * checks[0]["dev_loss"]

    answers = (whichone.load(tmp_path, device=d, precision="fp32").answer_all(tiny.bank()) for d in ("cpu", "cuda"))
    for on_cpu, on_cuda in zip(*answers, strict=True):
        assert on_cuda.probabilities == pytest.approx(on_cpu.probabilities, abs=0.02)
