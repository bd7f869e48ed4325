"""From the head's scores to clusters."""

from __future__ import annotations

from collections.abc import Sequence

import torch
from torch import Tensor

from anaphor.annotators.s2e.head import CoreferenceHead
from anaphor.core.documents import Clusters, Span, tidy_clusters
from anaphor.data.batching import batches_by_length
from anaphor.model.span_scorer import Links

CHUNK_WORDS = 2048  # the most that the head reads at once: its memory grows with the square


@torch.no_grad()
def find_clusters(
    head: CoreferenceHead, texts: Sequence[Sequence[str]], encoded: Sequence[Tensor]
) -> list[Clusters]:
    """Return the clusters of each text, given its encoder states [word, encoder width]."""
    found: dict[int, Clusters] = {}
    for batch in batches_by_length([len(text) for text in texts], CHUNK_WORDS):
        links = head([texts[i] for i in batch], [encoded[i] for i in batch])
        found.update(zip(batch, follow_links(links), strict=True))
    return [found[index] for index in range(len(texts))]


def follow_links(links: Links) -> list[Clusters]:
    best = links.scores.argmax(-1) - 1
    rows = torch.stack([links.starts, links.ends, best], dim=-1).tolist()
    return [_chains(row) for row in rows]


def _chains(spans: list[list[int]]) -> Clusters:
    """Join rows of (start, end, antecedent or -1), in text order, into clusters."""
    cluster_of: list[list[Span]] = []
    clusters = []
    for start, end, antecedent in spans:
        cluster = cluster_of[antecedent] if antecedent >= 0 else []
        if not cluster:
            clusters.append(cluster)
        # Two overlapping spans of one entity are rival guesses at the same mention.
        if not cluster or cluster[-1][1] <= start:
            cluster.append((start, end))
        cluster_of.append(cluster)
    return tidy_clusters(clusters)
