"""The real tokens of a batch as rows of their own, so that padding costs no products.

Their number would have to be read from a GPU, and differs for each batch. There padding stays.
"""

from torch import Tensor


class Packing:
    """Moves the states of one batch between the padded layout and rows."""

    def __init__(self, real: Tensor) -> None:
        """real: [batch, token]"""
        self._shape, flat = real.shape, real.flatten()
        self.keeps_padding = not real.is_cpu
        if not self.keeps_padding:
            self._positions, self._gaps = flat.nonzero()[:, 0], (~flat).nonzero()[:, 0]
            self._rows = (flat.cumsum(0) - 1).clamp(min=0)

    def pack(self, states: Tensor) -> Tensor:
        """Map [batch, token, ...] to [row, ...]."""
        rows = states.flatten(0, 1)
        return rows if self.keeps_padding else rows.index_select(0, self._positions)

    def unpack(self, rows: Tensor) -> Tensor:
        """Map [row, width] to [batch, token, width]. Padding that was left out becomes zeros."""
        if not self.keeps_padding:
            rows = rows.index_select(0, self._rows).index_fill_(0, self._gaps, 0)
        return rows.unflatten(0, self._shape)
