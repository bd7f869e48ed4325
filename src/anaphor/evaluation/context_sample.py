"""Which test sentences are scored and translated again with another context."""

from __future__ import annotations

import numpy as np

from anaphor.data.arrays import Integers

MOST_SCORED = 1000
MOST_TRANSLATED = 300
SEED = 0  # not the run's, so that all systems and seeds meet the same sentences


def sample(sentences: int, most: int) -> Integers:
    """Return the numbers of up to `most` sentences. A smaller sample starts a larger one."""
    # This generator is frozen, so jobs and tables agree whatever their versions of NumPy.
    return np.random.RandomState(SEED).permutation(sentences)[:most]
