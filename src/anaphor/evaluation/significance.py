"""Whether two systems differ. Each function takes their counts [sentence, k], row for row.

The tests count the draws that are at least as extreme as what was observed, so a system
tested against itself gets p = 1.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from anaphor.evaluation.metric import Counts, Scorer

RESAMPLES = 1000
TRIALS = 10_000
FEWEST_DOCUMENTS = 10  # with fewer, a test of documents can hardly find a difference
_SEED = 0
_ROUNDING = 1e-9
_COINS_AT_ONCE = 2**21
# By how much the variance between seeds may exceed its estimate.
_VARIANCE_RATIOS = np.geomspace(1e-2, 1e10, 1000)


def paired_bootstrap(system: Counts, baseline: Counts, score: Scorer) -> float:
    """Return the two-sided p-value of the difference between the corpus scores (Koehn 2004).

    A resample counts against the difference if it lies at least as far from it as zero does.
    """
    observed = _difference(system, baseline, score)
    return _p_value(_resampled_differences(system, baseline, score) - observed, observed)


def by_document(counts: Counts, documents: Sequence[range]) -> Counts:
    """Sum counts [sentence, k] to [document, k], so that a test draws whole documents. Their
    sentences share a topic and its errors, and a test of single ones takes that for evidence."""
    return np.add.reduceat(counts, [each.start for each in documents])


def score_intervals(systems: Sequence[Counts], score: Scorer) -> NDArray[np.float64]:
    """Return [system, (low, high)]: the 95% percentile interval of each one's corpus score, over
    the resamples that have one."""
    return np.nanpercentile(_resampled_scores(systems, score), [2.5, 97.5], axis=1).T


def tied_with_best(ranked: Sequence[Counts], score: Scorer, level: float) -> list[bool]:
    """Return which of some systems, the best first, are not significantly worse than the first."""
    # Enough for the smallest p-value to outlast its correction.
    trials = max(TRIALS, int(len(ranked) ** 2 / level))
    p_values = [approximate_randomisation(each, ranked[0], score, trials) for each in ranked[1:]]
    return [each >= level for each in (1, *against_best(p_values))][: len(ranked)]


def against_best(p_values: Sequence[float]) -> list[float]:
    """Correct each other system's p-value against the best, by Holm's (1979) method. The best was
    picked by the same scores, so all pairs of systems count as compared."""
    order, corrected = np.argsort(p_values), np.empty(len(p_values))
    factors = math.comb(len(order) + 1, 2) - np.arange(len(order))
    corrected[order] = np.maximum.accumulate(np.take(p_values, order) * factors)
    return corrected.clip(max=1).tolist()


def bootstrap_interval(system: Counts, baseline: Counts, score: Scorer) -> tuple[float, float]:
    """Return the 95% percentile interval of the system's corpus score minus the baseline's."""
    low, high = np.percentile(_resampled_differences(system, baseline, score), [2.5, 97.5])
    return float(low), float(high)


def approximate_randomisation(
    system: Counts, baseline: Counts, score: Scorer, trials: int = TRIALS
) -> float:
    """Return the two-sided p-value of the difference between the corpus scores (Clark et al. 2011).

    In each trial a coin decides for each sentence whether the systems swap their translations.
    """
    gaps = np.subtract(baseline, system, dtype=np.float64)
    gaps = gaps[gaps.any(1)]  # swapping equal counts moves nothing
    random, step = np.random.default_rng(_SEED), max(1, _COINS_AT_ONCE // trials)
    moved = np.zeros((trials, gaps.shape[1]))
    for start in range(0, len(gaps), step):
        some = gaps[start : start + step]
        moved += random.integers(2, size=(trials, len(some)), dtype=bool) @ some
    shuffled = score(system.sum(0) + moved) - score(baseline.sum(0) - moved)
    return _p_value(shuffled, _difference(system, baseline, score))


@dataclass(frozen=True)
class SeededDifference:
    """A system's mean score over seeds minus a baseline's, uncertain in sentences and in seeds.

    As in the paired Multi-Bootstrap (Sellam et al. 2022), all runs share each resample of the
    sentences. But a few seeds are too few to resample, so they are treated as a t-test treats
    them: the normal p-value is averaged over what their true variance may be.
    """

    value: float
    sentence_variance: float  # of `value` over test sets, with these runs
    seed_variance: float  # of `value` over seeds, with this test set
    shared_variance: float  # what both hold: runs that disagree on single sentences
    seeds: int

    @classmethod
    def of(
        cls, system: Sequence[Counts], baseline: Sequence[Counts], score: Scorer
    ) -> SeededDifference:
        """Each side has counts for each seed, in pairs. A side with one run stands as it is
        against every run of the other."""
        runs = [*system, *baseline]
        scores = np.array([score(each.sum(0)) for each in runs])
        observed, resampled = (  # [seed] and [seed, resample]
            np.subtract(*np.split(each, [len(system)]))
            for each in (scores, _resampled_scores(runs, score))
        )
        seeds, moved = len(observed), resampled - resampled.mean(1, keepdims=True)
        return cls(
            float(observed.mean()),
            float(resampled.mean(0).var()),
            float(observed.var(ddof=1) / seeds),
            float(moved.var(0, ddof=1).mean() / seeds),
            seeds,
        )

    @property
    def p_value(self) -> float:
        """Two-sided. An undefined score is never evidence."""
        if not (abs(self.value) > _ROUNDING and np.isfinite(self.sentence_variance)):
            return 1.0
        return self._chance_beyond(abs(self.value))

    @property
    def interval(self) -> tuple[float, float]:
        """The 95% interval: the true differences that the test would not reject."""
        from scipy.optimize import brentq

        scale = np.sqrt(self.sentence_variance + self.seed_variance)
        if not scale > _ROUNDING:
            return float(self.value - scale), float(self.value + scale)
        margin = brentq(lambda gap: self._chance_beyond(gap) - 0.05, 0, 100 * scale)
        return self.value - margin, self.value + margin

    def _chance_beyond(self, gap: float) -> float:
        from scipy.special import chdtrc, erfc

        # The estimate is the true variance times χ² over its degrees of freedom.
        freedom = self.seeds - 1
        weights = np.diff(chdtrc(freedom, freedom / _VARIANCE_RATIOS))
        ratios = np.sqrt(_VARIANCE_RATIOS[1:] * _VARIANCE_RATIOS[:-1])
        of_seeds = np.maximum(ratios * self.seed_variance - self.shared_variance, 0)
        variances = np.maximum(self.sentence_variance + of_seeds, _ROUNDING**2)
        return float(np.average(erfc(gap / np.sqrt(2 * variances)), weights=weights))


def _difference(system: Counts, baseline: Counts, score: Scorer) -> float:
    return float(score(system.sum(0)) - score(baseline.sum(0)))


def _resampled_scores(runs: Sequence[Counts], score: Scorer) -> NDArray[np.float64]:
    """Return scores [run, resample]. Every run gets the same resamples of the sentences."""
    random, sentences = np.random.default_rng(_SEED), len(runs[0])
    side_by_side = np.hstack(runs).astype(np.float64)
    draws = (
        np.bincount(random.integers(sentences, size=sentences), minlength=sentences)
        for _ in range(RESAMPLES)
    )
    sums = np.array([times @ side_by_side for times in draws])
    return np.array([score(each) for each in np.hsplit(sums, len(runs))])


def _resampled_differences(system: Counts, baseline: Counts, score: Scorer) -> NDArray[np.float64]:
    ours, theirs = _resampled_scores([system, baseline], score)
    return ours - theirs


def _p_value(by_chance: NDArray[np.float64], observed: float) -> float:
    # Written so that an undefined score counts as extreme, and never as evidence.
    milder = np.abs(by_chance) < abs(observed) - _ROUNDING
    return (1 + int((~milder).sum())) / (1 + len(by_chance))
