"""Which windows go into which batch."""

from collections.abc import Sequence
from itertools import cycle, islice

import numpy as np

from anaphor.core.settings import TrainingSettings
from anaphor.data.arrays import Integers
from anaphor.data.windows import WindowSet


def batches_by_length(
    lengths: Integers | Sequence[int], batch_tokens: int, batch_windows: int | None = None
) -> list[Integers]:
    """Group indices of like length, longest first, so that little of a batch is padding.

    A batch holds `batch_tokens` at most, padding included, or else a single window.
    """
    lengths = np.maximum(lengths, 1)  # an empty text still takes a row
    order = np.argsort(-lengths, kind="stable")
    batches: list[Integers] = []
    start = 0
    while start < len(order):
        count = min(max(1, batch_tokens // int(lengths[order[start]])), batch_windows or len(order))
        batches.append(order[start : start + count])
        start += count
    return batches


def epoch_updates(
    windows: WindowSet, settings: TrainingSettings, seed: int, epoch: int
) -> list[list[Integers]]:
    """Return the batches of each update of an epoch. They follow from the seed and the epoch
    alone, so a run can resume.

    With a stride of s, an epoch takes every s-th window, and s epochs take each window once.
    """
    random = np.random.default_rng([seed, epoch])
    chosen = random.permutation(windows.within_limit[epoch % windows.stride :: windows.stride])
    batches = _batches(windows, chosen, settings)
    shuffled = [batches[number] for number in random.permutation(len(batches))]
    step = settings.accumulate
    return [shuffled[start : start + step] for start in range(0, len(shuffled), step)]


def planned_updates(windows: WindowSet, settings: TrainingSettings, seed: int) -> int:
    """Return the length of a run that does not stop early."""
    if settings.epochs is None:
        return settings.updates
    sizes = [len(epoch_updates(windows, settings, seed, epoch)) for epoch in range(windows.stride)]
    return min(settings.updates, sum(islice(cycle(sizes), settings.epochs)))


def validation_batches(windows: WindowSet, settings: TrainingSettings) -> list[Integers]:
    """Return the batches that validation reads: every `stride`-th window, always the same."""
    return _batches(windows, windows.within_limit[:: windows.stride], settings)


def _batches(windows: WindowSet, chosen: Integers, settings: TrainingSettings) -> list[Integers]:
    lengths = windows.lengths[chosen]
    groups = batches_by_length(lengths, settings.batch_tokens, settings.batch_windows)
    return [chosen[group] for group in groups]
