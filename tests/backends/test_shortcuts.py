import time
from dataclasses import replace
from functools import partial

import numpy as np
import pytest
import tiny
import torch
from numpy.testing import assert_allclose
from transformers import T5EncoderModel, T5ForConditionalGeneration

from whichone import Passage, Question
from whichone.backends.backend import Backend
from whichone.backends.encoder import FrozenEncoder
from whichone.backends.hub import locate
from whichone.backends.onnx import passages
from whichone.backends.onnx.runner import OnnxRunner
from whichone.networks.configs import FrozenConfig
from whichone.networks.inputs import Shortcuts
from whichone.readers.prompts import SinglePass

BOTH, MORE, NONE = Shortcuts(shared=1, skipped=1), Shortcuts(2, 2), Shortcuts()
LETTERS = [5, 6, 7]


def prompts(folder, bank, window=768):
    layout = SinglePass(locate(str(folder)), window)
    return [prompt for passage in bank for question in layout(passage) for prompt in question.prompts]


def frozen(folder, runtime="onnx", shortcuts=BOTH, precision="fp32", threads=1, **more):
    return FrozenEncoder(locate(str(folder)), Backend(runtime, "cpu", precision, threads), (), shortcuts, **more)


@torch.no_grad()
def by_overwriting(folder, prompt, shortcuts, tail=None):
    """The stock model on the whole prompt, with the passage's states overwritten after each layer with a shortcut.

    With a `tail`, it then reads the passage and that, and the passage is given the states that it had before.
    """
    model, end = T5EncoderModel.from_pretrained(folder), prompt.passage.stop
    alone = model(torch.tensor([prompt.without_question]), output_hidden_states=True).hidden_states
    first = {}

    def overwrite(number):
        def hook(_, inputs, outputs):
            states = outputs if isinstance(outputs, torch.Tensor) else outputs[0]
            if number in first:
                states[:, :end] = first[number]
            elif number <= shortcuts.shared:
                states[:, :end] = alone[number][:, :end]
            elif number > len(model.encoder.block) - shortcuts.skipped:
                states[:, :end] = inputs[0][:, :end]
            first[number] = states[:, :end].clone()

        return hook

    for number, block in enumerate(model.encoder.block, 1):
        block.register_forward_hook(overwrite(number))
    states = model(torch.tensor([prompt.ids])).last_hidden_state[0]
    return model(torch.tensor([prompt.ids[:end] + tail])).last_hidden_state[0] if tail else states


@pytest.mark.parametrize("runtime", ["torch", "onnx"])
@pytest.mark.parametrize("shortcuts", [Shortcuts(2, 0), Shortcuts(0, 2), BOTH, Shortcuts(2, 2)], ids=str)
def test_shortcuts_change_the_stock_model_only_in_the_passage_s_states(t5, runtime, shortcuts):
    asked = prompts(t5, [*tiny.bank()[2:5], Passage("", [Question("What colour?", ["red", "blue"])])])
    for prompt, done in zip(asked, frozen(t5, runtime, shortcuts).each(asked), strict=True):
        assert_allclose(done.states, by_overwriting(t5, prompt, shortcuts), atol=1e-4, rtol=1e-4)


def test_the_runtimes_watch_the_same_attention(t5):
    asked = prompts(t5, tiny.bank()[2:5])
    ours, theirs = (
        [done.attention for done in frozen(t5, runtime).each(asked, attention=True)] for runtime in ("onnx", "torch")
    )
    torch.testing.assert_close(ours, theirs)
    assert ours[0].sum(-1).mean((1, 2)).tolist() == pytest.approx([1, 1])


@pytest.mark.parametrize(("runtime", "precision"), [("torch", "bf16"), ("onnx", "int8")])
def test_fewer_bits_stay_close(t5, runtime, precision):
    prompt = prompts(t5, tiny.bank())[5]
    exact, rough = frozen(t5)(prompt), frozen(t5, runtime, precision=precision)(prompt)
    assert 0 < np.linalg.norm(rough - exact) / np.linalg.norm(exact) < 0.06


@pytest.fixture
def readings(monkeypatch):
    made, read = [], passages.read_passage
    monkeypatch.setattr(passages, "read_passage", lambda prompt, stages: made.append(prompt) or read(prompt, stages))
    return made


@pytest.mark.parametrize("threads", [1, 2, 4])
def test_each_window_is_read_once_and_neighbours_change_nothing(t5, readings, threads):
    asked = prompts(t5, tiny.bank(), window=16)
    encode = frozen(t5, threads=threads)
    together = [done.states for done in encode.each(asked)]
    assert len(readings) == len(asked) / 2 > len(tiny.bank())
    torch.testing.assert_close(together[::-1], [encode(prompt) for prompt in reversed(asked)])


