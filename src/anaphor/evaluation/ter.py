"""TER (Snover et al. 2006), the word edits that turn a translation into its reference, as sacreBLEU
counts them."""

from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from anaphor.core.languages import base_language
from anaphor.evaluation import sacrebleu_internals as internals
from anaphor.evaluation.metric import Counted, Counts, Metric, Segments


def count_ter(segments: Segments) -> Counted:
    """Count [fewest edits to any reference, mean length of the references]."""
    import sacrebleu

    by_character = base_language(segments.lang) in ("ja", "zh")
    ter = sacrebleu.TER(normalized=by_character, asian_support=by_character)
    counts = []
    for line, first, *further in zip(segments.hypotheses, *segments.all_references, strict=True):
        wanted = internals.ter_reference_words(ter, [first, *filter(str.strip, further)])
        words = internals.words(ter, line)
        counts.append([min(_edits(words, each) for each in wanted), fmean(map(len, wanted))])
    return Counted(np.array(counts), internals.signature(ter, segments.all_references))


def _edits(words: list[str], reference: list[str]) -> int:
    """sacreBLEU rates each shift of a phrase by a slow edit distance within a beam. The true one is
    fast and never larger, so a shift that wins by it also wins by theirs if the two agree on it."""
    from rapidfuzz.distance import Levenshtein

    if not reference:
        return len(words)
    in_beam, shifts, tried = internals.beam_distance(reference), 0, 0

    def quickly(shifted: list[str]) -> tuple[int, str]:
        return (
            in_beam(words) if shifted is words else (Levenshtein.distance(shifted, reference), "")
        )

    while True:
        gain, shifted, now_tried = internals.best_shift(words, reference, quickly, tried)
        if gain > 0 and in_beam(shifted)[0] != quickly(shifted)[0]:
            gain, shifted, now_tried = internals.best_shift(words, reference, in_beam, tried)
        if gain <= 0 or now_tried >= internals.most_shifts_tried():
            return shifts + in_beam(words)[0]
        words, shifts, tried = shifted, shifts + 1, now_tried


def ter_from_counts(counts: Counts) -> NDArray[np.float64]:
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
