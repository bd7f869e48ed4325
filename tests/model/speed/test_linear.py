import pytest
import torch

from anaphor.model.lora import LowRankLinear
from anaphor.model.speed import onednn
from anaphor.model.speed.linear import packed_weights, projection


@pytest.mark.skipif(not onednn._stays_exact(), reason="oneDNN rounds on this processor")
@pytest.mark.parametrize("adapted", [False, True])
@pytest.mark.parametrize("sizes", [(256, 301, 1.0, True), (301, 256, 1.0, False)])
def test_onednn_gives_the_values_and_gradients_of_torch_s_product(monkeypatch, sizes, adapted):
    torch.manual_seed(0)
    layer = projection(*sizes)
    if adapted:
        layer = LowRankLinear(layer.requires_grad_(False), 4)
    for weights in layer.parameters():
        weights.detach().normal_(std=0.1)
    if layer.bias is not None:
        layer.bias.data = torch.randn(2 * sizes[1])[::2]
    states = torch.randn(50, 3, sizes[0], requires_grad=True).transpose(0, 1)
    slopes = torch.randn(sizes[1], 50, 3).permute(2, 1, 0)
    inputs = [states, *(each for each in layer.parameters() if each.requires_grad)]

    def outcome(by_onednn):
        monkeypatch.setattr(onednn, "_mkl_is_slow", lambda: by_onednn)
        assert onednn.suits_onednn(layer.weight) == by_onednn
        result = layer(states).mul_(2)  # a network may change it in place
        return result, *torch.autograd.grad(result, inputs, slopes)

    torch.testing.assert_close(outcome(True), outcome(False), atol=2e-4, rtol=1e-5)


@torch.no_grad()
def test_a_packed_layer_gives_the_same_and_later_follows_its_weights_again(monkeypatch):
    monkeypatch.setattr(onednn, "_mkl_is_slow", lambda: True)
    torch.manual_seed(0)
    layer, states = projection(256, 301), torch.randn(3, 2, 512)[..., ::2]
    layer.bias.normal_()
    expected = layer(states)
    with packed_weights(layer):
        torch.testing.assert_close(layer(states), expected, atol=1e-4, rtol=0)
    layer.weight.zero_()
    torch.testing.assert_close(layer(states), layer.bias.expand_as(expected))


def test_onednn_is_left_alone_where_it_would_round(monkeypatch):
    def rounding():
        return torch.autocast("cpu", torch.bfloat16)

    monkeypatch.setattr(onednn, "_mkl_is_slow", lambda: True)
    monkeypatch.setattr(onednn, "_stays_exact", onednn._stays_exact.__wrapped__)
    monkeypatch.setattr(onednn, "onednn_products", rounding)
    assert not onednn.suits_onednn(torch.ones(256, 256))


def test_other_products_are_not_allowed_to_round_afterwards():
    before = torch.backends.mkldnn.matmul.fp32_precision
    with pytest.raises(ValueError), onednn.onednn_products():
        raise ValueError
    assert torch.backends.mkldnn.matmul.fp32_precision == before != "bf16"
