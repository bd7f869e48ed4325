"""Other amounts of data on purpose: fewer mentions (Vu et al., Table 9), fewer windows (Figure 6),
or more of those that have a case."""

import numpy as np

from anaphor.data.arrays import Arrays, Integers
from anaphor.data.windows import WindowSet

_LEAST_IN_CLUSTER = 2


def prune_mentions(mentions: Arrays, share: float, seed: int) -> Arrays:
    """Drop each mention with probability `share`, but leave every cluster two.

    Under one seed, a larger share drops all that a smaller one does.
    """
    spans, counts = mentions["spans"], mentions["counts"]
    window = np.repeat(np.arange(len(counts)), counts)
    draws = np.random.default_rng(seed).random(len(spans))
    order = np.lexsort((-draws, spans[:, 3], window))
    group = (window * (spans[:, 3].max(initial=0) + 1) + spans[:, 3])[order]
    rank = np.empty_like(order)
    rank[order] = np.arange(len(order)) - np.searchsorted(group, group)
    kept = (draws >= share) | (rank < _LEAST_IN_CLUSTER)
    return {"spans": spans[kept], "counts": np.bincount(window[kept], minlength=len(counts))}


def sample_windows(windows: WindowSet, sample: float, seed: int) -> WindowSet:
    """Keep a number of windows, or under 1, a share. Under one seed, smaller samples are nested
    in larger ones, and every system gets the windows of the same sentences."""
    count = max(1, round(sample * len(windows) if sample < 1 else sample))
    return windows.select(np.sort(np.random.default_rng(seed).permutation(len(windows))[:count]))


def with_cases_repeated(windows: WindowSet, times: int) -> Integers:
    """Return the number of each window: that many times if its current sentence has a case."""
    ends = np.cumsum(windows.text["tgt_lengths"])
    with_case = np.searchsorted(ends, np.flatnonzero(windows.text["tgt_cases"]), side="right")
    return np.arange(len(windows)).repeat(np.where(np.isin(windows.current, with_case), times, 1))
