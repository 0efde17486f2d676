import pytest
import torch

from whichone.networks.layers.recurrent import BiGRU, autocast_only_grus


@pytest.mark.parametrize("way", ["fast", "plain"])
@pytest.mark.parametrize("lengths", [[1], [5], [1, 1], [3, 7, 1, 7, 2]])
def test_states_and_gradients_are_those_of_pytorch_s_gru_on_each_text_alone(lengths, way):
    torch.manual_seed(0)
    layer = BiGRU(4, 3).double()
    tokens = torch.randn(sum(lengths), 4, dtype=torch.float64, requires_grad=True)
    direction = torch.randn(sum(lengths), 6, dtype=torch.float64)

    def with_gradients(states):
        return states, *torch.autograd.grad((states * direction).sum(), [tokens, *layer.parameters()])

    expected = with_gradients(torch.cat([layer.gru(text)[0] for text in tokens.split(lengths)]))
    torch.testing.assert_close(with_gradients(getattr(layer, way)(tokens, lengths)), expected)


def test_frozen_tokens_leave_the_weights_gradients_as_they_are():
    torch.manual_seed(0)
    layer, tokens = BiGRU(4, 3), torch.randn(9, 4)

    def gradients(tokens):
        return torch.autograd.grad(layer(tokens, [2, 7]).square().sum(), list(layer.parameters()))

    torch.testing.assert_close(gradients(tokens), gradients(tokens.clone().requires_grad_()), rtol=0, atol=0)


def test_mixed_precision_reaches_the_gru_alone_and_stays_close_over_a_long_text():
    torch.manual_seed(0)
    layer, tokens, direction = BiGRU(32, 16), torch.randn(305, 32, requires_grad=True), torch.randn(305, 32)

    def with_gradients(mixed):
        with torch.autocast("cpu", torch.bfloat16, enabled=mixed), autocast_only_grus("cpu"):
            states = layer(tokens, [5, 300])
            assert (states @ states.T).dtype == torch.float32
        return states, *torch.autograd.grad((states * direction).sum(), [tokens, *layer.parameters()])

    exact, mixed = with_gradients(False), with_gradients(True)
    errors = [((a - b).norm() / a.norm()).item() for a, b in zip(exact, mixed, strict=True)]
    assert 0 < min(errors) <= max(errors) < 0.01
    assert torch.equal(layer(tokens, [5, 300]), exact[0])


def test_a_transparent_start_gives_states_close_to_their_own_inputs():
    torch.manual_seed(0)
    layer, tokens = BiGRU(64, 32), 0.3 * torch.randn(12, 64)
    layer.start_transparent()
    assert torch.cosine_similarity(layer(tokens, [5, 7]), tokens).min() > 0.9
