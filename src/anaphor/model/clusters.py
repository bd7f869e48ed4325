"""From a span scorer's links to clusters."""

import torch

from anaphor.core.documents import Clusters, Span, tidy_clusters
from anaphor.model.span_scorer import Links


def follow_links(links: Links) -> list[Clusters]:
    """Return each row's clusters, when every kept span takes its best antecedent."""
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
