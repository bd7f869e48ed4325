"""From the head's scores to clusters."""

from collections.abc import Sequence

import torch
from torch import Tensor

from anaphor.annotators.s2e.head import CoreferenceHead
from anaphor.core.documents import Clusters
from anaphor.data.batching import batches_by_length
from anaphor.model.clusters import follow_links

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
