"""chrF2 (Popović 2015): counted by sacreBLEU, and scored for many sets of counts at once."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from anaphor.evaluation.metric import Counted, Counts, Metric, Segments

_RECALL_WEIGHT = 2**2


def count_chrf(segments: Segments) -> Counted:
    """Count [in the hypothesis, in the reference, matched] for each of six n-gram orders."""
    import sacrebleu

    chrf = sacrebleu.CHRF(lowercase=segments.lowercase)
    counts = chrf._extract_corpus_statistics(segments.hypotheses, segments.all_references)
    return Counted(np.array(counts), chrf.get_signature().format())


def chrf_from_counts(counts: Counts) -> NDArray[np.float64]:
    """Return corpus chrF [...] of counts [..., 18]. Orders that a side lacks are left out."""
    produced, expected, matched = counts[..., 0::3], counts[..., 1::3], counts[..., 2::3]
    orders = np.maximum(((produced > 0) & (expected > 0)).sum(-1), 1)
    precision = (matched / np.maximum(produced, 1)).sum(-1) / orders
    recall = (matched / np.maximum(expected, 1)).sum(-1) / orders
    weighted = _RECALL_WEIGHT * precision + recall
    return 100 * (1 + _RECALL_WEIGHT) * precision * recall / np.where(weighted > 0, weighted, 1)


CHRF = Metric("chrF", chrf_from_counts, count_chrf, reads_all_references=True)
