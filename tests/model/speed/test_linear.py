import torch

from anaphor.model.speed.linear import packed_weights, projection


@torch.no_grad()
def test_a_packed_layer_gives_the_same_and_later_follows_its_weights_again():
    torch.manual_seed(0)
    layer, states = projection(256, 301), torch.randn(3, 2, 512)[..., ::2]
    layer.bias.normal_()
    expected = layer(states)
    with packed_weights(layer):
        torch.testing.assert_close(layer(states), expected, atol=1e-4, rtol=0)
    layer.weight.zero_()
    torch.testing.assert_close(layer(states), layer.bias.expand_as(expected))
