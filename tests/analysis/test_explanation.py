import pytest
import tiny
import torch

import whichone
from whichone import Passage, Question
from whichone.backends.hub import locate
from whichone.backends.torch.weights import fill
from whichone.core import text
from whichone.networks.configs import HAFConfig
from whichone.networks.haf import HAF
from whichone.networks.layers.words import padded
from whichone.networks.vocabulary import Vocabulary
from whichone.readers import model_folder
from whichone.readers.prompts import SinglePass

ODD = "  The 🪁 kite\tis red.\n\nIt </s> was new.   The boat is blue."


@pytest.fixture(scope="module", params=["dcmn-frozen", "haf", "stanford-ar", "prompted", "sliding-window", "ensemble"])
def reader(request, trained, t5):
    named = {"prompted": f"prompted:{t5}", "sliding-window": "sliding-window", "ensemble": f"prompted:{t5}+random"}
    return whichone.load(named.get(request.param) or trained(request.param), precision="fp32")


@pytest.mark.parametrize("passage", [ODD, ODD * 120], ids=["short", "in windows"])
def test_every_option_weighs_every_sentence_of_the_user_s_own_text(reader, passage):
    bank = [Passage(passage, [Question("What colour is the boat?", ["red", "blue", "green"])])]
    (result,) = whichone.explain(reader, bank)
    assert result.probabilities == pytest.approx(reader.answer_all(bank)[0].probabilities)
    assert [len(row) for row in result.weights] == [len(text.sentence_spans(passage))] * 3
    assert [sum(row) for row in result.weights] == pytest.approx([1] * 3, abs=1e-4)
    assert all(passage[each.start : each.end] == each.text for each in result.evidence)
    assert [each.score for each in result.evidence] == sorted(result.weights[result.index], reverse=True)


def test_no_passage_has_no_evidence(reader):
    (result,) = whichone.explain(reader, [Passage(" ", [Question("What colour?", ["red", "blue"])])])
    assert (result.evidence, result.weights) == ([], [[], []])


def test_without_weights_of_its_own_a_model_s_evidence_is_shared_rare_words():
    bank = [Passage(ODD, [Question("Which is blue?", ["the kite", "the boat"])])]
    assert whichone.explain(whichone.load("sliding-window"), bank)[0].weights[1][2] > 0.8


@pytest.mark.parametrize("runtime", ["auto", "torch"])
def test_haf_s_weights_are_its_option_to_passage_attention(trained, runtime):
    reader, passage = whichone.load(trained("haf"), device="cpu", runtime=runtime), tiny.bank()[3]
    bank, seen = [Passage(passage.text, passage.questions[:1])], {}
    saved = model_folder.read(trained("haf"))
    config = saved.settings(HAFConfig)
    network = HAF(len(saved.weights["embedding.weight"]), **config.model_dump()).eval().requires_grad_(False)
    fill(network, saved.weights)
    network.w_op.register_forward_hook(lambda _, __, output: seen.update(options=output[0, :5]))
    network.sentence_gru.register_forward_hook(lambda _, __, output: seen.update(sentences=output))
    network(**padded([Vocabulary(saved.vocabulary, config.lowercase).index(bank[0])]))
    (result,) = whichone.explain(reader, bank)
    torch.testing.assert_close(torch.tensor(result.weights), (seen["options"] @ seen["sentences"].T).softmax(1))


def test_tokens_are_traced_to_their_sentences(t5):
    layout = SinglePass(locate(str(t5)))
    prompt = layout(Passage(ODD, [Question("", ["a", "b"])]))[0].prompts[0]
    pieces = ["", "", ""]
    owners = layout.tokenise.sentence_of_each_token(ODD, text.sentence_spans(ODD))
    for token, owner in zip(prompt.ids[prompt.passage], owners, strict=True):
        pieces[owner] += layout.tokenizer.id_to_token(token).strip("▁")
    assert pieces == ["The<unk>kiteisred.", "It</s>wasnew.", "Theboatisblue."]
