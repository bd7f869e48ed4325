"""Which target words a translator wrote for each mention of the source."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from anaphor.core.documents import Wording
from anaphor.core.symbols import PAD, RESERVED
from anaphor.data.batch import NO_CLUSTER

WORDS = 6  # target subwords that are kept for a mention
SOURCE_WORDS = 4  # its last source subwords, where English has the head of a short phrase


@dataclass(frozen=True)
class Wordings:
    """The mentions of some windows in text order, and how one translation of each words them.

    clusters: [batch, mention] NO_CLUSTER on padding.
    src:      [batch, mention, token] source ids, padded.
    words:    [batch, mention, WORDS] target ids.
    weights:  [batch, mention, WORDS] the share of each one's attention that fell on the mention.
    """

    clusters: Tensor
    src: Tensor
    words: Tensor
    weights: Tensor

    @classmethod
    def of(cls, src: Tensor, mentions: Tensor, tgt: Tensor, alignment: Tensor) -> Wordings:
        """src: [batch, src], mentions: [mention, 4] and tgt: [batch, tgt] are as in `Batch`.
        alignment: [batch, tgt, src] the attention of the step that wrote each target token.
        """
        clusters, starts, ends = _by_row(mentions, *src.shape)
        positions = torch.arange(src.size(1), device=src.device)
        covers = (starts[..., None] <= positions) & (positions < ends[..., None])
        shares = (covers.float() @ alignment.float().mT) * (tgt >= RESERVED)[:, None]
        room = (0, max(0, WORDS - tgt.size(1)))
        weights, written = torch.nn.functional.pad(shares, room).topk(WORDS)
        words = _picked(torch.nn.functional.pad(tgt, room), written).masked_fill(weights == 0, PAD)
        last = ends[..., None] - torch.arange(SOURCE_WORDS, 0, -1, device=src.device)
        mention_ids = _picked(src, last.clamp(min=0)).masked_fill(last < starts[..., None], PAD)
        return cls(clusters, mention_ids, words, weights)

    @classmethod
    def from_lists(cls, wordings: Sequence[Wording]) -> Wordings:
        """Pad stored wordings, one for each row, into tensors."""
        nothing = [NO_CLUSTER, [PAD] * SOURCE_WORDS, [PAD] * WORDS, [0.0] * WORDS]
        most = max(1, *map(len, wordings))
        rows = [wording + [nothing] * (most - len(wording)) for wording in wordings]
        return cls(
            *(
                torch.tensor([[mention[part] for mention in row] for row in rows])
                for part in range(4)
            )
        )

    def to_lists(self) -> list[Wording]:
        """Return each row's wording as it is stored, without padding."""
        weights = self.weights.cpu().double().round(decimals=4)
        parts = (tensor.tolist() for tensor in (self.clusters, self.src, self.words, weights))
        return [
            [[*mention] for mention in zip(*row, strict=True) if mention[0] != NO_CLUSTER]
            for row in zip(*parts, strict=True)
        ]

    def select(self, rows: Tensor) -> Wordings:
        """Return the given rows, with no more padding than they need."""
        most = max(1, int((self.clusters[rows] != NO_CLUSTER).sum(1).max()))
        return Wordings(*(tensor[rows, :most] for tensor in vars(self).values()))

    def to(self, device: torch.device) -> Wordings:
        return Wordings(*(tensor.to(device) for tensor in vars(self).values()))


def _picked(ids: Tensor, positions: Tensor) -> Tensor:
    """Look up positions [batch, mention, count] in ids [batch, token]."""
    return ids.gather(1, positions.flatten(1)).view_as(positions)


def _by_row(mentions: Tensor, rows: int, tokens: int) -> tuple[Tensor, ...]:
    """Return cluster, start and end, each [batch, mention], in text order and padded."""
    row, start, end, _ = mentions.unbind(1)
    ordered = mentions[((row * tokens + start) * (tokens + 1) + end).argsort(stable=True)]
    row, counts = ordered[:, 0], row.bincount(minlength=rows)
    table = mentions.new_tensor([NO_CLUSTER, 0, 0]).repeat(rows, max(1, int(counts.max())), 1)
    column = torch.arange(len(row), device=row.device) - (counts.cumsum(0) - counts)[row]
    table[row, column] = ordered[:, [3, 1, 2]]
    return table.unbind(2)
