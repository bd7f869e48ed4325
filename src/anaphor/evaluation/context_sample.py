"""Which test sentences are scored and translated again with another context."""

from __future__ import annotations

import numpy as np

from anaphor.data.arrays import Integers
from anaphor.evaluation.metric import Metric
from anaphor.evaluation.neural import mean_from_counts

CXMI = Metric(
    "CXMI",
    mean_from_counts,
    None,
    why_not=lambda *_: "CXMI is measured by `anaphor probe` and by `table-context-use`",
    decimals=3,
    about="how much more probable the context makes the reference, in nats for each token",
)
MOST_SCORED = 1000
MOST_TRANSLATED = 300
SEED = 0  # not the run's, so that all systems and seeds meet the same sentences


def sample(sentences: int, most: int) -> Integers:
    """Return the numbers of up to `most` sentences. A smaller sample starts a larger one."""
    # This generator is frozen, so jobs and tables agree whatever their versions of NumPy.
    return np.random.RandomState(SEED).permutation(sentences)[:most]
