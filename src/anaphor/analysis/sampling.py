"""Which examples and sentences stand for a whole suite or corpus."""

from __future__ import annotations

import numpy as np

SEED = 0  # not a run's, so that all systems and seeds meet the same sample


def shuffled(count: int, seed: int = SEED) -> list[int]:
    """Return the numbers below `count` in a random order."""
    # This generator is frozen, so a sample is the same in every version of NumPy.
    return [*map(int, np.random.RandomState(seed).permutation(count))]


def sample_rows(count: int, limit: int | None) -> list[int]:
    """Return up to `limit` of the numbers below `count`, in order. A smaller sample is part of a
    larger one."""
    return sorted(shuffled(count)[:limit])
