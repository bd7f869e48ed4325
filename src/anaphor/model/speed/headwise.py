"""Attention for training on several CPU threads, of which the fused kernel makes poor use when
rows are short.

One head at a time, its scores stay in the cache, and the products read the projections in place.
"""

from __future__ import annotations

from typing import Any

import torch
from torch import Tensor

_MOST_KEYS = 256  # beyond this the fused kernel is faster, and it keeps no probabilities


def suits(queries: Tensor, keys: Tensor, mask: Tensor | None) -> bool:
    plain = queries.is_cpu and queries.dtype == torch.float32 and keys.size(2) <= _MOST_KEYS
    trains = queries.requires_grad and (mask is None or not mask.requires_grad)
    return plain and trains and torch.get_num_threads() > 1


def attend(
    queries: Tensor, keys: Tensor, values: Tensor, mask: Tensor | None, scale: float
) -> Tensor:
    """Map three of [batch, head, token, head width] to [batch, query, head, head width].

    mask: [batch or 1, head or 1, query or 1, key], or None for causal attention.
    """
    if mask is None:
        mask = queries.new_full((1, 1, queries.size(2), keys.size(2)), -torch.inf).triu(1)
    elif not mask.is_floating_point():
        mask = torch.where(mask, 0.0, -torch.inf)
    return _Headwise.apply(queries, keys, values, mask.expand(-1, keys.size(1), -1, -1), scale)


class _Headwise(torch.autograd.Function):
    @staticmethod
    def forward(
        context: Any, queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor, scale: float
    ) -> Tensor:
        mixed, shares = _token_major(queries), []
        for head in range(queries.size(1)):
            scores = torch.baddbmm(bias[:, head], queries[:, head], keys[:, head].mT, alpha=scale)
            shares.append(torch.softmax(scores, 2, out=scores))
            mixed[:, head] = scores @ values[:, head]
        context.save_for_backward(queries, keys, values, *shares)
        context.scale = scale
        return mixed.transpose(1, 2)

    @staticmethod
    def backward(context: Any, by_mixed: Tensor) -> tuple[Tensor | None, ...]:
        queries, keys, values, *shares = context.saved_tensors
        by_queries, by_keys, by_values = map(_token_major, (queries, keys, values))
        with torch.autocast("cpu", enabled=False):  # the saved tensors are fp32 in any run
            for head, share in enumerate(shares):
                slope = by_mixed[:, :, head]
                by_values[:, head] = share.mT @ slope
                by_scores = torch._softmax_backward_data(
                    slope @ values[:, head].mT, share, 2, share.dtype
                )
                torch.mul(by_scores @ keys[:, head], context.scale, out=by_queries[:, head])
                torch.mul(by_scores.mT @ queries[:, head], context.scale, out=by_keys[:, head])
        return by_queries, by_keys, by_values, None, None


def _token_major(like: Tensor) -> Tensor:
    """Return an empty [batch, head, token, head width] that is laid out as a projection is."""
    batch, heads, tokens, width = like.shape
    return like.new_empty(batch, tokens, heads, width).transpose(1, 2)
