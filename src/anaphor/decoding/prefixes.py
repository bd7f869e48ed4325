"""The prefix mode: a window starts from the translations of its earlier sentences."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from anaphor.core.symbols import PAD, SEPARATOR
from anaphor.data.arrays import Integers
from anaphor.data.windows import WindowSet


def rounds(windows: WindowSet) -> Iterator[Integers]:
    """Yield the windows that wait for no others: each document's first, then its second, ..."""
    follows = np.append(False, np.diff(windows.current) == 1) & (windows.first < windows.current)
    numbers = np.arange(len(windows))
    turns = numbers - np.maximum.accumulate(np.where(follows, 0, numbers))
    order = np.argsort(turns, kind="stable")
    yield from np.split(order, np.flatnonzero(np.diff(turns[order])) + 1)


def written_so_far(
    windows: WindowSet, chosen: Integers, known: Mapping[int, Sequence[int]]
) -> Tensor:
    """Return [window, token]: the sentences before each window's current one, padded.

    `known` holds translations by their sentence's number in the corpus. If one is missing, as that
    of a sentence which is only context, the search writes the window's context itself.
    """
    rows = []
    for window in chosen:
        earlier = range(windows.first[window], windows.current[window])
        row = [SEPARATOR] * windows.before[window]
        if all(sentence in known for sentence in earlier):
            row += [token for sentence in earlier for token in (*known[sentence], SEPARATOR)]
        rows.append(torch.tensor(row, dtype=torch.long))
    return pad_sequence(rows, batch_first=True, padding_value=PAD)
