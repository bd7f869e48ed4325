"""m-to-m windows: each sentence with those around it, never across a document's edge."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from anaphor.core.documents import Clusters, Span, tidy_clusters
from anaphor.core.settings import WindowSettings


def cut_windows(sentences: int, scored: range, window: WindowSettings) -> list[Span]:
    """Return the sentences [start, end) of the window of each scored sentence of a document.

    Those near its edges are shorter than the size; a model sees them padded with empty sentences.
    """
    return [(max(0, own - window.back), min(sentences, own + 1 + window.ahead)) for own in scored]


def project_clusters(
    clusters: Clusters, sentence_lengths: Sequence[int], windows: Sequence[Span]
) -> list[Clusters]:
    """Return a document's clusters as each window sees them, counted from its first token."""
    starts = list(accumulate(sentence_lengths, initial=0))
    in_sentence: list[list[tuple[int, int, int]]] = [[] for _ in sentence_lengths]
    for number, cluster in enumerate(clusters):
        for start, end in cluster:
            in_sentence[bisect_right(starts, start) - 1].append((number, start, end))

    projected = []
    for first, stop in windows:
        seen = defaultdict(list)
        for mentions in in_sentence[first:stop]:
            for number, start, end in mentions:
                if end <= starts[stop]:
                    seen[number].append((start - starts[first], end - starts[first]))
        projected.append(tidy_clusters(list(seen.values())))
    return projected
