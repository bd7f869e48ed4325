"""Finding the stretches of an output whose lines translate other lines than their own."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

Numbers = NDArray[np.float64]

_NEAR = (1, -1, 2, -2, 3, -3)  # offsets that are always tried
_PROBES = 50  # lines that are looked for in the whole reference, to find other offsets
_OPENING = 64  # characters of a line that are compared; so many fit one machine word


@dataclass(frozen=True)
class Shift:
    """Line `n` of `rows` belongs at `n + offset`."""

    rows: range
    offset: int


@dataclass(frozen=True)
class _Evidence:
    """A line speaks for a shift by how much better it fits there, up to `most`, less `doubt`.
    A stretch is shifted once its lines add up to `enough`."""

    most: float
    doubt: float
    enough: float


_BY_WORDING = _Evidence(most=0.3, doubt=0.08, enough=0.6)
_BY_LENGTH = _Evidence(most=0.5, doubt=0.08, enough=2.5)


def shifts_from_references(lines: Sequence[str], references: Sequence[str]) -> list[Shift]:
    """A line fits a reference by the share of characters that their openings have in common."""
    ours, theirs = ([line[:_OPENING] for line in side] for side in (lines, references))

    def fit(rows: slice, others: slice) -> Numbers:
        return process.cpdist(ours[rows], theirs[others], scorer=fuzz.ratio, dtype=float) / 100

    probes = np.arange(0, len(ours), len(ours) // _PROBES + 1)
    fits = process.cdist([ours[row] for row in probes], theirs, scorer=fuzz.ratio) / 100
    is_elsewhere = fits.max(1) > fits[np.arange(len(probes)), probes] + _BY_WORDING.most
    far = Counter((fits.argmax(1) - probes)[is_elsewhere].tolist()).most_common(len(_NEAR))
    return _shifts(len(lines), fit, [*_NEAR, *dict(far)], _BY_WORDING)


def shifts_from_sources(lines: Sequence[str], sources: Sequence[str]) -> list[Shift]:
    """A line fits a source by its length (Gale and Church 1993), which takes a longer stretch."""
    ours, theirs = (np.array([*map(len, side)], float) for side in (lines, sources))
    # The constant keeps a word more or less from mattering in a short line.
    ours, theirs = (np.log(side / max(side.mean(), 1) + 0.1) for side in (ours, theirs))
    return _shifts(
        len(lines), lambda rows, others: -abs(ours[rows] - theirs[others]), _NEAR, _BY_LENGTH
    )


def _shifts(
    total: int, fit: Callable[[slice, slice], Numbers], offsets: Sequence[int], evidence: _Evidence
) -> list[Shift]:
    """Take the stretch with most evidence at any offset, and so on among the other lines."""
    in_place = fit(slice(total), slice(total))
    offsets = [offset for offset in dict.fromkeys(offsets) if abs(offset) < total]
    gains = np.full((len(offsets), total), -evidence.enough)
    for gain, offset in zip(gains, offsets, strict=True):
        rows, others = (slice(max(0, n), total + min(0, n)) for n in (-offset, offset))
        better = (fit(rows, others) - in_place[rows]).clip(-evidence.most, evidence.most)
        gain[rows] = better - evidence.doubt
    found = []
    while offsets:
        sums = np.pad(gains, ((0, 0), (1, 0))).cumsum(1)
        rises = sums - np.minimum.accumulate(sums, 1)
        best, stop = map(int, np.unravel_index(rises.argmax(), rises.shape))
        if rises[best, stop] < evidence.enough:
            break
        start = int(sums[best, :stop].argmin())
        found.append(Shift(range(start, stop), offsets[best]))
        gains[:, start:stop] = -total
    return sorted(found, key=lambda shift: shift.rows.start)
