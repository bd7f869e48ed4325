"""Dropout that spends less time on random numbers."""

from __future__ import annotations

import torch
from torch import Tensor, nn

_LEVELS = 2**16


class Dropout(nn.Module):
    """Inverted dropout. On a CPU, where torch draws one number at a time on one thread, each
    64-bit draw decides four units; that rounds the rate to a multiple of 2^-16."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, states: Tensor) -> Tensor:
        if not self.training or self.rate == 0:
            return states
        if states.device.type != "cpu":
            return nn.functional.dropout(states, self.rate)
        units = states.numel()
        draws = torch.empty(-(-units // 4), dtype=torch.int64).random_(-(2**63), None)
        levels = draws.view(torch.int16)[:units].view(states.shape)
        dropped = min(round(self.rate * _LEVELS), _LEVELS - 1)
        keep = (levels >= dropped - _LEVELS // 2).to(states.dtype)
        return states * keep.mul_(_LEVELS / (_LEVELS - dropped))
