"""chrF2 (Popović 2015) as sacreBLEU gives it, for many translations at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from anaphor.evaluation.metric import Counted, Counts, Metric, Segments
from anaphor.evaluation.ngrams import match_ngrams, ngram_totals
from anaphor.evaluation.sacrebleu_signature import signature

_ORDERS = 6
_RECALL_WEIGHT = 2**2


def count_chrf(segments: Segments) -> Counted:
    """Count as `count_chrf_of_all` does, for one system."""
    return count_chrf_of_all(segments, [segments.hypotheses])[0]


def count_chrf_of_all(segments: Segments, outputs: Sequence[Sequence[str]]) -> list[Counted]:
    """Count [in the hypothesis, in the reference, matched] for each of six n-gram orders, against
    the reference that suits each hypothesis best."""
    import sacrebleu

    def characters(text: str) -> bytes:
        cased = text.lower() if segments.lowercase else text
        return "".join(cased.split()).encode("utf-32-le", "surrogatepass")

    lists, counted = [*zip(*outputs, strict=True)], []
    for matches in match_ngrams(lists, segments.all_references, characters, _ORDERS):
        expected = ngram_totals(matches.reference_lengths, _ORDERS)
        produced = ngram_totals(matches.lengths, _ORDERS)[:, None] * (expected > 0)
        rivals = np.stack([produced, expected, matches.matched], -1).reshape(
            *expected.shape[:2], -1
        )
        counted.append(rivals[np.arange(len(rivals)), chrf_from_counts(rivals).argmax(1)])
    chrf, counts = sacrebleu.CHRF(lowercase=segments.lowercase), np.concatenate(counted)
    settings = signature(chrf, segments.all_references)
    return [Counted(counts[n :: len(outputs)], settings) for n in range(len(outputs))]


def chrf_from_counts(counts: Counts) -> NDArray[np.float64]:
    """Return corpus chrF [...] of counts [..., 18]. Orders that a side lacks are left out."""
    produced, expected, matched = counts[..., 0::3], counts[..., 1::3], counts[..., 2::3]
    orders = np.maximum(((produced > 0) & (expected > 0)).sum(-1), 1)
    precision = (matched / np.maximum(produced, 1)).sum(-1) / orders
    recall = (matched / np.maximum(expected, 1)).sum(-1) / orders
    weighted = _RECALL_WEIGHT * precision + recall
    return 100 * (1 + _RECALL_WEIGHT) * precision * recall / np.where(weighted > 0, weighted, 1)


CHRF = Metric(
    "chrF",
    chrf_from_counts,
    count_chrf,
    reads_all_references=True,
    count_all=count_chrf_of_all,
    about="character sequences shared with the reference",
)
