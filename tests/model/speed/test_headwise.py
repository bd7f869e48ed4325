import pytest
import torch
from torch.nn.functional import scaled_dot_product_attention

from anaphor.model.speed import headwise


@pytest.mark.parametrize("kind", ["causal", "padding", "bias"])
def test_headwise_attention_has_the_value_and_gradients_of_the_fused_kernel(kind):
    torch.manual_seed(0)
    inputs = [torch.randn(3, 2, 5, 4, requires_grad=True) for _ in range(3)]
    padding = (torch.arange(5) < torch.tensor([[5], [1], [3]]))[:, None, None]
    mask = {"causal": None, "padding": padding, "bias": torch.randn(1, 2, 5, 5)}[kind]
    fast = headwise.attend(*inputs, mask, 0.3).transpose(1, 2)
    plain = scaled_dot_product_attention(*inputs, mask, is_causal=mask is None, scale=0.3)
    slopes = torch.randn_like(plain)
    found, expected = ((out, *torch.autograd.grad(out, inputs, slopes)) for out in (fast, plain))
    torch.testing.assert_close(found, expected)
