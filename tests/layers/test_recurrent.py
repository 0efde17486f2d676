import pytest
import torch

from whichone.layers.recurrent import BiGRU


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


def test_a_transparent_start_gives_states_close_to_their_own_inputs():
    torch.manual_seed(0)
    layer, tokens = BiGRU(64, 32), 0.3 * torch.randn(12, 64)
    layer.start_transparent()
    assert torch.cosine_similarity(layer(tokens, [5, 7]), tokens).min() > 0.9
