"""Which examples and sentences stand for a whole suite or corpus."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from anaphor.analysis.verdict import FEWEST_DOCUMENTS
from anaphor.core.documents import Document

SEED = 0  # not a run's, so that all systems and seeds meet the same sample
TABLE_SENTENCES = 600  # on which `table-context-use` probes each row


def shuffled(count: int, seed: int = SEED) -> list[int]:
    """Return the numbers below `count` in a random order."""
    # This generator is frozen, so a sample is the same in every version of NumPy.
    return [*map(int, np.random.RandomState(seed).permutation(count))]


def sample_rows(count: int, limit: int | None) -> list[int]:
    """Return up to `limit` of the numbers below `count`, in order. A smaller sample is part of a
    larger one."""
    return sorted(shuffled(count)[:limit])


def sample_documents(documents: Sequence[Document], limit: int | None) -> list[Document]:
    """Return the starts of random documents, with `limit` sentences in all. Long ones are cut
    short enough to leave several to test by."""
    documents = [document for document in documents if document.scored]
    if limit is None or limit >= sum(len(document.scored) for document in documents):
        return documents
    share = max(limit // (2 * FEWEST_DOCUMENTS), min(4, limit // FEWEST_DOCUMENTS), 2)
    sizes = dict.fromkeys(shuffled(len(documents)), 0)
    while limit:
        for number, size in sizes.items():
            more = min(share, limit, len(documents[number].scored) - size)
            sizes[number], limit = size + more, limit - more
    return [
        replace(document, lookahead=len(document.src) - document.context - sizes[number])
        for number, document in enumerate(documents)
        if sizes[number]
    ]
