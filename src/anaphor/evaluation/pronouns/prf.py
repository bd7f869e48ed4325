"""Pronoun precision, recall and F1: Wong et al.'s variant of AutoPRF, which needs no alignment."""

from __future__ import annotations

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from anaphor.evaluation.metric import Counted, Counts, Metric, Segments
from anaphor.evaluation.pronouns.sets import origin_of_set, pronouns_of, why_no_set
from anaphor.evaluation.words import lowercase_words


def count_pronouns(segments: Segments) -> Counted:
    """Count pronouns [in both, clipped; in the hypothesis; in the reference]."""
    pronouns = pronouns_of(segments.lang)
    produced, expected = (
        [
            Counter(word for word in words if word in pronouns)
            for words in lowercase_words(lines, segments.lang)
        ]
        for lines in (segments.hypotheses, segments.references)
    )
    counts = [
        [(ours & theirs).total(), ours.total(), theirs.total()]
        for ours, theirs in zip(produced, expected, strict=True)
    ]
    return Counted(np.array(counts), f"pronouns:{origin_of_set(segments.lang)}|case:lc")


def precision_from_counts(counts: Counts) -> NDArray[np.float64]:
    return 100 * counts[..., 0] / np.maximum(counts[..., 1], 1)


def recall_from_counts(counts: Counts) -> NDArray[np.float64]:
    return 100 * counts[..., 0] / np.maximum(counts[..., 2], 1)


def f1_from_counts(counts: Counts) -> NDArray[np.float64]:
    return 200 * counts[..., 0] / np.maximum(counts[..., 1] + counts[..., 2], 1)


def _why_not(src: str, tgt: str) -> str | None:
    return why_no_set(tgt)


PRECISION = Metric("Precision", precision_from_counts, count_pronouns, why_not=_why_not)
RECALL = Metric("Recall", recall_from_counts, count_pronouns, why_not=_why_not)
F1 = Metric("F1", f1_from_counts, count_pronouns, why_not=_why_not)
