"""Linear layers that can be laid out once for the many small products of a search."""

from __future__ import annotations

import platform
from collections.abc import Iterator
from contextlib import contextmanager

import torch
from torch import Tensor, nn

_FEWEST_PACKED_WEIGHTS = 2**16  # a smaller product takes less time than the call
_TYPICAL_ROWS = 128


class Packable(nn.Module):
    """Inside `packed_weights`, `multiply` uses a copy of the matrix in oneDNN's blocked layout.

    A general product lays the matrix out anew each time, which for a few rows is half its work.
    """

    packed: Tensor | None = None

    def matrix(self) -> Tensor:
        raise NotImplementedError

    def multiply(self, states: Tensor, bias: Tensor | None) -> Tensor:
        """Map [..., inputs] to [..., outputs]."""
        if (packed := self.packed) is None:
            return nn.functional.linear(states, self.matrix(), bias)
        return torch.ops.mkldnn._linear_pointwise(states, packed, bias, "none", [], "")


class Linear(nn.Linear, Packable):
    def matrix(self) -> Tensor:
        return self.weight

    def forward(self, states: Tensor) -> Tensor:
        return self.multiply(states, self.bias)


def projection(inputs: int, outputs: int, gain: float = 1.0, bias: bool = True) -> Linear:
    linear = Linear(inputs, outputs, bias)
    nn.init.xavier_uniform_(linear.weight, gain)
    if bias:
        nn.init.zeros_(linear.bias)
    return linear


@contextmanager
def packed_weights(model: nn.Module) -> Iterator[None]:
    """Speed up inference on an x86 CPU. The weights must not change meanwhile."""
    has_kernels = torch.backends.mkldnn.is_available() and platform.machine() in ("x86_64", "AMD64")
    packable = (each for each in model.modules() if isinstance(each, Packable))
    layers = [each for each in packable if has_kernels and each.packed is None]
    try:
        for layer in layers:
            matrix = layer.matrix().detach()
            if matrix.is_cpu and matrix.numel() >= _FEWEST_PACKED_WEIGHTS:
                layer.packed = torch.ops.mkldnn._reorder_linear_weight(matrix, _TYPICAL_ROWS)
        yield
    finally:
        for layer in layers:
            layer.packed = None
