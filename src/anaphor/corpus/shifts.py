"""Finding the stretches of an output whose lines translate other lines than their own."""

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
_LEAD = 0.15  # in fit, of the reference that a line plainly translates over any other
_UNLIKE = 0.55  # unrelated lines fit less well, unless the text is monotonous
_FEWEST_STRAYS = 10
_RISK = 0.001  # of taking an output that has nothing to do with the test set for shifted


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


_BY_REFERENCE = _Evidence(most=0.3, doubt=0.08, enough=0.6)
_BY_SOURCE = _Evidence(most=0.5, doubt=0.12, enough=2.0)


def shifts_from_references(lines: Sequence[str], references: Sequence[str]) -> list[Shift]:
    """Find where lines have slipped against others in their own language.

    A line fits a reference by the share of characters that their openings have in common.
    """
    ours, theirs = _openings(lines), _openings(references)
    probes, fits = _probed(lines, references)
    is_elsewhere = fits.max(1) > fits[np.arange(len(probes)), probes] + _BY_REFERENCE.most
    far = Counter((fits.argmax(1) - probes)[is_elsewhere].tolist()).most_common(len(_NEAR))

    def fit(rows: slice, others: slice) -> Numbers:
        return _likeness(ours[rows], theirs[others])

    return _shifts(len(lines), fit, [*_NEAR, *dict(far)], _BY_REFERENCE)


def shifts_from_sources(lines: Sequence[str], sources: Sequence[str]) -> list[Shift]:
    """Find where translations have slipped against their sources.

    A line fits a source by its length (Gale and Church 1993), and by what two languages share:
    names, numbers and punctuation. That takes a longer stretch.
    """
    ours, theirs = _openings(lines), _openings(sources)
    lengths = (np.array([*map(len, side)]) for side in (lines, sources))
    # The constant keeps a word more or less from mattering in a short line.
    our_size, their_size = (np.log(side / max(side.mean(), 1) + 0.1) for side in lengths)

    def fit(rows: slice, others: slice) -> Numbers:
        return 2 * _likeness(ours[rows], theirs[others]) - abs(our_size[rows] - their_size[others])

    return _shifts(len(lines), fit, _NEAR, _BY_SOURCE)


def is_reordered(lines: Sequence[str], references: Sequence[str]) -> bool:
    """Whether many lines plainly translate one other reference, wherever that stands. A poor line
    of monotonous text fits many references alike, and so does not count."""
    if len(references) < _FEWEST_STRAYS:
        return False
    probes, fits = _probed(lines, references)
    second, best = np.partition(fits, -2)[:, -2:].T
    is_stray = (best > second + _LEAD) & (second < _UNLIKE) & (fits.argmax(1) != probes)
    return bool(is_stray.sum() >= max(_FEWEST_STRAYS, len(probes) / 3))


def _probed(lines: Sequence[str], references: Sequence[str]) -> tuple[NDArray[np.int64], Numbers]:
    """Return an even sample of the rows, and how well each fits every reference."""
    probes = np.arange(0, len(lines), len(lines) // _PROBES + 1)
    sample = _openings([lines[row] for row in probes.tolist()])
    return probes, process.cdist(sample, _openings(references), scorer=fuzz.ratio) / 100


def _openings(lines: Sequence[str]) -> list[str]:
    return [line[:_OPENING] for line in lines]


def _likeness(ours: Sequence[str], theirs: Sequence[str]) -> Numbers:
    return process.cpdist(ours, theirs, scorer=fuzz.ratio, dtype=np.float64) / 100


def _shifts(
    total: int, fit: Callable[[slice, slice], Numbers], offsets: Sequence[int], evidence: _Evidence
) -> list[Shift]:
    """Take the stretch with most evidence at any offset, and so on among the other lines."""
    if not (offsets := [offset for offset in dict.fromkeys(offsets) if abs(offset) < total]):
        return []
    in_place = fit(slice(total), slice(total))
    better = np.full((len(offsets), total), -evidence.most)
    for at_offset, offset in zip(better, offsets, strict=True):
        rows, others = (slice(max(0, n), total + min(0, n)) for n in (-offset, offset))
        at_offset[rows] = (fit(rows, others) - in_place[rows]).clip(-evidence.most, evidence.most)
    # A poor output of monotonous text fits elsewhere by chance. Its sums are then a random walk,
    # which rises by h from a given line with the probability exp(-2 h doubt / variance).
    variance = 2 * np.median((better.clip(0) ** 2).mean(1))
    by_chance = variance / (2 * evidence.doubt) * np.log(better.size / _RISK)
    gains = better - evidence.doubt
    found: list[Shift] = []
    while True:
        sums = np.pad(gains, ((0, 0), (1, 0))).cumsum(1)
        rises = sums - np.minimum.accumulate(sums, 1)
        best, stop = map(int, np.unravel_index(rises.argmax(), rises.shape))
        if rises[best, stop] < max(evidence.enough, by_chance):
            return sorted(found, key=lambda shift: shift.rows.start)
        start = int(sums[best, :stop].argmin())
        found.append(Shift(range(start, stop), offsets[best]))
        gains[:, start:stop] = -total
