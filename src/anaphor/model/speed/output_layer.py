"""The output layer and its loss (Vu et al., eq. 5-6), a few tokens at a time.

The logits of a whole batch are the largest tensor of a step, and no one needs them at once.
"""

import math
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Any

import torch
from torch import Tensor

from anaphor.model.speed.onednn import onednn_products, suits_onednn

# A CPU wants a chunk to stay in its cache, and a GPU wants few, large kernels.
_CHUNK_LOGITS = {"cpu": 2**22, "cuda": 2**27}
_ALIGNMENT = 16
_FEWEST_ROWS = 512  # each chunk reads the whole matrix, and adds to its whole gradient


def _logits_in_chunks(
    states: Tensor, matrix: Tensor, bias: Tensor | None
) -> Iterator[tuple[slice, Tensor]]:
    """Yield some rows with their logits [row, vocabulary or a few more], which the next may reuse.

    Products are much faster into rows that are aligned. The columns that align them hold -inf.
    """
    vocabulary = len(matrix)
    most = max(_FEWEST_ROWS, _CHUNK_LOGITS.get(states.device.type, 2**24) // vocabulary)
    count = math.ceil(len(states) / math.ceil(len(states) / most))  # equal, so that none is tiny
    room = states.new_empty(count, math.ceil(vocabulary / _ALIGNMENT) * _ALIGNMENT)
    # A GPU's softmax sums in fp32 whatever it reads, and its time goes into moving the logits.
    precise = room.float() if states.is_cpu else room  # the same memory, if they are in fp32
    for start in range(0, len(states), count):
        rows, products = slice(start, start + count), room[: len(states) - start]
        torch.mm(states[rows], matrix.T, out=products[:, :vocabulary])
        logits = precise[: len(products)].copy_(products)
        if bias is not None:
            logits[:, :vocabulary] += bias
        logits[:, vocabulary:] = -torch.inf
        yield rows, logits


@torch.no_grad()
def log_probs(
    states: Tensor, matrix: Tensor, bias: Tensor | None, asked: Tensor, tokens: Tensor
) -> Tensor:
    """Return log p of each of `tokens` [pair] after the state numbered in `asked` [pair].

    states: [state, width]. matrix: [vocabulary, width].
    """
    found = states.new_empty(len(tokens), dtype=torch.float32)
    for rows, logits in _logits_in_chunks(states, matrix, bias):
        here = (rows.start <= asked) & (asked < rows.stop)
        torch.log_softmax(logits, 1, out=logits)
        found[here] = logits[asked[here] - rows.start, tokens[here]]
    return found


def summed_loss(
    states: Tensor,
    matrix: Tensor,
    bias: Tensor | None,
    gold: Tensor,
    smoothing: float,
    weights: Tensor | None = None,
) -> Tensor:
    """Return the sum of each token's label-smoothed cross-entropy, times its weight [token].

    states: [token, width]. matrix: [vocabulary, width]. The bias gets no gradient.
    """
    if torch.is_autocast_enabled(states.device.type):
        kind = torch.get_autocast_dtype(states.device.type)
        states, matrix = states.to(kind), matrix.to(kind)
    if not torch.is_grad_enabled():
        states, matrix = states.detach(), matrix.detach()
    with onednn_products() if states.requires_grad and suits_onednn(matrix) else nullcontext():
        return _SummedLoss.apply(states, matrix, bias, gold, smoothing, weights)


class _SummedLoss(torch.autograd.Function):
    """Takes each chunk's gradients as it goes, so that the backward pass only scales them."""

    @staticmethod
    def forward(
        context: Any,
        states: Tensor,
        matrix: Tensor,
        bias: Tensor | None,
        gold: Tensor,
        smoothing: float,
        weights: Tensor | None,
    ) -> Tensor:
        for_states, for_matrix = context.needs_input_grad[:2]
        by_states = torch.empty_like(states) if for_states else None
        by_matrix = torch.zeros_like(matrix, dtype=torch.float32) if for_matrix else None
        losses = states.new_empty(len(states), dtype=torch.float32)
        vocabulary = len(matrix)
        for rows, logits in _logits_in_chunks(states, matrix, bias):
            right = torch.arange(len(logits), device=gold.device), gold[rows]
            margins = logits[right] - logits[:, :vocabulary].sum(1, dtype=losses.dtype) / vocabulary
            torch.log_softmax(logits, 1, out=logits)
            losses[rows] = smoothing * margins - logits[right]
            if not (for_states or for_matrix):
                continue
            slopes = logits.exp_().sub_(smoothing / vocabulary)[:, :vocabulary]
            slopes[right] -= 1 - smoothing
            if weights is not None:
                slopes *= weights[rows, None]
            slopes = slopes.to(states.dtype)
            if by_states is not None:
                torch.mm(slopes, matrix, out=by_states[rows])
            if by_matrix is not None and slopes.dtype == by_matrix.dtype:
                by_matrix.addmm_(slopes.T, states[rows])
            elif by_matrix is not None:
                by_matrix += slopes.T @ states[rows]
        context.gradients = by_states, by_matrix
        return losses.sum() if weights is None else (losses * weights).sum()

    @staticmethod
    def backward(context: Any, scale: Tensor) -> tuple[Tensor | None, ...]:
        scaled = [None if gradient is None else gradient * scale for gradient in context.gradients]
        return *scaled, None, None, None, None
