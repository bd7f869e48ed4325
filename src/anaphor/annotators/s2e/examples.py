"""What `s2e` trains on: runs of words, with the mentions that lie inside them."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import torch
from torch import Tensor

from anaphor.annotators.conll.documents import ConllDocument
from anaphor.core.documents import Span


@dataclass(frozen=True)
class Example:
    """mentions: [mention, 4] rows of (0, start, end, cluster), as `cluster_log_prob` takes them."""

    words: tuple[str, ...]
    mentions: Tensor

    @classmethod
    def of(cls, document: ConllDocument) -> Example:
        """Return a whole document as one example."""
        rows = [(0, *span, i) for i, cluster in enumerate(document.clusters) for span in cluster]
        return cls(tuple(document.passage.tokens), torch.tensor(rows, dtype=torch.long).view(-1, 4))

    def part(self, start: int, end: int) -> Example:
        """Return the words [start, end), with the mentions that lie wholly among them."""
        inside = (self.mentions[:, 1] >= start) & (self.mentions[:, 2] <= end)
        moved = self.mentions[inside] - torch.tensor([0, start, start, 0])
        return Example(self.words[start:end], moved)


def even_parts(length: int, longest: int) -> Iterator[Span]:
    """Cover [0, length) with the fewest spans of about one size and at most `longest`."""
    parts = -(-length // longest)
    for index in range(parts):
        yield length * index // parts, length * (index + 1) // parts
