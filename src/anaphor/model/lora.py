"""Low-rank adaptation (Hu et al. 2022) of one linear layer."""

import torch
from torch import Tensor, nn

from anaphor.model.speed.linear import linear

_SCALE = 2.0  # their α / r


class LowRankLinear(nn.Module):
    """x (W + 2 up down)ᵀ + b, where only `up` and `down` learn. It starts as the layer was."""

    def __init__(self, layer: nn.Linear, rank: int) -> None:
        super().__init__()
        self.weight, self.bias = layer.weight, layer.bias
        outputs, inputs = self.weight.shape
        bound = inputs**-0.5
        self.down = nn.Parameter(self.weight.new_empty(rank, inputs).uniform_(-bound, bound))
        self.up = nn.Parameter(self.weight.new_zeros(outputs, rank))

    def forward(self, states: Tensor) -> Tensor:
        """Map [..., inputs] to [..., outputs]."""
        rows = states.flatten(0, -2)
        result = linear(rows, self.weight, self.bias)
        narrow = nn.functional.linear(rows, self.down)
        # In place, so that the low-rank path makes no second tensor of the result's size.
        result.addmm_(narrow, self.up.T.to(result.dtype), alpha=_SCALE)
        return result.unflatten(0, states.shape[:-1])

    @torch.no_grad()
    def merge(self) -> None:
        """Add what was learned to the plain layer's matrix, which this one shares."""
        self.weight.addmm_(self.up, self.down, alpha=_SCALE)
