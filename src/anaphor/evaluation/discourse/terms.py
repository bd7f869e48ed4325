"""Term consistency, or LTCR (Lyu et al. 2021): whether a repeated word keeps its translation."""

import numpy as np

from anaphor.evaluation.discourse.word_alignment import align_words
from anaphor.evaluation.discourse.word_lists import listed, word_list
from anaphor.evaluation.metric import Counted, Metric, NotApplicableError, Segments
from anaphor.evaluation.pronouns.prf import precision_from_counts


def count_terms(segments: Segments) -> Counted:
    """Count [translated as its first mention was, 1] for each aligned content word of the source
    that an earlier line of its document has too. The reference is not read."""
    check_content_words(segments)
    links = segments.once(align_words, segments.hypotheses)
    counts = np.zeros((len(links), 2), int)
    for document in segments.documents:
        first: dict[str, str] = {}
        for number in document:
            terms = [link.term for link in links[number] if link.term]
            # A compound keeps the term, whichever of the two mentions it is.
            kept = [
                translation in first[term] or first[term] in translation
                for term, translation in terms
                if term in first
            ]
            counts[number] = sum(kept), len(kept)
            first = dict(reversed(terms)) | first
    return Counted(counts, "aligner:ibm1-diagonal|words:stems")


def check_content_words(segments: Segments) -> None:
    listed(segments, "function_words")
    if not (segments.sources and word_list(segments.src_lang).function_words):
        cause = f"the function words of the source language '{segments.src_lang}' are not known"
        raise NotApplicableError(cause, "Give --src-lang, as one that has a word list")


TERM_CONSISTENCY = Metric(
    "Term consistency",
    precision_from_counts,
    count_terms,
    reads_sources=True,
    cases=lambda sums: sums[..., 1],
    about="repeated words that keep their first translation, in percent",
)
