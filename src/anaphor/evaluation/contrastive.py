"""Contrastive suites: does a model score the right translation above the wrong ones?"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from anaphor.evaluation.metric import Counted, Counts, Metric


def count_contrastive(
    scores: NDArray[np.float64], sizes: Sequence[int], correct: Sequence[int]
) -> Counted:
    """Count [right, 1] for each example, from the scores of all candidates in a row.

    The true translation must score strictly best, or a constant scorer would always be right.
    """
    examples = np.split(scores, np.cumsum(sizes)[:-1])
    right = [
        bool((example[true] > np.delete(example, true)).all())
        for example, true in zip(examples, correct, strict=True)
    ]
    chance = 100 * np.mean(1 / np.array(sizes))
    counts = np.stack([right, np.ones(len(right), int)], axis=1)
    return Counted(counts, f"examples:{len(right)}|chance:{chance:.1f}|ties:wrong")


def accuracy_from_counts(counts: Counts) -> NDArray[np.float64]:
    return 100 * counts[..., 0] / counts[..., 1]


PRONOUN_ACCURACY = Metric("Pronouns", accuracy_from_counts, count=None)
