"""What a corpus holds, and what looks wrong with it."""

from __future__ import annotations

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anaphor.core.documents import Document

_EXAMPLES = 5
_SMOOTHING = 10  # characters added to a length, because short sentences vary most
_ODD_RATIO = 2.5
_STRETCH = 12  # sentences that are compared at once when looking for a shift
_SHIFTS = (-3, -2, -1, 1, 2, 3)


def inspect_corpus(
    documents: Iterable[Document], other: Iterable[Document] | None = None
) -> dict[str, Any]:
    """Count a corpus in one pass, keeping four numbers for each pair and none of its text.

    Sentences that are only context count as `sentences`, and are left out of every check.
    """
    ids: list[str] = []
    starts: list[int] = []
    sizes: list[int] = []
    measures = array("q")
    for document in documents:
        ids.append(document.id)
        starts.append(len(measures) // 4)
        sizes.append(len(document.src))
        measures.extend(_measures(document))
    src, tgt, sources, pairs = np.frombuffer(measures, np.int64).reshape(-1, 4).T

    def places(indices: NDArray[np.intp]) -> list[dict[str, Any]]:
        found = []
        for index in indices[:_EXAMPLES].tolist():
            n = bisect_right(starts, index) - 1
            end = starts[n + 1] if n + 1 < len(starts) else len(src)
            found.append({"document": ids[n], "sentence": sizes[n] - (end - index) + 1})
        return found

    odd, shifted = _odd_lengths(src, tgt), _shifted(src, tgt)
    report = {
        "documents": len(ids),
        "sentences": sum(sizes),
        "context_sentences": sum(sizes) - len(src),
        "lengths": {
            "document_sentences": _spread(np.array(sizes)),
            "src_characters": _spread(src),
            "tgt_characters": _spread(tgt),
        },
        "empty": {
            "documents": sizes.count(0),
            "src": int((src == 0).sum()),
            "tgt": int((tgt == 0).sum()),
        },
        "duplicates": len(pairs) - len(np.unique(pairs)),
        "misalignment": {
            "odd_lengths": {"count": len(odd), "first": places(odd)},
            "shifted": {"count": len(shifted), "first": places(shifted)},
        },
    }
    if other is not None:
        numbers = np.fromiter((n for d in other for n in _measures(d)), np.int64).reshape(-1, 4)
        report["overlap"] = {
            "sources": int((np.isin(sources, numbers[:, 2]) & (src > 0)).sum()),
            "pairs": int((np.isin(pairs, numbers[:, 3]) & (src > 0)).sum()),
        }
    return report


def _measures(document: Document) -> Iterator[int]:
    """Yield for each pair its two lengths, and hashes of its source and of both sides."""
    pairs = zip(document.src[document.context :], document.tgt[document.context :], strict=True)
    for pair in pairs:
        source, target = (" ".join(sentence.split()) for sentence in pair)
        yield from (len(source), len(target), hash(source), hash((source, target)))


def _spread(values: NDArray[np.int64]) -> dict[str, float]:
    return {
        "min": int(values.min()),
        "median": float(np.median(values)),
        "mean": round(float(values.mean()), 1),
        "max": int(values.max()),
    }


def _log_lengths(src: NDArray[np.int64], tgt: NDArray[np.int64]) -> NDArray[np.float64]:
    """Return [2, pair] log lengths, on one scale whatever the two scripts."""
    totals = np.array([[max(src.sum(), 1)], [max(tgt.sum(), 1)]])
    return np.log(np.stack([src, tgt]) * (totals.max() / totals) + _SMOOTHING)


def _odd_lengths(src: NDArray[np.int64], tgt: NDArray[np.int64]) -> NDArray[np.intp]:
    source, target = _log_lengths(src, tgt)
    return np.flatnonzero(np.abs(source - target) > np.log(_ODD_RATIO))


def _shifted(src: NDArray[np.int64], tgt: NDArray[np.int64]) -> NDArray[np.intp]:
    """Return the pairs in stretches whose lengths agree far better a few lines apart."""
    source, target = _log_lengths(src, tgt)
    stretch = np.arange(len(source)) // _STRETCH
    sizes = np.bincount(stretch)

    def disagreement(shift: int) -> NDArray[np.float64]:
        return np.bincount(stretch, np.abs(source - np.roll(target, shift))) / sizes

    in_place = disagreement(0)
    best = np.min([disagreement(shift) for shift in _SHIFTS], axis=0)
    # Sentences of like length agree at any shift, so the stretch must also fit badly in place.
    is_shifted = (best < in_place / 2) & (in_place > 0.25) & (sizes > _STRETCH // 2)
    return np.flatnonzero(is_shifted[stretch])
