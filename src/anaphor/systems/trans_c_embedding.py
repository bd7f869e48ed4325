"""Trans+C-Embedding: clusters as input, the direct model p(y | C, x) (Vu et al., section 4.2)."""

import torch
from torch import Tensor

from anaphor.data.batch import Batch
from anaphor.model.positions import sinusoids
from anaphor.model.transformer import Transformer


def cluster_positions(mentions: Tensor, windows: int, tokens: int) -> Tensor:
    """Return [windows, tokens]: where each token's cluster starts, or its own position if it
    has none. In nested mentions the innermost decides.

    mentions: [mention, 4] rows of (batch row, start, end, cluster).
    """
    positions = torch.arange(tokens, device=mentions.device)
    row, start, end, cluster = mentions.unbind(1)
    clusters = cluster * windows + row
    group = torch.searchsorted(clusters.sort().values, clusters)
    leftmost = torch.full_like(start, tokens).scatter_reduce(0, group, start, "amin")[group]

    # The smallest key wins a token: the shortest mention, and any mention before none.
    unclaimed = (tokens + 1) * tokens + positions
    covers = (positions >= start[:, None]) & (positions < end[:, None])
    keys = torch.where(covers, ((end - start) * tokens + leftmost)[:, None], unclaimed)
    rows = row[:, None].expand_as(keys)
    return unclaimed.repeat(windows, 1).scatter_reduce(0, rows, keys, "amin") % tokens


class ClusterEmbeddingTransformer(Transformer, replayable=True):
    def embed_source(self, batch: Batch) -> Tensor:
        """Add to each token's embedding [batch, src, width] the position of its cluster's start."""
        positions = cluster_positions(batch.mentions, *batch.src.shape)
        return super().embed_source(batch) + sinusoids(positions, self.width)
