"""Windows as views of prepared arrays, gathered into batches with no loop over them."""

from __future__ import annotations

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from anaphor.core.settings import WindowSettings
from anaphor.core.symbols import EOS, PAD, SEPARATOR
from anaphor.model.batch import Batch
from anaphor.training.arrays import Arrays, Integers


class WindowSet:
    """One window for each sentence that is scored, in the order of the corpus.

    text holds, for "src" and "tgt":
      <side>_ids:      the subwords of every sentence, each sentence ending in SEPARATOR
      <side>_lengths:  [sentence] how many those are
    and for both:
      positions:       [sentence] its number within its document
      scored:          [sentence] 0 for a sentence that is only context

    mentions holds:
      spans:           [mention, 4] (sentences before the window's last, start, end, cluster),
                       with start and end counted within that sentence
      counts:          [window] how many of those rows are each window's

    A window over the length limit loses its oldest sentences. Only in training may the target
    decide that: elsewhere the reference must not shape what a model reads.
    """

    def __init__(
        self,
        text: Arrays,
        mentions: Arrays | None,
        settings: WindowSettings,
        *,
        limit_target: bool = False,
    ) -> None:
        self.size, self.stride, self.max_tokens = (
            settings.size,
            settings.stride,
            settings.max_tokens,
        )
        self._ids = {side: text[f"{side}_ids"] for side in ("src", "tgt")}
        self._starts = {side: _starts(text[f"{side}_lengths"]) for side in ("src", "tgt")}
        self._sides = ("src", "tgt") if limit_target else ("src",)
        self._spans = mentions["spans"] if mentions else np.zeros((0, 4), np.int64)

        self.last = np.flatnonzero(text["scored"])
        self._span_starts = _starts(mentions["counts"] if mentions else np.zeros_like(self.last))
        whole = self.last - np.minimum(text["positions"][self.last], self.size - 1)
        self.first = whole
        for _ in range(self.size - 1):
            self.first = self.first + ((self.lengths > self.max_tokens) & (self.first < self.last))
        self.shortened = int((self.first > whole).sum())

    def __len__(self) -> int:
        return len(self.last)

    @property
    def lengths(self) -> Integers:
        """[window] tokens in the source, or in the longer side if the target counts."""
        return np.max([self._side_lengths(side, slice(None)) for side in self._sides], axis=0)

    @property
    def within_limit(self) -> Integers:
        """The windows whose last sentence alone is not too long."""
        return np.flatnonzero(self.lengths <= self.max_tokens)

    def batch(self, windows: Integers) -> Batch:
        arrays = self._gather("src", windows), self._gather("tgt", windows), self._mentions(windows)
        return Batch(*(torch.from_numpy(array.astype(np.int64)) for array in arrays))

    def _padding(self, windows: Integers | slice) -> Integers:
        """How many empty sentences open each window. Each is one SEPARATOR."""
        return self.size - 1 - (self.last[windows] - self.first[windows])

    def _side_lengths(self, side: str, windows: Integers | slice) -> Integers:
        starts = self._starts[side]
        return starts[self.last[windows] + 1] - starts[self.first[windows]] + self._padding(windows)

    def _gather(self, side: str, windows: Integers) -> NDArray[Any]:
        """Return [window, token]. A window's sentences lie side by side in the flat array."""
        lengths, padding = (
            self._side_lengths(side, windows)[:, None],
            self._padding(windows)[:, None],
        )
        columns = np.arange(lengths.max())
        places = self._starts[side][self.first[windows]][:, None] + columns - padding
        return np.select(
            [columns >= lengths, columns == lengths - 1, columns < padding],
            [PAD, EOS, SEPARATOR],
            self._ids[side].take(places, mode="clip"),
        )

    def _mentions(self, windows: Integers) -> NDArray[Any]:
        """Return [mention, 4] as `Batch` has them, without those of dropped sentences."""
        counts = self._span_starts[windows + 1] - self._span_starts[windows]
        row = np.repeat(np.arange(len(windows)), counts)
        owner = windows[row]
        places = self._span_starts[owner] + np.arange(len(row)) - _starts(counts)[row]
        back, start, end, cluster = self._spans[places].T
        sentence, first, starts = self.last[owner] - back, self.first[owner], self._starts["src"]
        shift = starts[sentence] - starts[first] + self._padding(owner)
        return np.stack([row, start + shift, end + shift, cluster], axis=1)[sentence >= first]


def _starts(lengths: Integers) -> Integers:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])
