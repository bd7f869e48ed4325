"""The conditions of a probe: each sentence in its true context, in none, and in another's.

The target's context is the reference for CXMI, and otherwise the model's own translation. Swapped
context fills only the places that the true one did, so that a window's length reveals nothing.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from anaphor.analysis.sampling import SEED
from anaphor.analysis.verdict import document_of_each
from anaphor.core.documents import Document
from anaphor.engines.engine import windows

TRUE, NONE, SWAPPED, REPEAT = "true", "none", "swapped", "repeat"


def conditions_of(
    documents: Sequence[Document], reach: tuple[int, int], sizes: Sequence[int]
) -> dict[str, list[Document]]:
    """Return a window for each scored sentence in each condition, so that only the context
    differs. `sizes` counts them by document. A text of one document has none to swap in."""
    true = [*windows(documents, *reach)]
    conditions = {TRUE: true, NONE: [*windows(true, 0)]}
    if len(sizes) > 1:
        conditions[SWAPPED] = [*map(_in_context_of, true, _donors(true, sizes))]
    return conditions | {REPEAT: true}


def _donors(true: Sequence[Document], sizes: Sequence[int]) -> list[Document]:
    """Draw for each window one of another document, with at least as much context if any has."""
    back, ahead = np.array([(window.context, window.lookahead) for window in true]).T
    owners, random, donors = document_of_each(sizes), np.random.RandomState(SEED), []
    for window, owner in zip(true, owners, strict=True):
        foreign = owners != owner
        fits = foreign & (back >= window.context) & (ahead >= window.lookahead)
        donors.append(true[random.choice(np.flatnonzero(fits if fits.any() else foreign))])
    return donors


def _in_context_of(window: Document, donor: Document) -> Document:
    (lent,) = windows([donor], window.context, window.lookahead)

    def swapped(ours: Sequence[str], theirs: Sequence[str]) -> list[str]:
        lines = [*theirs] or [""] * len(lent.src)
        lines[lent.context] = ours[window.context]
        return lines

    src, tgt = swapped(window.src, lent.src), swapped(window.tgt, lent.tgt)
    speakers = swapped(window.speakers, lent.speakers) if window.speakers else ()
    return replace(lent, src=src, tgt=tgt, speakers=speakers)
