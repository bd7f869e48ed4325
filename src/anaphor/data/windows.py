"""Windows as views of prepared arrays, gathered into batches with no loop over them."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np
import torch
from numpy.typing import NDArray

from anaphor.core.settings import WindowSettings
from anaphor.core.symbols import EOS, PAD, RESERVED, SEPARATOR
from anaphor.data.arrays import Arrays, Integers
from anaphor.data.batch import Batch

EMPTY = -1  # in place of a sentence's number

Windows = TypeVar("Windows", bound="WindowSet")

_PER_WINDOW = ("first", "current", "last", "before", "after", "_span_starts", "_span_counts")


class WindowSet:
    """One window for each sentence that is scored, in the order of the corpus.

    text holds, for "src" and "tgt":
      <side>_ids:      the subwords of every sentence, each sentence ending in SEPARATOR
      <side>_lengths:  [sentence] how many those are
    and for both:
      positions:       [sentence] its number within its document
      scored:          [sentence] 0 for a sentence that is only context
    and for a `case_weight` other than 1, which is how much such a subword counts in the loss:
      tgt_cases:       like `tgt_ids`, but 1 for a subword of a case and else 0

    mentions holds:
      spans:           [mention, 4] (sentences before the window's current one, start, end,
                       cluster), with start and end counted within that sentence
      counts:          [window] how many of those rows are each window's

    A window is `before` empty sentences, the corpus's sentences `first` to `last`, and `after`
    empty ones. It is there to translate the sentence `current`. All five are arrays [window].

    A window over the length limit loses its farthest sentences. Only in training may the target
    decide that: elsewhere the reference must not shape what a model reads.

    `offsets` is for models that encode sentences apart. Those at other offsets from the current
    one are left empty, and the limit holds for each sentence by itself.
    """

    def __init__(
        self,
        text: Arrays,
        mentions: Arrays | None,
        settings: WindowSettings,
        *,
        limit_target: bool = False,
        whole_target: bool = True,
        offsets: Sequence[int] | None = None,
        case_weight: float = 1.0,
    ) -> None:
        self.size, self.back, self.stride = settings.size, settings.back, settings.stride
        self.max_tokens, self.offsets = settings.max_tokens, offsets
        self.text, self.whole_target, self.case_weight = text, whole_target, case_weight
        self._starts = {side: _starts(text[f"{side}_lengths"]) for side in ("src", "tgt")}
        self._sides = ("src", "tgt") if limit_target else ("src",)

        self.current: Integers = np.flatnonzero(text["scored"])
        self._spans = mentions["spans"] if mentions else np.zeros((0, 4), np.int64)
        self._span_counts = mentions["counts"] if mentions else np.zeros_like(self.current)
        self._span_starts = _starts(self._span_counts)[:-1]

        openings = np.append(np.flatnonzero(text["positions"] == 0), len(text["positions"]))
        document = np.searchsorted(openings, self.current, side="right") - 1
        self._reach(
            np.maximum(self.current - settings.back, openings[document]),
            np.minimum(self.current + settings.ahead, openings[document + 1] - 1),
        )
        self.shortened = self._shorten() if offsets is None else 0

    def __len__(self) -> int:
        return len(self.current)

    @property
    def lengths(self) -> Integers:
        """[window] tokens in the source, or in the longer side if the target counts. Context
        that is encoded apart does not count, so such a model gets Base Sent's batches."""
        return np.max([self._side_lengths(side) for side in self._sides], axis=0)

    @property
    def within_limit(self) -> Integers:
        """The windows whose current sentence alone is not too long."""
        return np.flatnonzero(self.lengths <= self.max_tokens)

    def target_tokens(self, windows: Integers) -> int:
        """Count the real target tokens of `batch(windows)`, without building it."""
        return int(self.select(windows)._side_lengths("tgt").sum())

    def select(self: Windows, windows: Integers) -> Windows:
        """Return the given windows alone. The text is shared, not copied."""
        chosen = copy.copy(self)
        for name in _PER_WINDOW:
            setattr(chosen, name, getattr(self, name)[windows])
        return chosen

    def with_shuffled_clusters(self: Windows) -> Windows:
        """Return these windows with every mention moved to a random place in its sentence.

        The clusters keep their number and sizes, and say nothing of coreference. Trading mentions
        between clusters would not do: in dialogues, two links in three survive that.
        """
        counts, shuffled = self._span_counts, copy.copy(self)
        back, start, end, cluster = self._spans[_ranges(self._span_starts, counts)].T
        places = self._sentence_lengths("src", self.current.repeat(counts) - back) - (end - start)
        moved = np.random.default_rng(0).integers(places)  # the last subword is a separator
        shuffled._spans = np.stack([back, moved, moved + end - start, cluster], axis=1)
        shuffled._span_starts = _starts(counts)[:-1]
        return shuffled

    def slots(self, windows: Integers) -> Integers:
        """Return [window]: how many sentences stand before the current one, empty ones too.
        That is `back`, except in a piece of a window."""
        return self.before[windows] + self.current[windows] - self.first[windows]

    def sentences(self, windows: Integers) -> Integers:
        """Return [window, size]: the number of each sentence in the corpus, or EMPTY."""
        first, last = self.first[windows, None], self.last[windows, None]
        numbers = first - self.before[windows, None] + np.arange(self.size)
        present = (first <= numbers) & (numbers <= last)
        if self.offsets is not None:
            offsets = numbers - self.current[windows, None]
            fits = self._sentence_lengths("src", numbers * present) <= self.max_tokens
            present &= (offsets == 0) | (np.isin(offsets, self.offsets) & fits)
        return np.where(present, numbers, EMPTY)

    def batch(self, windows: Integers) -> Batch:
        """Return the given windows as padded tensors on the CPU."""
        sentences = self.sentences(windows)
        counts = (self.before[windows] + self.after[windows]) + (
            self.last[windows] - self.first[windows] + 1
        )
        src = self._gather("src", "ids", sentences, counts)
        if not self.whole_target:
            sentences, counts = self.current[windows, None], np.ones_like(counts)
        tgt, mentions = self._gather("tgt", "ids", sentences, counts), self._mentions(windows)
        batch = Batch(_tensor(src), _tensor(tgt), _tensor(mentions), self.back, self.whole_target)
        if self.case_weight == 1:
            return batch
        marks = _tensor(self._gather("tgt", "cases", sentences, counts))
        in_case = (marks == 1) & (batch.tgt >= RESERVED)
        return replace(batch, tgt_weights=torch.where(in_case, self.case_weight, 1.0))

    def _reach(self, first: Integers, last: Integers) -> None:
        self.first, self.last = first, last
        self.before: Integers = self.back - (self.current - first)
        self.after: Integers = self.size - 1 - self.back - (last - self.current)

    def _shorten(self) -> int:
        """Drop each long window's farthest sentences, and return how many windows lost some."""
        padding = self.before + self.after
        for _ in range(self.size - 1):
            back, ahead = self.current - self.first, self.last - self.current
            long = (self.lengths > self.max_tokens) & (back + ahead > 0)
            self._reach(self.first + (long & (back >= ahead)), self.last - (long & (back < ahead)))
        return int((self.before + self.after > padding).sum())

    def _sentence_lengths(self, side: str, sentences: Integers) -> Integers:
        return self._starts[side][sentences + 1] - self._starts[side][sentences]

    def _side_lengths(self, side: str) -> Integers:
        if self.offsets is not None or (side == "tgt" and not self.whole_target):
            return self._sentence_lengths(side, self.current)
        starts = self._starts[side]
        return starts[self.last + 1] - starts[self.first] + self.before + self.after

    def _gather(self, side: str, name: str, sentences: Integers, counts: Integers) -> NDArray[Any]:
        """Return [window, token] of the first `counts` [window] of `sentences` [window, slot].

        They come from the text's array `<side>_<name>`. An empty sentence is one SEPARATOR.
        """
        empty = sentences == EMPTY
        lengths = np.where(empty, 1, self._sentence_lengths(side, sentences * ~empty))
        lengths *= np.arange(sentences.shape[1]) < counts[:, None]
        positions = _ranges(self._starts[side][sentences * ~empty].ravel(), lengths.ravel())
        values = self.text[f"{side}_{name}"][positions]
        ids = np.where(empty.ravel().repeat(lengths.ravel()), SEPARATOR, values)
        totals = lengths.sum(1)
        tokens = np.full((len(totals), totals.max()), PAD)
        tokens[np.arange(totals.max()) < totals[:, None]] = ids
        tokens[np.arange(len(totals)), totals - 1] = EOS
        return tokens

    def _mentions(self, windows: Integers) -> NDArray[Any]:
        """Return [mention, 4] as `Batch` has them, without those of dropped sentences."""
        counts = self._span_counts[windows]
        row = np.repeat(np.arange(len(windows)), counts)
        owner = windows[row]
        back, start, end, cluster = self._spans[_ranges(self._span_starts[windows], counts)].T
        sentence, first, starts = self.current[owner] - back, self.first[owner], self._starts["src"]
        shift = starts[sentence] - starts[first] + self.before[owner]
        kept = (first <= sentence) & (sentence <= self.last[owner])
        return np.stack([row, start + shift, end + shift, cluster], axis=1)[kept]


def _tensor(array: Integers) -> torch.Tensor:
    return torch.from_numpy(array.astype(np.int64))


def _starts(lengths: Integers) -> Integers:
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def _ranges(starts: Integers, lengths: Integers) -> Integers:
    """Return range(start, start + length) of each pair, joined."""
    return np.repeat(starts - _starts(lengths)[:-1], lengths) + np.arange(lengths.sum())
