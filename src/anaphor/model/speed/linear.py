"""Linear layers that take the fastest product, in training and in a search."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import torch
from torch import Tensor, nn

from anaphor.model.speed.onednn import FEWEST_WEIGHTS, onednn_products, suits_onednn

_FEWEST_ROWS = 128  # in training, where oneDNN writes new code for nearly every batch


def linear(states: Tensor, matrix: Tensor, bias: Tensor | None) -> Tensor:
    """Map [..., inputs] to [..., outputs] by `matrix` [outputs, inputs]."""
    # Only in training, where `keep_few_kernels` bounds the memory that oneDNN takes.
    if torch.is_grad_enabled() and suits_onednn(matrix) and states[..., 0].numel() >= _FEWEST_ROWS:
        rows = states.flatten(0, -2).contiguous()
        return _OnednnLinear.apply(rows, matrix, bias).unflatten(0, states.shape[:-1])
    return nn.functional.linear(states, matrix, bias)


def _by_onednn(matrix: Tensor, states: Tensor, bias: Tensor | None) -> Tensor:
    with onednn_products():
        result = states.contiguous() @ matrix.T
    return result if bias is None else result.add_(bias)


def _in_bf16(rounded: Tensor, states: Tensor, bias: Tensor | None) -> Tensor:
    """A GPU goes on in bf16, under autocast. A CPU's attention is faster in fp32."""
    bias = None if bias is None else bias.bfloat16()
    result = nn.functional.linear(states.bfloat16(), rounded, bias)
    return result.float() if result.is_cpu else result


class _OnednnLinear(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: Tensor, matrix: Tensor, bias: Tensor | None) -> Tensor:
        context.save_for_backward(rows if context.needs_input_grad[1] else None, matrix)
        return _by_onednn(matrix, rows, bias)

    @staticmethod
    @torch.autograd.function.once_differentiable
    def backward(context: Any, slopes: Tensor) -> tuple[Tensor | None, ...]:
        (rows, matrix), slopes = context.saved_tensors, slopes.contiguous()
        for_rows, for_matrix, for_bias = context.needs_input_grad
        with onednn_products():
            return (
                slopes @ matrix if for_rows else None,
                _outer(slopes, rows) if for_matrix else None,
                slopes.sum(0) if for_bias else None,
            )


def _outer(left: Tensor, right: Tensor) -> Tensor:
    """Return left [row, a]ᵀ @ right [row, b]. The first factor is copied, so the narrower leads."""
    return left.T @ right if left.size(1) <= right.size(1) else (right.T @ left).T


class Unpacked(nn.Linear):
    """A layer that a search leaves in full precision."""

    def forward(self, states: Tensor) -> Tensor:
        return linear(states, self.weight, self.bias)


class Packable(nn.Module):
    """Inside `packed_weights`, `multiply` takes a product that is made for a search."""

    packed: Callable[[Tensor, Tensor | None], Tensor] | None = None

    def matrix(self) -> Tensor:
        """Return the weights, [outputs, inputs]."""
        raise NotImplementedError

    def multiply(self, states: Tensor, bias: Tensor | None) -> Tensor:
        """Map [..., inputs] to [..., outputs]."""
        return self.packed(states, bias) if self.packed else linear(states, self.matrix(), bias)


class Linear(nn.Linear, Packable):
    def matrix(self) -> Tensor:
        return self.weight

    def forward(self, states: Tensor) -> Tensor:
        return self.multiply(states, self.bias)


def projection(inputs: int, outputs: int, gain: float = 1.0, bias: bool = True) -> Linear:
    """Return a layer with Xavier's uniform weights times `gain`, and a bias of zeros."""
    layer = Linear(inputs, outputs, bias)
    nn.init.xavier_uniform_(layer.weight, gain)
    if bias:
        nn.init.zeros_(layer.bias)
    return layer


@contextmanager
def packed_weights(model: nn.Module, precision: str = "fp32") -> Iterator[None]:
    """Speed up inference. The weights must not change meanwhile."""
    layers = [part for part in model.modules() if isinstance(part, Packable) and not part.packed]
    try:
        for layer in layers:
            matrix = layer.matrix().detach()
            if precision == "bf16" and (matrix.numel() >= FEWEST_WEIGHTS or not matrix.is_cpu):
                layer.packed = partial(_in_bf16, matrix.bfloat16())
            elif suits_onednn(matrix):
                layer.packed = partial(_by_onednn, matrix)
        yield
    finally:
        for layer in layers:
            layer.packed = None
