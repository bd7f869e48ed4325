"""The real tokens of a batch as rows of their own, so that padding costs no products."""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor


class Packing:
    def __init__(self, real: Tensor) -> None:
        """real: [batch, token]"""
        self._shape, flat = real.shape, real.flatten()
        self._positions, self._gaps = flat.nonzero()[:, 0], (~flat).nonzero()[:, 0]
        self._rows = (flat.cumsum(0) - 1).clamp(min=0)

    def pack(self, states: Tensor) -> Tensor:
        """Map [batch, token, width] to [real token, width]."""
        return _Moved.apply(states.flatten(0, 1), self._squeeze, self._spread)

    def unpack(self, rows: Tensor) -> Tensor:
        """Map [real token, width] to [batch, token, width], with zeros as padding."""
        return _Moved.apply(rows, self._spread, self._squeeze).unflatten(0, self._shape)

    def _squeeze(self, states: Tensor) -> Tensor:
        return states.index_select(0, self._positions)

    def _spread(self, rows: Tensor) -> Tensor:
        return rows.index_select(0, self._rows).index_fill_(0, self._gaps, 0)


class _Moved(torch.autograd.Function):
    """Each move is the other's gradient. Autograd's own would add up rows, which is slower."""

    @staticmethod
    def forward(context: Any, rows: Tensor, there: Any, back: Any) -> Tensor:
        context.back = back
        return there(rows)

    @staticmethod
    def backward(context: Any, slopes: Tensor) -> tuple[Tensor, None, None]:
        return context.back(slopes), None, None
