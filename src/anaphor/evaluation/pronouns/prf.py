"""Pronoun precision, recall and F1: Wong et al.'s variant of AutoPRF, which needs no alignment."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from numpy.typing import NDArray

from anaphor.evaluation.discourse.split_text import SplitText, target_text
from anaphor.evaluation.metric import Counted, Counts, Metric, Segments, percent_from_counts
from anaphor.evaluation.pronouns.sets import origin_of_set, pronouns_of, why_no_set


def count_pronouns(segments: Segments, only: str | None = None) -> Counted:
    """Count pronouns [in both, clipped; in the hypothesis; in the reference]."""
    pronouns = [only] if only else [*pronouns_of(segments.lang)]
    produced, expected = (
        _in_each_line(target_text(segments, lines), pronouns)
        for lines in (segments.hypotheses, segments.references)
    )
    counts = np.stack([np.minimum(produced, expected), produced, expected], -1).sum(1)
    return Counted(counts, f"pronouns:{only or origin_of_set(segments.lang)}|case:lc")


def _in_each_line(text: SplitText, pronouns: Sequence[str]) -> Counts:
    """Count [line, pronoun]."""
    counts = np.zeros((len(text.lines), len(pronouns)), np.int64)
    for word in np.flatnonzero(text.where({*pronouns}.__contains__)).tolist():
        counts[text.line[word], pronouns.index(text[word].lower())] += 1
    return counts


def in_reference(counts: Counts) -> Counts:
    """Map counts [..., 3] to the reference's pronouns, on which the scores rest."""
    return counts[..., 2]


def f1_of(pronoun: str) -> Metric:
    """Return the metric that counts one pronoun alone."""
    count = partial(count_pronouns, only=pronoun.lower())
    return Metric(f"F1 of “{pronoun}”", f1_from_counts, count, cases=in_reference)


def recall_from_counts(counts: Counts) -> NDArray[np.float64]:
    """Map [..., (shared, produced, expected)] to a percentage."""
    return 100 * counts[..., 0] / np.maximum(counts[..., 2], 1)


def f1_from_counts(counts: Counts) -> NDArray[np.float64]:
    """Map [..., (shared, produced, expected)] to a percentage."""
    return 200 * counts[..., 0] / np.maximum(counts[..., 1] + counts[..., 2], 1)


def _why_not(src: str, tgt: str) -> str | None:
    return why_no_set(tgt)


PRECISION = Metric(
    "Precision", percent_from_counts, count_pronouns, why_not=_why_not, cases=in_reference
)
RECALL = Metric("Recall", recall_from_counts, count_pronouns, why_not=_why_not, cases=in_reference)
F1 = Metric(
    "Pronoun F1",
    f1_from_counts,
    count_pronouns,
    why_not=_why_not,
    cases=in_reference,
    about="pronouns shared with the reference",
)
