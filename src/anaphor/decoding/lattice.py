"""A search's books, which are kept on the CPU: what each step chose, and what has finished."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

from anaphor.core.settings import DecodingSettings
from anaphor.core.symbols import EOS
from anaphor.data.arrays import Integers

Floats = NDArray[np.float32]
Start = tuple[list[int], list[float]]  # the ids that a window must begin with, and their totals


class Choices(NamedTuple):
    """One step, each [row, beam]: the hypotheses that go on, and those of its `beam` best
    continuations that end, with a total of -inf for the others."""

    parents: Floats
    tokens: Floats
    totals: Floats
    ending_parents: Floats
    ending_totals: Floats
    norms: Floats


@dataclass
class Finished:
    """A hypothesis that has ended, by its place in the lattice."""

    step: int
    parent: int  # its beam before that step
    total: float
    norm: float
    traces: Tensor | None = None  # the decoder's, for the head to read
    # `Lattice.finished` spells these out, with what was forced.
    ids: list[int] = field(default_factory=list)
    totals: list[float] = field(default_factory=list)  # log p up to each; 0 if the caller forced it

    @property
    def score(self) -> float:
        return self.total / self.norm


class Lattice:
    """A window is done once it has no live hypothesis that, as it stands, would be among the `beam`
    best finished ones. With `early_stopping` it is done as soon as that many have finished, as in
    fairseq. Steps that it takes after that count for nothing."""

    def __init__(self, starts: Sequence[Start], settings: DecodingSettings) -> None:
        self._starts, self._settings = starts, settings
        self.kept: list[list[Finished]] = [[] for _ in starts]  # each window's best, in order
        self.is_open = np.ones(len(starts), bool)
        self._bars = np.full(len(starts), -math.inf)  # what a live hypothesis has to beat
        self._steps: list[Floats] = []  # [parents, tokens or totals, window, beam]

    def __len__(self) -> int:
        return len(self._steps)

    def add(self, windows: Integers, step: Choices) -> None:
        """Note one step of the `windows` [row] that are still in the batch."""
        ends = np.isfinite(step.ending_totals) & self.is_open[windows, None]
        for row, rank in zip(*ends.nonzero(), strict=True):
            parent, total = int(step.ending_parents[row, rank]), step.ending_totals[row, rank]
            ending = Finished(len(self), parent, float(total), float(step.norms[row, 0]))
            self._finish(windows[row], ending)
        self.is_open[windows] &= (step.totals / step.norms).max(1) > self._bars[windows]
        self._steps.append(np.zeros((3, len(self.kept), self._settings.beam), np.float32))
        self._steps[-1][:, windows] = step.parents, step.tokens, step.totals

    def finished(self) -> list[list[Finished]]:
        """Return `kept`, having followed all of them back to the start at once."""
        endings = [(window, ending) for window, kept in enumerate(self.kept) for ending in kept]
        places = [(window, ending.parent, ending.step) for window, ending in endings]
        windows, beams, lasts = np.array(places, int).reshape(-1, 3).T
        tokens, totals = np.zeros((2, len(endings), len(self)), np.float32)
        for number in reversed(range(len(self))):
            parents, tokens[:, number], totals[:, number] = self._steps[number][:, windows, beams]
            beams = np.where(number < lasts, parents.astype(int), beams)
        for (window, ending), ids, path in zip(endings, tokens.astype(int), totals, strict=True):
            forced, before = self._starts[window]
            ending.ids = [*forced, *ids[: ending.step].tolist(), EOS]
            ending.totals = [*before, *path[: ending.step].tolist(), ending.total]
        return self.kept

    def _finish(self, window: int, ending: Finished) -> None:
        kept, beam = self.kept[window], self._settings.beam
        if self._bars[window] == math.inf:
            return
        kept.append(ending)
        kept.sort(key=lambda ending: -ending.score)
        del kept[beam:]
        if len(kept) == beam:
            self._bars[window] = math.inf if self._settings.early_stopping else kept[-1].score
