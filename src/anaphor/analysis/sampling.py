"""Which examples and sentences stand for a whole suite or corpus."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, zip_longest

import numpy as np

from anaphor.analysis.verdict import FEWEST_DOCUMENTS
from anaphor.core.documents import Document
from anaphor.evaluation.discourse.case_metrics import judged_cases
from anaphor.evaluation.metric import Segments

SEED = 0  # not a run's, so that all systems and seeds meet the same sample
TABLE_SENTENCES = 600  # on which `table-context-use` probes each row


def shuffled(count: int, seed: int = SEED) -> list[int]:
    """Return the numbers below `count` in a random order."""
    # This generator is frozen, so a sample is the same in every version of NumPy.
    return [*map(int, np.random.RandomState(seed).permutation(count))]


def sample_rows(count: int, limit: int | None) -> list[int]:
    """Return up to `limit` of the numbers below `count`, in order. A smaller sample is part of a
    larger one."""
    return sorted(shuffled(count)[:limit])


def sample_documents(documents: Sequence[Document], limit: int | None) -> list[Document]:
    """Return the starts of random documents, with `limit` sentences in all. Long ones are cut
    short enough to leave several to test by."""
    documents = [document for document in documents if document.scored]
    if limit is None or limit >= sum(len(document.scored) for document in documents):
        return documents
    share = max(limit // (2 * FEWEST_DOCUMENTS), min(4, limit // FEWEST_DOCUMENTS), 2)
    sizes = dict.fromkeys(shuffled(len(documents)), 0)
    while limit:
        for number, size in sizes.items():
            more = min(share, limit, len(documents[number].scored) - size)
            sizes[number], limit = size + more, limit - more
    return [
        replace(document, lookahead=len(document.src) - document.context - sizes[number])
        for number, document in enumerate(documents)
        if sizes[number]
    ]


def sample_cases(
    documents: Sequence[Document], segments: Segments, back: int, limit: int | None
) -> list[list[Document]]:
    """Return the excerpts of each document that has any, with up to `limit` sentences in all. They
    hold random cases of gender and register in turn, whose cue is at most `back` sentences away.

    A pronoun is held against the system's own noun, so it comes with the sentences from its cue on.
    """
    kinds = []
    for metric in ("gender", "formality"):
        needed = [
            range(case.cue.line if metric == "gender" else case.word.line, case.word.line + 1)
            for case in judged_cases(metric, segments, segments.references)
            if case.cue and case.word.line - case.cue.line <= back
        ]
        kinds.append([needed[number] for number in shuffled(len(needed))])
    rows: set[int] = set()
    for lines in (lines for turn in zip_longest(*kinds, fillvalue=()) for lines in turn):
        if limit is None or len(rows) + len({*lines} - rows) <= limit:
            rows.update(lines)
    scored = (document for document in documents if document.scored)
    excerpts = (
        _excerpts(document, [row in rows for row in document_rows])
        for document, document_rows in zip(scored, segments.documents, strict=True)
    )
    return [*filter(None, excerpts)]


def _excerpts(document: Document, is_chosen: Sequence[bool]) -> list[Document]:
    """Return a view of the document for each run of its scored sentences that are chosen."""
    runs = groupby(document.scored, lambda number: is_chosen[number - document.context])
    return [
        replace(document, context=numbers[0], lookahead=len(document.src) - 1 - numbers[-1])
        for numbers in ([*run] for chosen, run in runs if chosen)
    ]
