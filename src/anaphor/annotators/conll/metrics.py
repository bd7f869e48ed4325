"""MUC, B-cubed, CEAF-e and their mean, as the reference scorer of Pradhan et al. (2014) has them.

Counts are made for each document and summed before a score is taken, so they can be resampled.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from anaphor.core.documents import Clusters

Counts = NDArray[np.float64]


@dataclass(frozen=True)
class Score:
    """Precision, recall and F1, in percent."""

    p: float
    r: float
    f1: float


@dataclass(frozen=True)
class CoreferenceScores:
    muc: Score
    bcub: Score
    ceafe: Score
    conll: float


def coreference_counts(key: Clusters, response: Clusters) -> Counts:
    """Return [metric, 4] for one document, in which a mention belongs to at most one cluster.

    Rows are MUC, B-cubed and CEAF-e. Columns are precision's numerator and denominator, then
    recall's. Clusters of one mention count, except in MUC, which counts links.
    """
    shared = _shared_mentions(key, response)
    key_sizes = np.array([len(cluster) for cluster in key])[:, None]
    response_sizes = np.array([len(cluster) for cluster in response])[None, :]
    key_mentions, response_mentions = key_sizes.sum(), response_sizes.sum()

    # Two clusters that share n mentions agree on n - 1 links.
    links = shared.sum() - np.count_nonzero(shared)
    muc = [links, response_mentions - len(response), links, key_mentions - len(key)]
    precise, recalled = (shared**2 / response_sizes).sum(), (shared**2 / key_sizes).sum()
    bcub = [precise, response_mentions, recalled, key_mentions]
    aligned = _best_alignment(2 * shared / (key_sizes + response_sizes))
    ceafe = [aligned, len(response), aligned, len(key)]
    return np.array([muc, bcub, ceafe], dtype=np.float64)


def coreference_scores(counts: Iterable[Counts]) -> CoreferenceScores:
    """Return a corpus's scores from the counts of its documents."""
    muc, bcub, ceafe = (_score(*row) for row in sum(counts, np.zeros((3, 4))).tolist())
    return CoreferenceScores(muc, bcub, ceafe, (muc.f1 + bcub.f1 + ceafe.f1) / 3)


def _shared_mentions(key: Clusters, response: Clusters) -> Counts:
    """Return [key cluster, response cluster]: how many mentions each pair has in common."""
    column_of = {span: column for column, cluster in enumerate(response) for span in cluster}
    shared = np.zeros((len(key), len(response)))
    for row, cluster in enumerate(key):
        for span in column_of.keys() & cluster:
            shared[row, column_of[span]] += 1
    return shared


def _best_alignment(similarity: Counts) -> float:
    from scipy.optimize import linear_sum_assignment

    return float(similarity[linear_sum_assignment(similarity, maximize=True)].sum())


def _score(precise: float, produced: float, recalled: float, expected: float) -> Score:
    p = 100 * precise / produced if produced else 0.0
    r = 100 * recalled / expected if expected else 0.0
    return Score(p, r, 2 * p * r / (p + r) if p + r else 0.0)
