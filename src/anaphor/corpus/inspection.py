"""What a corpus holds, and what looks wrong with it."""

from array import array
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from anaphor.core.chunks import gather
from anaphor.core.documents import Document
from anaphor.corpus.shifts import shifts_from_sources

Pair = tuple[str, str]

_EXAMPLES = 5
_SMOOTHING = 10  # characters added to a length, because short sentences vary most
_ODD_RATIO = 2.5
_BLOCK = 5000  # pairs whose text is held at once, to look for a shift


def inspect_corpus(
    documents: Iterable[Document], other: Iterable[Document] | None = None
) -> dict[str, Any]:
    """Count a corpus in one pass, keeping four numbers for each pair and none of its text.

    Sentences that are only context count as `sentences`, and are left out of every check.
    """
    ids: list[str] = []
    ends: list[int] = [0]  # of each document's pairs, after a 0
    sizes: list[int] = []

    def all_pairs() -> Iterator[Pair]:
        for document in documents:
            ids.append(document.id)
            ends.append(ends[-1] + len(document.src) - document.context)
            sizes.append(len(document.src))
            yield from _pairs(document)

    measures, shifted = array("q"), array("q")
    for block in gather(all_pairs(), lambda _: 1, _BLOCK):
        block_sources, block_targets = zip(*block, strict=True)
        for shift in shifts_from_sources(block_targets, block_sources):
            shifted.extend(len(measures) // 4 + row for row in shift.rows)
        measures.extend(_measures(block))
    src, tgt, sources, pairs = np.frombuffer(measures, np.int64).reshape(-1, 4).T

    def places(indices: Sequence[int]) -> list[dict[str, Any]]:
        found = []
        for index in indices[:_EXAMPLES]:
            n = bisect_right(ends, index) - 1
            found.append({"document": ids[n], "sentence": sizes[n] - (ends[n + 1] - index) + 1})
        return found

    odd = _odd_lengths(src, tgt)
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
        theirs = _measures(pair for document in other for pair in _pairs(document))
        numbers = np.fromiter(theirs, np.int64).reshape(-1, 4)
        report["overlap"] = {
            "sources": int((np.isin(sources, numbers[:, 2]) & (src > 0)).sum()),
            "pairs": int((np.isin(pairs, numbers[:, 3]) & (src > 0)).sum()),
        }
    return report


def _pairs(document: Document) -> Iterator[Pair]:
    for pair in zip(
        document.src[document.context :], document.tgt[document.context :], strict=True
    ):
        yield " ".join(pair[0].split()), " ".join(pair[1].split())


def _measures(pairs: Iterable[Pair]) -> Iterator[int]:
    """Yield for each pair its two lengths, and hashes of its source and of both sides."""
    for source, target in pairs:
        yield from (len(source), len(target), hash(source), hash((source, target)))


def _spread(values: NDArray[np.int64]) -> dict[str, float]:
    return {
        "min": int(values.min()),
        "median": float(np.median(values)),
        "mean": round(float(values.mean()), 1),
        "max": int(values.max()),
    }


def _odd_lengths(src: NDArray[np.int64], tgt: NDArray[np.int64]) -> list[int]:
    """The two sides' lengths are put on one scale, whatever their scripts."""
    totals = np.array([[max(src.sum(), 1)], [max(tgt.sum(), 1)]])
    source, target = np.log(np.stack([src, tgt]) * (totals.max() / totals) + _SMOOTHING)
    return np.flatnonzero(np.abs(source - target) > np.log(_ODD_RATIO)).tolist()
