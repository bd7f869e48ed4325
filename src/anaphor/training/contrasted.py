"""Windows that bring their negatives, and a training set in which those are common."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from anaphor.core.errors import AnaphorError
from anaphor.model.batch import Batch
from anaphor.training.arrays import Arrays, Integers
from anaphor.training.negatives import PronounSwaps
from anaphor.training.windows import WindowSet


class ContrastedWindows(WindowSet):
    def __init__(self, windows: WindowSet, negatives: Arrays) -> None:
        """`windows` are all those of the text that the `negatives` were made from."""
        vars(self).update(vars(windows))
        self.swaps, self._drawn = PronounSwaps(negatives, windows.current), False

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

    def enriched(self, own: Integers, share: float, seed: int) -> ContrastedWindows:
        """Return the windows `own`, and as many with negatives as make `share` of the whole.
        Those are drawn by weight, so that each pronoun is about as often the right one."""
        pool, random = self.with_negatives(), np.random.default_rng(seed)
        count = round(len(own) * share / (1 - share))
        weights = self.swaps.weights_of(self.current[pool])
        drawn = random.choice(pool, count, p=weights / weights.sum())
        enriched = self.select(np.concatenate([own, drawn]))
        enriched._drawn = True
        return enriched
