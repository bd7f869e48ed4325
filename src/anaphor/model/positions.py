"""Sinusoidal positions."""

from __future__ import annotations

import math

import torch
from torch import Tensor

_FIRST_POSITION = 2  # fairseq counts from its padding id plus one


def sinusoids(positions: Tensor, width: int) -> Tensor:
    """Return [..., width] for positions [...], laid out as fairseq's so that weights convert."""
    half = width // 2
    steps = torch.arange(half, device=positions.device)
    angles = (positions[..., None] + _FIRST_POSITION) * (steps * -math.log(1e4) / (half - 1)).exp()
    return torch.cat([angles.sin(), angles.cos()], dim=-1)
