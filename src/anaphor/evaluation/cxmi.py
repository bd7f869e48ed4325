"""CXMI (Fernandes et al. 2021): how much more probable its context makes a reference."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from anaphor.evaluation.metric import Counted, Metric, mean_from_counts

CXMI = Metric(
    "CXMI",
    mean_from_counts,
    None,
    why_not=lambda *_: "CXMI is measured by `anaphor probe` and by `table-context-use`",
    decimals=4,
    about="how much more probable the context makes the reference, in nats for each token",
)


def count_cxmi(with_context: NDArray[np.float64], alone: NDArray[np.float64]) -> Counted:
    """Count [gain, 1] from the mean log p of each reference's tokens."""
    return Counted.of_values(with_context - alone)
