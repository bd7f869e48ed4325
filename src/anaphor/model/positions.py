"""How a Transformer knows the order of its tokens."""

import math

import torch
from torch import Tensor, nn

from anaphor.core.errors import AnaphorError
from anaphor.model.architecture import Architecture

_FIRST_POSITION = 2  # fairseq counts from its padding id plus one


def sinusoids(positions: Tensor, width: int) -> Tensor:
    """Return [..., width] for positions [...], laid out as fairseq's so that weights convert."""
    half = width // 2
    steps = torch.arange(half, device=positions.device)
    angles = (positions[..., None] + _FIRST_POSITION) * (steps * -math.log(1e4) / (half - 1)).exp()
    return torch.cat([angles.sin(), angles.cos()], dim=-1)


class Positions(nn.Module):
    """The positions of one stack of layers. These are sinusoids, added to the embeddings."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.width = width

    def forward(self, words: Tensor, positions: Tensor) -> Tensor:
        """Give words [..., token, width] their positions [..., token]."""
        return words + sinusoids(positions, self.width)

    def check(self, positions: Tensor, tokens: int) -> None:
        """Refuse positions that it does not have. They are among those of so many tokens."""

    def bias(self, mask: Tensor | None, queries: Tensor, keys: Tensor) -> Tensor | None:
        """Return what self-attention takes for `mask` [batch, 1, query or 1, key] (None is causal).

        queries: [batch or 1, query] and keys: [batch or 1, key] are positions.
        """
        return mask


class MarianPositions(Positions):
    """Sinusoids that count from 0, with the frequencies of Vaswani et al."""

    def forward(self, words: Tensor, positions: Tensor) -> Tensor:
        steps = torch.arange(0, self.width, 2, device=positions.device)
        angles = positions[..., None] / 1e4 ** (steps / self.width)
        return words + torch.cat([angles.sin(), angles.cos()], dim=-1)


class LearnedPositions(Positions):
    """mBART's: one embedding for each position, up to a limit."""

    def __init__(self, width: int, count: int) -> None:
        super().__init__(width)
        self.table = nn.Embedding(count, width)

    def check(self, positions: Tensor, tokens: int) -> None:
        most = self.table.num_embeddings
        if tokens > most and int(positions.max()) >= most:
            raise AnaphorError(
                f"a window is longer than this model's {most} positions",
                "Split long sentences, or lower window.max_tokens or decoding.max_length_ratio",
            )

    def forward(self, words: Tensor, positions: Tensor) -> Tensor:
        return words + self.table(positions)


class RelativePositions(Positions):
    """T5's (Raffel et al. 2020): each head learns a bias for each bucket of distances."""

    def __init__(self, width: int, heads: int, architecture: Architecture, causal: bool) -> None:
        super().__init__(width)
        self.table = nn.Embedding(architecture.buckets, heads)
        self.farthest, self.causal = architecture.farthest, causal

    def forward(self, words: Tensor, positions: Tensor) -> Tensor:
        return words

    def bias(self, mask: Tensor | None, queries: Tensor, keys: Tensor) -> Tensor:
        ahead = (keys[:, None, :] - queries[:, :, None]).clamp(-self.farthest, self.farthest)
        distances = torch.arange(-self.farthest, self.farthest + 1, device=ahead.device)
        by_distance = self.table(self._buckets(distances)).T
        bias = by_distance[:, ahead + self.farthest].transpose(0, 1)
        return bias.masked_fill(ahead[:, None] > 0 if mask is None else ~mask, -torch.inf)

    def _buckets(self, ahead: Tensor) -> Tensor:
        """Near keys have a bucket each; farther ones share buckets that grow geometrically."""
        count = self.table.num_embeddings // (1 if self.causal else 2)
        distance, exact = ahead.abs(), count // 2
        share = (distance.clamp(min=1) / exact).log() / math.log(self.farthest / exact)
        far = (exact + (share * (count - exact)).long()).clamp(max=count - 1)
        buckets = torch.where(distance < exact, distance, far)
        return buckets if self.causal else buckets + count * (ahead > 0)


def positions_for(architecture: Architecture, width: int, heads: int, causal: bool) -> Positions:
    """Return the positions of an encoder or, if `causal`, of a decoder."""
    if architecture.positions == "relative":
        return RelativePositions(width, heads, architecture, causal)
    if architecture.positions == "learned":
        return LearnedPositions(width, architecture.max_positions)
    return MarianPositions(width) if architecture.positions == "marian" else Positions(width)
