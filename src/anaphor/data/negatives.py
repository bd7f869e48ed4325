"""Negatives as prepared arrays, and as part of a batch.

The arrays hold:
  swaps:  [negative, 4] (start, end, right, wrong). The subwords from start to end of the current
          sentence's reference are replaced. `right` and `wrong` number the two pronouns.
  words:  [negative, MOST_SUBWORDS] what replaces them, padded.
  counts: [window] how many of those rows are each window's.
  pronouns: the source's subwords in the mentions that they contradict.
"""

from __future__ import annotations

from collections import Counter
from dataclasses import replace

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from anaphor.core.errors import AnaphorError
from anaphor.core.symbols import PAD, SEPARATOR
from anaphor.data.arrays import Arrays, Integers
from anaphor.data.batch import Batch, Negatives
from anaphor.data.windows import WindowSet

MOST_SUBWORDS = 8


def balancing_weights(forms: Integers) -> np.ndarray:
    """Return a weight for each (right, wrong) pair of pronouns in `forms` [negative, 2].

    Where a is right and b wrong more often than the reverse, those negatives weigh less, so that
    no model gains by preferring the common pronoun.
    """
    pairs = [(right, wrong) for right, wrong in forms.tolist()]
    seen = Counter(pairs)
    return np.array([min(1, seen[pair[::-1]] / seen[pair]) for pair in pairs])


class PronounSwaps:
    """The negatives of a corpus, by the number of the sentence that they change."""

    def __init__(self, arrays: Arrays, sentences: Integers, balanced: bool) -> None:
        """sentences: [window] the current sentence of each window that `arrays` count."""
        self._swaps, self._words = arrays["swaps"], arrays["words"]
        self._sentences = sentences.repeat(arrays["counts"])
        self.pronouns = np.unique(arrays["pronouns"])
        forms = self._swaps[:, 2:]
        self._weights = balancing_weights(forms) if balanced else np.ones(len(forms))

    def weights_of(self, sentences: Integers) -> np.ndarray:
        """Return the summed weight of each sentence's negatives."""
        totals = np.append(0, self._weights.cumsum())
        first, last = self._bounds(sentences)
        return totals[last] - totals[first]

    def of(
        self, sentences: Integers, slots: Integers, tgt: Integers, relative: bool
    ) -> Negatives | None:
        """Return the negatives of windows `tgt` [batch, token], or None if they have none.

        sentences, slots: [batch] the current sentence, in the corpus and in the window.
        relative: the windows were drawn by their weights, so within each those add up to 1.
        """
        rows, copies, positions, firsts, weights = [], [], [], [], []
        for row, (first, last) in enumerate(zip(*self._bounds(sentences), strict=True)):
            shares = self._weights[first:last]
            if not shares.any():
                continue
            ids = tgt[row][tgt[row] != PAD]
            opening = np.append(0, np.flatnonzero(ids == SEPARATOR) + 1)[slots[row]]
            for number in first + np.flatnonzero(shares):
                start, end = opening + self._swaps[number, :2]
                words = self._words[number][self._words[number] != PAD]
                within = np.minimum(start + np.arange(len(words)), end - 1)
                copies.append(np.concatenate([ids[:start], words, ids[end:]]))
                positions.append(
                    np.concatenate([np.arange(start), within, np.arange(end, len(ids))])
                )
                shared = min(len(ids), len(copies[-1]))
                firsts.append(int((ids[:shared] != copies[-1][:shared]).argmax()))
                rows.append(row)
                weights.append(self._weights[number] / (shares.sum() if relative else 1))
        if not rows:
            return None
        tokens, origins = (
            pad_sequence([torch.from_numpy(row_ids).long() for row_ids in part], True, PAD)
            for part in (copies, positions)
        )
        return Negatives(
            torch.tensor(rows), tokens, origins, torch.tensor(firsts), torch.tensor(weights).float()
        )

    def _bounds(self, sentences: Integers) -> tuple[Integers, Integers]:
        first = np.searchsorted(self._sentences, sentences, side="left")
        return first, np.searchsorted(self._sentences, sentences, side="right")


class ContrastedWindows(WindowSet):
    """Windows whose batches also hold their negatives."""

    def __init__(self, windows: WindowSet, negatives: Arrays, balanced: bool = True) -> None:
        """`windows` are all those of the text that the `negatives` were made from."""
        vars(self).update(vars(windows))
        self.swaps, self._drawn = PronounSwaps(negatives, windows.current, balanced), False

    def batch(self, windows: Integers) -> Batch:
        batch, sentences = super().batch(windows), self.current[windows]
        negatives = self.swaps.of(sentences, self.slots(windows), batch.tgt.numpy(), self._drawn)
        return replace(batch, negatives=negatives)

    def with_negatives(self) -> Integers:
        """Return the windows that have some, and are within the length limit."""
        usable = self.within_limit
        chosen = usable[self.swaps.weights_of(self.current[usable]) > 0]
        if not len(chosen):
            raise AnaphorError(
                "too few references translate a linked pronoun in different ways to make negatives",
                "Give more text under extra_train and extra_valid, or check negatives.table",
            )
        return chosen

    def enriched(self, ordinary: Integers, share: float, seed: int) -> ContrastedWindows:
        """Return the `ordinary` windows, and as many with negatives as make `share` of the whole.
        Those are drawn by weight, so if `balanced`, each pronoun is about as often right."""
        pool, random = self.with_negatives(), np.random.default_rng(seed)
        count = round(len(ordinary) * share / (1 - share))
        weights = self.swaps.weights_of(self.current[pool])
        drawn = random.choice(pool, count, p=weights / weights.sum())
        enriched = self.select(np.concatenate([ordinary, drawn]))
        enriched._drawn = True
        return enriched
