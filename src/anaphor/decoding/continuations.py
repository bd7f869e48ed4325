"""Choosing the best next tokens of a beam."""

import torch
from torch import Tensor

_BLOCK = 64


def best_continuations(
    totals: Tensor, log_probs: Tensor, count: int
) -> tuple[Tensor, Tensor, Tensor]:
    """Return total, parent beam and token of the best continuations, each [batch, count].

    totals: [batch, beam]. log_probs: [batch, beam, vocabulary].

    The best `count` lie in the `count` blocks of tokens that have the best maxima. Taking maxima
    is many times faster than selecting among all the tokens.
    """
    batch, _, vocabulary = log_probs.shape
    whole = vocabulary - vocabulary % _BLOCK
    maxima = log_probs[..., :whole].unflatten(2, (whole // _BLOCK, _BLOCK)).amax(3)
    if whole < vocabulary:
        maxima = torch.cat([maxima, log_probs[..., whole:].amax(2, keepdim=True)], dim=2)
    by_block = (maxima + totals[..., None]).flatten(1)
    blocks = by_block.topk(min(count, by_block.size(1)), sorted=False).indices
    parents = (blocks // maxima.size(2)).repeat_interleave(_BLOCK, dim=1)
    firsts = blocks % maxima.size(2) * _BLOCK
    tokens = (firsts[..., None] + torch.arange(_BLOCK, device=blocks.device)).view(batch, -1)
    past_end, tokens = tokens >= vocabulary, tokens.clamp(max=vocabulary - 1)
    scores = log_probs.flatten(1).gather(1, parents * vocabulary + tokens)
    scores = (scores + totals.gather(1, parents)).masked_fill(past_end, -torch.inf)
    if (missing := count - scores.size(1)) > 0:  # a beam that is wider than the vocabulary
        scores = torch.nn.functional.pad(scores, (0, missing), value=-torch.inf)
    best, positions = scores.topk(count)
    positions = positions.clamp(max=tokens.size(1) - 1)
    return best, parents.gather(1, positions), tokens.gather(1, positions)
