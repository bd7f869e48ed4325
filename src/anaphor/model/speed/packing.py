"""The real tokens of a batch as rows of their own, so that padding costs no products."""

from __future__ import annotations

from torch import Tensor


class Packing:
    def __init__(self, real: Tensor) -> None:
        """real: [batch, token]"""
        self._shape, flat = real.shape, real.flatten()
        self._positions, self._gaps = flat.nonzero()[:, 0], (~flat).nonzero()[:, 0]
        self._rows = (flat.cumsum(0) - 1).clamp(min=0)

    def pack(self, states: Tensor) -> Tensor:
        """Map [batch, token, width] to [real token, width]."""
        return states.flatten(0, 1).index_select(0, self._positions)

    def unpack(self, rows: Tensor) -> Tensor:
        """Map [real token, width] to [batch, token, width], with zeros as padding."""
        spread = rows.index_select(0, self._rows).index_fill_(0, self._gaps, 0)
        return spread.unflatten(0, self._shape)
