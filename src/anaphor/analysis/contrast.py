"""Scoring a model folder on a contrastive suite."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from anaphor.analysis.translator import Translator
from anaphor.core.documents import ContrastiveExample
from anaphor.evaluation.contrastive import (
    accuracy_from_counts,
    chance,
    count_contrastive,
    examples_by_distance,
)

CHUNK_CANDIDATES = 2000  # tokenised, annotated and scored at once


@dataclass(frozen=True)
class Accuracy:
    """`accuracy` and `chance` are in percent."""

    accuracy: float
    examples: int
    chance: float


def score_suite(
    translator: Translator, examples: Sequence[ContrastiveExample], *, rerank: bool = False
) -> tuple[Accuracy, dict[int, Accuracy]]:
    """Return the accuracy on the whole suite, and at each distance that it states."""
    documents = [document for example in examples for document in example.documents]
    scores = np.concatenate(
        [
            translator.score(documents[start : start + CHUNK_CANDIDATES], rerank=rerank)
            for start in range(0, len(documents), CHUNK_CANDIDATES)
        ]
    )
    sizes = [len(example.candidates) for example in examples]
    counts = count_contrastive(scores, sizes, [example.correct for example in examples]).counts

    def on(rows: Sequence[int]) -> Accuracy:
        accuracy = float(accuracy_from_counts(counts[rows].sum(0)))
        return Accuracy(accuracy, len(rows), chance([sizes[row] for row in rows]))

    distances = examples_by_distance([example.distance for example in examples])
    return on(range(len(examples))), {distance: on(rows) for distance, rows in distances.items()}