def test_questions_asked_one_at_a_time_share_their_passage_too(t5, readings):
    encode = frozen(t5)
    for prompt in prompts(t5, tiny.bank()[:2]):
        encode(prompt)
    assert len(readings) == 2


def test_only_so_many_windows_of_a_long_passage_are_kept(t5, readings, monkeypatch):
    text = " ".join(f"The {thing} is {colour}." for thing in tiny.THINGS for colour in tiny.COLOURS)
    asked = prompts(t5, [Passage(text, tiny.bank()[0].questions)], window=16)
    monkeypatch.setattr(passages, "MOST_TOKENS_KEPT", sum(len(prompt.without_question) for prompt in asked[:8]))
    list(frozen(t5).each(asked))
    assert len(asked) > len(readings) == len(asked) - 8 > 8


def test_depths_become_layers_and_apply_to_t5_only(t5, tmp_path):
    model, half = locate(str(t5)), FrozenConfig(shared_depth=0.5, skipped_depth=0.5)
    assert FrozenConfig(shared_depth=0.33, skipped_depth=0.5).shortcuts(model) == Shortcuts(1, 2)
    assert FrozenConfig(layers=(1, 3), shared_depth=0.5).shortcuts(model) == Shortcuts()
    assert half.shortcuts(locate(str(tiny.bert(tmp_path)))) == Shortcuts()


@pytest.mark.parametrize("runtime", ["torch", "onnx"])
@pytest.mark.parametrize("careful", [NONE, BOTH, MORE, Shortcuts(0, 1)], ids=str)
def test_a_careful_prompt_takes_its_own_shortcuts_among_the_others(t5, runtime, careful):
    asked = [replace(prompt, careful=number % 3 > 0) for number, prompt in enumerate(prompts(t5, tiny.bank()[2:5]))]
    passes = list(frozen(t5, runtime, MORE, careful=careful).each(asked, attention=True))
    for prompt, done in zip(asked, passes, strict=True):
        assert_allclose(done.states, by_overwriting(t5, prompt, careful if prompt.careful else MORE), atol=1e-4)
    assert len({len(done.attention) for done in passes}) == 1


def test_careful_and_other_prompts_share_one_reading_of_their_passage(t5, readings):
    encode = frozen(t5, shortcuts=MORE, careful=BOTH)
    for careful in (True, False, True):
        list(encode.each(replace(prompt, careful=careful) for prompt in prompts(t5, tiny.bank()[:1])))
    assert len(readings) == 1


@pytest.mark.parametrize("runtime", ["torch", "onnx"])
@pytest.mark.parametrize("careful", [NONE, BOTH, MORE], ids=str)
@torch.no_grad()
def test_a_review_s_tails_see_the_passage_as_their_own_prompt_left_it(t5, runtime, careful):
    plain = prompts(t5, [*tiny.bank()[2:4], Passage("", [Question("What colour?", ["red", "blue"])])])
    tails = [[prompt.ids[-5 - number - step :] for step in range(number % 3)] for number, prompt in enumerate(plain)]

    def review(own, first):
        replies = [first]
        for tail in own:
            replies.append((yield tail))
        return np.array(replies)

    asked = [replace(each, careful=True, review=partial(review, own)) for each, own in zip(plain, tails, strict=True)]
    passes = frozen(t5, runtime, MORE, threads=2, letters=LETTERS, careful=careful).each(asked)
    stock = T5ForConditionalGeneration.from_pretrained(t5)
    for prompt, own, done in zip(plain, tails, passes, strict=True):
        for tail, logits in zip([None, *own], done.letter_logits, strict=True):
            states = by_overwriting(t5, prompt, careful, tail)[None, prompt.passage.stop :]
            wanted = stock(encoder_outputs=(states,), decoder_input_ids=torch.tensor([[0]])).logits[0, 0, LETTERS]
            assert_allclose(logits, wanted, atol=1e-3)


def test_jobs_that_overlap_share_one_limit_so_that_memory_stays_bounded(t5, monkeypatch):
    running, most, read = [], [], OnnxRunner.read_question

    def slowly(self, *arguments):
        running.append(None)
        most.append(len(running))
        time.sleep(0.01)
        running.pop()
        return read(self, *arguments)

    monkeypatch.setattr(OnnxRunner, "read_question", slowly)
    asked, encode = prompts(t5, tiny.bank()), frozen(t5, threads=2)
    assert len(list(zip(encode.each(asked), encode.each(asked), encode.each(asked), strict=True))) == len(asked)
    assert max(most) <= 2
