"""DCMN against the paper's equations, written out one option at a time with no padding."""

import pytest
import torch

from whichone.backends.numpy_dcmn import NumpyDCMN
from whichone.backends.torch.weights import arrays_of
from whichone.networks.configs import FrozenConfig, MatchingConfig
from whichone.networks.dcmn import DCMNHead
from whichone.networks.dcmn_frozen import FrozenHead
from whichone.networks.inputs import Prompt
from whichone.networks.layers.masking import pad

WIDTH = 6
CHANGES = [
    {},
    {"matching": "unidirectional"},
    {"fusion": "concatenate"},
    {"question_answer": False},
    {"matching": "none"},
]


def literal_match(match, config, h_p, h_a):
    if not len(h_p) or not len(h_a):
        return torch.zeros(match.output_width)
    scores = h_p @ match.w.weight @ h_a.T
    e_p = scores.softmax(1) @ h_a
    m_p = torch.relu(e_p @ match.w1.weight.T).max(0).values
    if config.matching == "unidirectional":
        return m_p
    e_a = scores.softmax(0).T @ h_p
    m_a = torch.relu(e_a @ match.w2.weight.T).max(0).values
    if config.fusion == "concatenate":
        return torch.cat([m_p, m_a])
    g = torch.sigmoid(m_p @ match.w3.weight.T + m_a @ match.w4.weight.T + match.w4.bias)
    return g * m_p + (1 - g) * m_a


def literal_score(network, config, p, q, a):
    if config.matching == "none":
        return network.v.weight[0] @ (a.mean(0) if len(a) else torch.zeros(WIDTH))
    pairs = [(p, q), (p, a), (q, a)] if config.question_answer else [(p, q), (p, a)]
    return network.v.weight[0] @ torch.cat([literal_match(network.match, config, *pair) for pair in pairs])


def span(texts):
    """Lists of [tokens, width] tensors, one list a question. The padding holds large numbers, which must not count."""
    most = max(map(len, texts))
    states, mask = pad([text for row in texts for text in [*row, *[row[0][:0]] * (most - len(row))]])
    states = states.masked_fill(~mask[..., None], 50.0)
    return states.unflatten(0, (len(texts), most)), mask.unflatten(0, (len(texts), most))


def batch(shared):
    """Two to eight options, with an empty passage, an empty question and an empty option among them."""
    torch.manual_seed(0)
    shapes = [(9, 3, [2, 4]), (0, 2, [1, 3, 2]), (5, 0, [3] * 8), (0, 0, [2, 1]), (7, 4, [2, 0, 5, 1])]
    passages = [[torch.randn(p, WIDTH) for _ in range(1 if shared else len(a))] for p, _, a in shapes]
    questions = [[torch.randn(q, WIDTH) for _ in range(1 if shared else len(a))] for _, q, a in shapes]
    options = [[torch.randn(length, WIDTH) for length in a] for _, _, a in shapes]
    return passages, questions, options, torch.arange(8) < torch.tensor([[len(a)] for _, _, a in shapes])


@pytest.mark.parametrize("shared", [True, False])
@pytest.mark.parametrize("change", CHANGES)
def test_scores_follow_the_equations(change, shared):
    passages, questions, options, offered = batch(shared)
    config = MatchingConfig(**change)
    network = DCMNHead(WIDTH, **config.head()).eval()
    scores = network(*span(passages), *span(questions), *span(options), offered)

    for row, (p, q, a) in enumerate(zip(passages, questions, options, strict=True)):
        expected = [literal_score(network, config, p[i % len(p)], q[i % len(q)], a[i]) for i in range(len(a))]
        torch.testing.assert_close(scores[row, : len(a)], torch.stack(expected))
    assert (scores[~offered] == -torch.inf).all()


@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize(("passage", "question"), [(9, 3), (0, 3), (9, 0)])
def test_the_head_in_numpy_is_the_head_that_was_trained(change, passage, question):
    torch.manual_seed(0)
    config, states = FrozenConfig(width=WIDTH, **change), torch.randn(20, 10)
    head = FrozenHead(config, 10).eval()
    head.mean, head.deviation = torch.randn(10), torch.rand(10) + 0.5
    prompt = Prompt((), slice(0, passage), slice(9, 9 + question), (slice(12, 13), slice(13, 17), slice(17, 20)))
    logits = NumpyDCMN(config, arrays_of(head))(prompt, states.numpy())
    torch.testing.assert_close(torch.from_numpy(logits), head.window(prompt, states))


def test_a_shared_passage_question_pair_cancels():
    *texts, offered = batch(shared=True)
    three, two = DCMNHead(WIDTH).eval(), DCMNHead(WIDTH, passage_question=False).eval()
    two.load_state_dict(three.state_dict() | {"v.weight": three.v.weight[:, WIDTH:]})
    spans = [part for text in texts for part in span(text)]
    torch.testing.assert_close(two(*spans, offered).softmax(1), three(*spans, offered).softmax(1))


def test_empty_texts_leave_gradients_finite():
    *texts, offered = batch(shared=True)
    network, spans = DCMNHead(WIDTH), [part for text in texts for part in span(text)]
    torch.nn.functional.cross_entropy(network(*spans, offered), torch.zeros(5).long()).backward()
    assert all(weight.grad.isfinite().all() and weight.grad.any() for weight in network.parameters())
