"""Whether two systems differ. Each test takes their counts [document, k], row for row.

The papers' tests give them sentences instead. A test counts the draws that are at least as extreme
as what was observed, so a system tested against itself gets p = 1.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from anaphor.evaluation.metric import Counts, Scorer

RESAMPLES = 1000
TRIALS = 10_000
_SEED = 0
_ROUNDING = 1e-9
_ROWS_AT_ONCE = 200
_QUARTERS = 4
_FEWEST_EXTREMES = 10  # a share of fewer draws is mostly noise
# By how much the variance between seeds may exceed its estimate.
_VARIANCE_RATIOS = np.geomspace(1e-2, 1e10, 1000)

Floats = NDArray[np.float64]


def by_document(counts: Counts, documents: Sequence[range]) -> Counts:
    """Sum counts [sentence, k] to [document, k], so that a test draws whole documents. Their
    sentences share a topic and its errors, and a test of single ones takes that for evidence."""
    return np.add.reduceat(counts, [document.start for document in documents])


def score_intervals(systems: Sequence[Counts], score: Scorer, level: float) -> Floats:
    """Return [system, (low, high)]: the percentile interval of each one's corpus score, over the
    resamples that have one."""
    return np.nanquantile(_resampled_scores(systems, score), [level / 2, 1 - level / 2], axis=1).T


def against_best(p_values: Sequence[float]) -> list[float]:
    """Correct each other system's p-value against the best, by Holm's (1979) method.

    The best was picked by the same scores, so all pairs of systems count as compared. It takes each
    test's `fine_p_value`, since a share of the draws cannot be small enough for many pairs.
    """
    order, corrected = np.argsort(p_values), np.empty(len(p_values))
    factors = math.comb(len(order) + 1, 2) - np.arange(len(order))
    corrected[order] = np.maximum.accumulate(np.take(p_values, order) * factors)
    return corrected.clip(max=1).tolist()


class Bootstrap:
    """A system's corpus score minus a baseline's, by the paired bootstrap (Koehn 2004).

    A resample counts against the difference if it lies at least as far from it as zero does.
    """

    def __init__(self, system: Counts, baseline: Counts, score: Scorer) -> None:
        self.value = float(score(system.sum(0)) - score(baseline.sum(0)))
        ours, theirs = _resampled_scores([system, baseline], score)
        self._by_chance = ours - theirs - self.value
        self.p_value, self.fine_p_value = _p_values(self._by_chance, self.value)

    def interval(self, level: float) -> tuple[float, float]:
        """Return the true differences that the test would not reject."""
        margin = np.sort(np.abs(self._by_chance))[-1 - _most_extremes(level, RESAMPLES)]
        return float(self.value - margin), float(self.value + margin)


class Randomisation:
    """A system's corpus score minus a baseline's, by approximate randomisation (Clark et al. 2011).

    In each trial a coin decides for each document whether the systems swap their translations.
    """

    def __init__(self, system: Counts, baseline: Counts, score: Scorer) -> None:
        ours, theirs = system.sum(0), baseline.sum(0)
        self.value = float(score(ours) - score(theirs))
        gaps = np.subtract(baseline, system, dtype=np.float64)
        differs = gaps.any(1)  # swapping equal counts moves nothing
        moved = _sums_of_swapped(gaps[differs])
        self._by_chance = score(ours + moved) - score(theirs - moved)
        self.p_value, self.fine_p_value = _p_values(self._by_chance, self.value)
        sizes = np.abs(system).sum(1) + np.abs(baseline).sum(1)
        self._sizes = np.concatenate([sizes[differs], sizes[~differs]])  # in the coins' order

    def interval(self, level: float) -> tuple[float, float]:
        """Return the true differences that the test would not reject (Hartigan 1969).

        Swapping a share of the text undoes twice that share of its own difference. So each trial
        tells the difference on the swapped documents, and that on the others.
        """
        swapped = _sums_of_swapped(self._sizes[:, None])[:, 0] / max(self._sizes.sum(), _ROUNDING)
        undone = np.concatenate([self.value - self._by_chance, self.value + self._by_chance])
        shares = np.concatenate([swapped, 1 - swapped]).clip(_ROUNDING)
        differences = np.sort(np.nan_to_num(undone).round(9) / (2 * shares))
        outside = _most_extremes(level, TRIALS)
        return float(differences[outside]), float(differences[-1 - outside])


class OfPassages(Randomisation):
    """The same, of consecutive passages of a text whose documents are not known.

    Neighbours may belong to one document. So a difference must also pass Student's t-test over the
    text's quarters, which share much less (Ibragimov and Müller 2010).
    """

    def __init__(self, system: Counts, baseline: Counts, score: Scorer) -> None:
        from scipy.special import stdtr

        super().__init__(system, baseline, score)
        ours, theirs = (side.sum(0) - by_quarter(side) for side in (system, baseline))
        jackknifed = (_QUARTERS - 1) * np.var(score(ours) - score(theirs))
        self._error = max(math.sqrt(jackknifed), _ROUNDING)
        p_value = float(2 * stdtr(_QUARTERS - 1, -abs(self.value) / self._error))
        self.p_value, self.fine_p_value = (
            max(of_swaps, p_value) for of_swaps in (self.p_value, self.fine_p_value)
        )

    def interval(self, level: float) -> tuple[float, float]:
        """Return the true differences that either test would not reject."""
        from scipy.special import stdtrit

        low, high = super().interval(level)
        margin = float(stdtrit(_QUARTERS - 1, 1 - level / 2)) * self._error
        return min(low, self.value - margin), max(high, self.value + margin)


def by_quarter(counts: Counts) -> Counts:
    """Sum counts [passage, k] to [quarter, k]."""
    return np.array([quarter.sum(0) for quarter in np.array_split(counts, _QUARTERS)])


@dataclass(frozen=True)
class SeededDifference:
    """A system's mean score over seeds minus a baseline's, uncertain in documents and in seeds.

    As in the paired Multi-Bootstrap (Sellam et al. 2022), all runs share each resample of the
    documents. But a few seeds are too few to resample, so they are treated as a t-test treats
    them: the p-value is averaged over what their true variance may be.
    """

    value: float
    text_variance: float  # of `value` over test sets, with these runs
    seed_variance: float  # of `value` over seeds, with this test set
    shared_variance: float  # what both hold: runs that disagree on single documents
    seeds: int
    documents: int

    @classmethod
    def of(
        cls, system: Sequence[Counts], baseline: Sequence[Counts], score: Scorer
    ) -> SeededDifference:
        """Compare two sides that have counts for each seed, in pairs. A side with one run stands as
        it is against every run of the other."""
        runs = [*system, *baseline]
        scores = np.array([score(run.sum(0)) for run in runs])
        observed, resampled = (  # [seed] and [seed, resample]
            np.subtract(*np.split(both, [len(system)]))
            for both in (scores, _resampled_scores(runs, score))
        )
        seeds, moved = len(observed), resampled - resampled.mean(1, keepdims=True)
        documents = int(np.hstack(runs).any(1).sum())
        unbiased = documents / max(documents - 1, 1)  # resamples vary less than test sets do
        return cls(
            float(observed.mean()),
            float(resampled.mean(0).var() * unbiased),
            float(observed.var(ddof=1) / seeds),
            float(moved.var(0, ddof=1).mean() / seeds * unbiased),
            seeds,
            documents,
        )

    @property
    def p_value(self) -> float:
        """Two-sided. An undefined score is never evidence, and neither is a single document."""
        is_evidence = abs(self.value) > _ROUNDING and np.isfinite(self.text_variance)
        return self._chance_beyond(abs(self.value)) if is_evidence and self.documents > 1 else 1.0

    fine_p_value = p_value

    def interval(self, level: float) -> tuple[float, float]:
        """Return the true differences that the test would not reject."""
        from scipy.optimize import brentq

        scale = np.sqrt(self.text_variance + self.seed_variance)
        if not scale > _ROUNDING:
            return float(self.value - scale), float(self.value + scale)
        margin = brentq(lambda gap: self._chance_beyond(gap) - level, 0, 100 * scale / level)
        return self.value - margin, self.value + margin

    def _chance_beyond(self, gap: float) -> float:
        from scipy.special import chdtrc, stdtr

        # The estimate is the true variance times χ² over its degrees of freedom.
        freedom = self.seeds - 1
        weights = np.diff(chdtrc(freedom, freedom / _VARIANCE_RATIOS))
        ratios = np.sqrt(_VARIANCE_RATIOS[1:] * _VARIANCE_RATIOS[:-1])
        of_seeds = np.maximum(ratios * self.seed_variance - self.shared_variance, 0)
        variances = np.maximum(self.text_variance + of_seeds, _ROUNDING**2)
        # Student's t, as the text's part is an estimate too (Satterthwaite 1946).
        text_share = np.maximum(self.text_variance / variances, _ROUNDING)
        tails = stdtr((self.documents - 1) / text_share**2, -gap / np.sqrt(variances))
        return float(np.average(2 * tails, weights=weights))


Difference = Bootstrap | Randomisation | SeededDifference


def _resampled_scores(runs: Sequence[Counts], score: Scorer) -> Floats:
    """Return scores [run, resample]. Every run gets the same resamples of the rows."""
    random, rows = np.random.default_rng(_SEED), len(runs[0])
    side_by_side = np.hstack(runs).astype(np.float64)

    def sums_of(resamples: int) -> Floats:
        drawn = random.integers(rows, size=(resamples, rows))
        return np.array([np.bincount(row, minlength=rows) for row in drawn]) @ side_by_side

    sums = np.vstack([sums_of(len(batch)) for batch in np.array_split(range(RESAMPLES), 10)])
    return np.array([score(run) for run in np.hsplit(sums, len(runs))])


def _sums_of_swapped(rows: Counts) -> Floats:
    """Return [trial, k]: the sum of those rows [row, k] that each trial's coins choose."""
    sums = np.zeros((rows.shape[1], TRIALS))
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        some = rows[start : start + _ROWS_AT_ONCE]
        sums += some.T @ _coins(start)[: len(some)]
    return sums.T


@lru_cache(maxsize=2)
def _coins(start: int) -> Floats:
    """Return [row, trial] of 0 and 1. All pairs of systems share them, so that a p-value does not
    depend on which others are compared."""
    random = np.random.default_rng([_SEED, start])
    return random.integers(2, size=(_ROWS_AT_ONCE, TRIALS), dtype=bool).astype(np.float64)


def _p_values(by_chance: Floats, observed: float) -> tuple[float, float]:
    """Return the share of extreme draws, and a finer figure for a correction to multiply: where
    the draws are too few to tell, that of a normal distribution with their spread."""
    # Written so that an undefined score counts as extreme, and never as evidence.
    extremes = int((~(np.abs(by_chance) < abs(observed) - _ROUNDING)).sum())
    share = (1 + extremes) / (1 + len(by_chance))
    if extremes >= _FEWEST_EXTREMES:
        return share, share
    spread = max(float(np.sqrt(np.nanmean(by_chance**2))), _ROUNDING)
    return share, min(share, math.erfc(abs(observed) / spread / math.sqrt(2)))


def _most_extremes(level: float, draws: int) -> int:
    """Return how many draws may be extreme, for p to stay below the level."""
    return max(0, math.ceil(level * (1 + draws)) - 2)
