"""Whether two systems differ. Each function takes their counts [sentence, k], row for row.

The tests count the draws that are at least as extreme as what was observed, so a system
tested against itself gets p = 1.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from anaphor.evaluation.metric import Counts, Scorer

RESAMPLES = 1000
TRIALS = 10_000
_SEED = 0
_ROUNDING = 1e-9
_COINS_AT_ONCE = 2**21


def paired_bootstrap(system: Counts, baseline: Counts, score: Scorer) -> float:
    """Return the two-sided p-value of the difference between the corpus scores (Koehn 2004).

    A resample counts against the difference if it lies at least as far from it as zero does.
    """
    observed = _difference(system, baseline, score)
    return _p_value(_resampled_differences(system, baseline, score) - observed, observed)


def bootstrap_interval(system: Counts, baseline: Counts, score: Scorer) -> tuple[float, float]:
    """Return the 95% percentile interval of the system's corpus score minus the baseline's."""
    low, high = np.percentile(_resampled_differences(system, baseline, score), [2.5, 97.5])
    return float(low), float(high)


def approximate_randomisation(system: Counts, baseline: Counts, score: Scorer) -> float:
    """Return the two-sided p-value of the difference between the corpus scores (Clark et al. 2011).

    In each trial a coin decides for each sentence whether the systems swap their translations.
    """
    gaps = np.subtract(baseline, system, dtype=np.float64)
    gaps = gaps[gaps.any(1)]  # swapping equal counts moves nothing
    random, step = np.random.default_rng(_SEED), _COINS_AT_ONCE // TRIALS
    moved = np.zeros((TRIALS, gaps.shape[1]))
    for start in range(0, len(gaps), step):
        some = gaps[start : start + step]
        moved += random.integers(2, size=(TRIALS, len(some)), dtype=bool) @ some
    shuffled = score(system.sum(0) + moved) - score(baseline.sum(0) - moved)
    return _p_value(shuffled, _difference(system, baseline, score))


def _difference(system: Counts, baseline: Counts, score: Scorer) -> float:
    return float(score(system.sum(0)) - score(baseline.sum(0)))


def _resampled_differences(system: Counts, baseline: Counts, score: Scorer) -> NDArray[np.float64]:
    random, sentences = np.random.default_rng(_SEED), len(system)
    both = np.hstack([system, baseline]).astype(np.float64)
    draws = (
        np.bincount(random.integers(sentences, size=sentences), minlength=sentences)
        for _ in range(RESAMPLES)
    )
    ours, theirs = np.hsplit(np.array([times @ both for times in draws]), 2)
    return score(ours) - score(theirs)


def _p_value(by_chance: NDArray[np.float64], observed: float) -> float:
    # Written so that an undefined score counts as extreme, and never as evidence.
    milder = np.abs(by_chance) < abs(observed) - _ROUNDING
    return (1 + int((~milder).sum())) / (1 + len(by_chance))
