"""What a metric is: counts for each sentence, kept apart from the score of their sum."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anaphor.core.formats import Format

COUNTS = Format("counts", 1)

Counts = NDArray[Any]
Scorer = Callable[[Counts], NDArray[np.float64]]


@dataclass(frozen=True)
class Segments:
    """Detokenised sentences, aligned. `sources` is empty where they are not known."""

    hypotheses: Sequence[str]
    references: Sequence[str]
    lang: str
    sources: Sequence[str] = ()
    lowercase: bool = False


@dataclass(frozen=True)
class Counted:
    """Sufficient statistics [sentence, k], and the settings that they were counted with."""

    counts: Counts
    signature: str

    def save(self, path: str | Path) -> None:
        record = {"signature": self.signature, "counts": self.counts.tolist()}
        COUNTS.write_lines(path, [record])

    @classmethod
    def load(cls, path: str | Path) -> Counted:
        (record,) = COUNTS.read_lines(path)
        return cls(np.array(record["counts"]), record["signature"])


@dataclass(frozen=True)
class Metric:
    """`score` maps summed counts [..., k] to scores [...]; higher is better.

    A metric with no `count` is not read off translations, but off a contrastive suite.
    """

    label: str
    score: Scorer
    count: Callable[[Segments], Counted] | None

    def value(self, counted: Counted) -> float:
        return float(self.score(counted.counts.sum(0)))
