"""Dropout that spends less time on random numbers."""

import numpy as np
import torch
from torch import Tensor, nn

_LEVELS = 2**16


class Dropout(nn.Module):
    """Inverted dropout. On a CPU, where torch draws one number at a time on one thread, it only
    seeds a faster generator, and 16 bits decide a unit; that rounds the rate to 2^-16."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.rate = rate

    def forward(self, states: Tensor) -> Tensor:
        if not self.training or self.rate == 0:
            return states
        if not _draws_slowly(states):
            return nn.functional.dropout(states, self.rate)
        return states * self._factors(states)

    def onto(self, states: Tensor, change: Tensor) -> Tensor:
        """Return states + dropout(change), in one pass."""
        if self.training and self.rate and _draws_slowly(states):
            return torch.addcmul(states, change, self._factors(change))
        return states + self(change)

    def _factors(self, like: Tensor) -> Tensor:
        units, seed = like.numel(), int(torch.randint(2**62, ()))
        draws = np.random.SFC64(seed).random_raw(-(-units // 4)).view(np.uint16)[:units]
        dropped = min(round(self.rate * _LEVELS), _LEVELS - 1)
        keep = torch.from_numpy((draws >= dropped).view(np.uint8)).view(like.shape)
        return keep.to(like.dtype).mul_(_LEVELS / (_LEVELS - dropped))


def _draws_slowly(states: Tensor) -> bool:
    return states.is_cpu and not torch.compiler.is_compiling()
