"""Clusters of words as spans of subwords: the `mentions` of a `WindowSet`."""

from collections.abc import Sequence

import numpy as np

from anaphor.annotators.cohesion import cohesion_chains
from anaphor.core.documents import Clusters
from anaphor.core.settings import AnnotationSettings, WindowSettings
from anaphor.data.arrays import Arrays, Integers
from anaphor.text.pieces import Subwords, covering_pieces
from anaphor.text.tokenized import TokenizedDocument


def locate_mentions(
    document: TokenizedDocument,
    clusters: Sequence[Clusters],
    subwords: Subwords,
    reach: WindowSettings,
    limits: AnnotationSettings,
    cohesion: bool = False,
) -> Arrays:
    """Return `spans` and `counts` of a document's windows, and for each window how many
    `clusters` the annotator found and how many mentions were `dropped`.

    A mention is dropped if it is longer than `max_span` subwords, has none, or leaves its
    sentence. With `cohesion`, clusters are widened to chains of related words.
    """
    windows = np.array(document.windows(reach)).reshape(-1, 2)
    chosen = [found[: limits.max_clusters] for found in clusters]
    if cohesion:
        passages = (document.passage(start, end) for start, end in windows)
        chosen = list(map(cohesion_chains, passages, chosen))
    rows = [
        (window, start, end, number)
        for window, found in enumerate(chosen)
        for number, cluster in enumerate(found)
        for start, end in cluster
    ]
    window, start, end, cluster = np.array(rows, dtype=np.int64).reshape(-1, 4).T

    words = [len(sentence.offsets) for sentence in document.sentences]
    sentence_of_word = np.repeat(np.arange(len(words)), words)
    first_word_of_window = np.cumsum([0, *words])[windows[window, 0]]
    first, last = first_word_of_window + start, first_word_of_window + end - 1
    pieces = _pieces_of_words(document, subwords)
    sentence, start, end = sentence_of_word[first], pieces[first, 0], pieces[last, 1]

    kept = (sentence == sentence_of_word[last]) & (start < end) & (end - start <= limits.max_span)
    back = document.context + window - sentence
    return {
        "spans": np.stack([back, start, end, cluster], axis=1)[kept],
        "counts": np.bincount(window[kept], minlength=len(windows)),
        "clusters": np.array([*map(len, clusters)], dtype=np.int64),
        "dropped": np.bincount(window[~kept], minlength=len(windows)),
    }


def _pieces_of_words(document: TokenizedDocument, subwords: Subwords) -> Integers:
    """Return [word, 2]: the subwords of each word, counted within its sentence."""
    return np.concatenate(
        [
            covering_pieces(
                subwords.pieces(sentence).offsets,
                np.array(sentence.offsets, dtype=np.int64).reshape(-1, 2),
            )
            for sentence in document.sentences
        ]
    )
