"""TER (Snover et al. 2006), the word edits that turn a translation into its reference, as sacreBLEU
counts them."""

import numpy as np
from numpy.typing import NDArray

from anaphor.core.languages import base_language
from anaphor.evaluation.metric import Counted, Counts, Metric, Segments
from anaphor.evaluation.sacrebleu_signature import signature


def count_ter(segments: Segments) -> Counted:
    """Count [fewest edits to any reference, mean length of the references]."""
    import sacrebleu

    by_character = base_language(segments.lang) in ("ja", "zh")
    ter = sacrebleu.TER(normalized=by_character, asian_support=by_character)
    counts = []
    for line, first, *further in zip(segments.hypotheses, *segments.all_references, strict=True):
        score = ter.sentence_score(line, [first, *filter(str.strip, further)])
        counts.append([score.num_edits, score.ref_length])
    return Counted(np.array(counts), signature(ter, segments.all_references))


def ter_from_counts(counts: Counts) -> NDArray[np.float64]:
    """Return corpus TER [...] of counts [..., 2]. With an empty reference, any edit gives 100."""
    edits, length = counts[..., 0], counts[..., 1]
    return 100 * np.where(length > 0, edits / np.where(length > 0, length, 1), edits > 0)


TER = Metric(
    "TER",
    ter_from_counts,
    count_ter,
    higher_is_better=False,
    reads_all_references=True,
    about="word edits to reach the reference, for each hundred words",
)
