"""Paired bootstrap resampling (Koehn 2004)."""

from __future__ import annotations

import numpy as np

from anaphor.evaluation.metric import Counts, Scorer

RESAMPLES = 1000
_SEED = 0
_ROUNDING = 1e-9


def paired_bootstrap(system: Counts, baseline: Counts, score: Scorer) -> float:
    """Return the two-sided p-value of the difference between two systems' corpus scores.

    Both are counts [sentence, k]. A resample counts against the difference if it lies at least
    as far from it as zero does, so a system tested against itself gets 1.
    """
    random, sentences = np.random.default_rng(_SEED), len(system)
    both = np.hstack([system, baseline]).astype(np.float64)
    draws = (
        np.bincount(random.integers(sentences, size=sentences), minlength=sentences)
        for _ in range(RESAMPLES)
    )
    ours, theirs = np.hsplit(np.array([both.sum(0), *(times @ both for times in draws)]), 2)
    differences = score(ours) - score(theirs)
    observed, resampled = differences[0], differences[1:]
    extreme = np.abs(resampled - observed) >= abs(observed) - _ROUNDING
    return (1 + int(extreme.sum())) / (1 + RESAMPLES)
