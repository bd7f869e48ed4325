"""Which sentences are scored and translated again with another context, and with whose."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from anaphor.data.arrays import Integers
from anaphor.evaluation.metric import Counted, Metric
from anaphor.evaluation.neural import mean_from_counts

CXMI = Metric(
    "CXMI",
    mean_from_counts,
    None,
    why_not=lambda *_: "CXMI is measured by `anaphor probe` and by `table-context-use`",
    decimals=3,
    about="how much more probable the context makes the reference, in nats for each token",
)
NO_DONOR = Counted.absent("the test set is one document, so there is no other context to swap in")
MOST_SCORED = 1000
MOST_TRANSLATED = 300
SEED = 0  # not the run's, so that all systems and seeds meet the same sentences


def sample(sentences: int, most: int) -> Integers:
    """Return the numbers of up to `most` sentences. A smaller sample starts a larger one."""
    # This generator is frozen, so jobs and tables agree whatever their versions of NumPy.
    return np.random.RandomState(SEED).permutation(sentences)[:most]


def choose_donors(
    documents: Integers, back: Integers, ahead: Integers, chosen: Integers
) -> Integers | None:
    """Return for each `chosen` sentence one of another document, or None if there is none.

    The first three are [sentence]: its document, and its context's size on each side. A donor has
    at least as much context, if there is such a one.
    """
    if documents[0] == documents[-1]:
        return None
    donors = []
    for own, draw in zip(chosen, np.random.RandomState(SEED + 1).rand(len(chosen)), strict=True):
        foreign = documents != documents[own]
        fits = foreign & (back >= back[own]) & (ahead >= ahead[own])
        pool = np.flatnonzero(fits if fits.any() else foreign)
        donors.append(pool[int(draw * len(pool))])
    return np.array(donors)


def count_cxmi(with_context: NDArray[np.float64], alone: NDArray[np.float64]) -> Counted:
    """Count [gain, 1] from each reference's mean log p (Fernandes et al. 2021)."""
    return Counted(np.column_stack([with_context - alone, np.ones(len(alone))]), "")
