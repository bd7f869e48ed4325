import pytest
import torch
from torch.nn.functional import cross_entropy, linear

from anaphor.model.speed import onednn
from anaphor.model.speed import output_layer as output
from tests.toys import DEVICES


@pytest.fixture
def layer(monkeypatch):
    """23 tokens in chunks of 5, and a vocabulary that needs aligning."""
    monkeypatch.setattr(output, "_FEWEST_ROWS", 5)
    monkeypatch.setattr(output, "_CHUNK_LOGITS", {"cpu": 1, "cuda": 1})
    torch.manual_seed(0)
    return torch.randn(23, 8), torch.randn(19, 8), torch.randn(19), torch.randint(19, (23,))


@pytest.fixture(params=["torch", "onednn"])
def either_library(request, monkeypatch):
    if request.param == "onednn":
        monkeypatch.setattr(onednn, "FEWEST_WEIGHTS", 0)
        monkeypatch.setattr(onednn, "_mkl_is_slow", lambda: True)


@pytest.mark.usefixtures("either_library")
@pytest.mark.parametrize("device", DEVICES)
@pytest.mark.parametrize("bf16", [False, True])
@pytest.mark.parametrize("weighted", [False, True])
def test_the_loss_in_chunks_has_the_value_and_gradients_of_torch_s(layer, weighted, bf16, device):
    states, matrix, bias, gold = (each.to(device) for each in layer)
    inputs = states.requires_grad_(), matrix.requires_grad_()
    weights = torch.rand(23, device=device) if weighted else None
    with torch.autocast(device, torch.bfloat16, enabled=bf16):
        fast = output.summed_loss(states, matrix, bias, gold, 0.1, weights)
    plain = cross_entropy(linear(states, matrix, bias), gold, reduction="none", label_smoothing=0.1)
    plain = (plain * weights if weighted else plain).sum()
    found, expected = ((loss, *torch.autograd.grad(loss / 3, inputs)) for loss in (fast, plain))
    tolerance = 0.05 if bf16 else 1e-5
    torch.testing.assert_close(found, expected, atol=tolerance, rtol=tolerance)


@pytest.mark.parametrize("device", DEVICES)
def test_log_probabilities_in_chunks_equal_plain_ones(layer, device):
    states, matrix, bias, gold = (each.to(device) for each in layer)
    asked = torch.randint(23, (23,), device=device)
    expected = -cross_entropy(linear(states[asked], matrix, bias), gold, reduction="none")
    torch.testing.assert_close(output.log_probs(states, matrix, bias, asked, gold), expected)
