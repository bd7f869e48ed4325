"""Contrastive suites: does a model score the right translation above the wrong ones?"""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anaphor.evaluation.metric import Counted, Counts, Metric, percent_from_counts

# Equal candidates get scores that differ by rounding if their batches are padded differently.
_RELATIVE_ROUNDING, _ABSOLUTE_ROUNDING = 1e-6, 1e-4


def count_contrastive(
    scores: NDArray[np.float64], sizes: Sequence[int], correct: Sequence[int]
) -> Counted:
    """Count [right, 1] for each example, from the scores of all candidates in a row.

    The true translation must score strictly best, or a constant scorer would always be right.
    A lead within rounding is a tie, and an example with a NaN is wrong.
    """
    beaten, _ = _rivals(scores, sizes, correct)
    right = beaten == np.subtract(sizes, 1)
    return Counted.of_values(right, f"examples:{len(right)}|chance:{chance(sizes):.1f}|ties:wrong")


def count_with_ties_shared(
    scores: NDArray[np.float64], sizes: Sequence[int], correct: Sequence[int]
) -> Counted:
    """Count [share, 1], where n candidates that tie for the lead are each 1 / n right. A scorer
    that knows nothing then has the accuracy of chance."""
    beaten, level = _rivals(scores, sizes, correct)
    shares = (beaten + level == sizes) / np.maximum(level, 1)
    return Counted.of_values(shares, "ties:shared")


def count_ties(
    scores: NDArray[np.float64], sizes: Sequence[int], correct: Sequence[int]
) -> Counted:
    """Count [tied, 1], where an example is tied if all its candidates score alike."""
    _, level = _rivals(scores, sizes, correct)
    return Counted.of_values(level == sizes)


def _rivals(
    scores: NDArray[np.float64], sizes: Sequence[int], correct: Sequence[int]
) -> tuple[Counts, Counts]:
    """Count the candidates that each true one beats, and those level with it, itself included."""
    starts = np.cumsum([0, *sizes[:-1]])
    true = scores[starts + correct].repeat(sizes)
    level = np.isclose(scores, true, _RELATIVE_ROUNDING, _ABSOLUTE_ROUNDING)
    beaten = (true > scores) & ~level
    return np.add.reduceat(beaten.astype(int), starts), np.add.reduceat(level.astype(int), starts)


def chance(sizes: Sequence[int]) -> float:
    """Return the accuracy of a random choice among each example's candidates, in percent."""
    return float(100 * np.mean(1 / np.array(sizes)))


def examples_by(keys: Sequence[Hashable]) -> dict[Any, list[int]]:
    """Group the examples' rows by a key of each, such as its distance. None is left out."""
    rows: dict[Any, list[int]] = {}
    for row, key in enumerate(keys):
        if key is not None:
            rows.setdefault(key, []).append(row)
    return dict(sorted(rows.items()))


PRONOUN_ACCURACY = Metric("Pronouns", percent_from_counts, None, suite="pronouns")
CATAPHOR_ACCURACY = Metric("Cataphors", percent_from_counts, None, suite="cataphors")
CASE_ACCURACY = Metric("Cases", percent_from_counts, None, suite="cases")
