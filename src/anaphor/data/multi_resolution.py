"""Multi-resolutional training data (Sun et al. 2022): windows whole, in halves, and so on."""

from collections.abc import Iterator

import numpy as np

from anaphor.data.windows import WindowSet


def at_every_resolution(windows: WindowSet) -> WindowSet:
    """Return the windows and all their pieces, down to single sentences.

    A whole window keeps its padding, as in translating; a piece has none. Pieces of one kind
    stay together and in the corpus's order, so a stride takes the same share of each kind.
    """
    cuts = np.array([*_halves(0, windows.size)])
    start, end = cuts.repeat(len(windows), axis=0).T
    pieces = windows.select(np.tile(np.arange(len(windows)), len(cuts)))
    origin, whole = pieces.first - pieces.before, end - start == windows.size
    pieces.first = np.maximum(pieces.first, origin + start)
    pieces.last = np.minimum(pieces.last, origin + end - 1)
    pieces.current = pieces.current.clip(pieces.first, pieces.last)
    pieces.before, pieces.after = pieces.before * whole, pieces.after * whole
    return pieces.select(np.flatnonzero(pieces.first <= pieces.last))


def _halves(start: int, end: int) -> Iterator[tuple[int, int]]:
    yield start, end
    if end - start > 1:
        middle = (start + end) // 2
        yield from _halves(start, middle)
        yield from _halves(middle, end)
