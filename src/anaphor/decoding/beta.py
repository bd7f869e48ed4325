"""Choosing β of Vu et al., eq. 13: the exact best of their grid, without scoring every point."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anaphor.core.formats import Format

BETA_GRID = np.arange(-20_000, 20_001) / 10_000
ALIGNED_BETAS = np.arange(161) / 20
_SHARPNESS = np.geomspace(0.05, 20, 61)

Floats = NDArray[np.float64]
BETA = Format("beta", 1)


def choose_beta(
    translation: Floats,
    coreference: Floats,
    counts: NDArray[Any],
    metric: Callable[[NDArray[Any]], Floats],
    grid: Floats = BETA_GRID,
) -> tuple[float, float]:
    """Return the β of the grid with the best corpus score, and that score. Ties go to the β
    nearest 0, then to the lower.

    translation: [sentence, n] length-normalised log p(y | x); -inf where a list is short.
    coreference: [sentence, n] log p(C | y, x); finite.
    counts:      [sentence, n, k] each hypothesis's sufficient statistics.
    metric:      maps summed statistics [..., k] to scores [...].
    """
    scores = metric(counts_along_grid(translation, coreference, counts, grid))
    best = np.flatnonzero(scores == scores.max())
    point = best[np.abs(grid[best]).argmin()]
    return float(grid[point]), float(scores[point])


def counts_along_grid(
    translation: Floats, coreference: Floats, counts: NDArray[Any], grid: Floats
) -> NDArray[Any]:
    """Return [point, k]: the summed statistics of the winners at each β of an ascending grid.

    A hypothesis is a line in β, so it wins on one stretch of the upper envelope: where both ends
    of a stretch have the same winner, it wins throughout. Halving the other stretches finds each
    breakpoint with the very arithmetic of reranking, so no rounding can misplace one.
    """

    def winners(sentences: NDArray[Any], points: NDArray[Any]) -> NDArray[Any]:
        return (translation[sentences] + grid[points, None] * coreference[sentences]).argmax(1)

    sentence = np.arange(len(translation))
    low, high = np.zeros_like(sentence), np.full_like(sentence, len(grid) - 1)
    stretches = np.stack([sentence, low, high, winners(sentence, low), winners(sentence, high)])
    changes = np.zeros((len(grid), counts.shape[-1]), counts.dtype)
    changes[0] = counts[sentence, stretches[3]].sum(0)
    while stretches.size:
        stretches = stretches[:, stretches[3] != stretches[4]]
        found = stretches[2] - stretches[1] == 1
        sentence, _, high, before, after = stretches[:, found]
        np.add.at(changes, high, counts[sentence, after] - counts[sentence, before])

        sentence, low, high, before, after = stretches[:, ~found]
        middle = (low + high) // 2
        between = winners(sentence, middle)
        stretches = np.hstack(
            [[sentence, low, middle, before, between], [sentence, middle, high, between, after]]
        )
    return changes.cumsum(0)


def calibrate_beta(translator: Floats, head: Floats, weights: Floats) -> float:
    """Return the β under which eq. 13 best tells references from their negatives.

    All three are [pair]; the first two are the reference's lead in either term. Accuracy on a few
    hundred pairs is too ragged to choose by, so this minimises a logistic loss, at the temperature
    that suits each β.
    """

    def loss(beta: float) -> float:
        leads = _SHARPNESS[:, None] * (translator + beta * head) / (1 + beta)
        return float((np.logaddexp(0, -leads) @ weights).min())

    return float(min(ALIGNED_BETAS, key=loss))


def read_beta(path: str) -> float:
    """Return the β that was chosen on the validation set."""
    return BETA.read(path)["beta"]
