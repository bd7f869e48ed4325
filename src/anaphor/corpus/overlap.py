"""How much of a scored split a model could have learnt by heart."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.core.formats import Format

OVERLAP = Format("overlap", 1)


@dataclass(frozen=True)
class Overlap:
    """A split's scored sentences. One that the split repeats counts each time, as in a score."""

    sentences: int
    sources: int  # whose source is in the training split, verbatim
    pairs: int  # whose source is there with the same reference

    def save(self, path: str | Path) -> None:
        OVERLAP.write(path, asdict(self))

    @classmethod
    def load(cls, path: str | Path) -> Overlap:
        return cls(**OVERLAP.read(path))


def count_overlap(documents: Iterable[Document], training: Iterable[Document]) -> Overlap:
    """Only `documents` are held in memory; `training` is read once, as a stream."""
    asked = Counter((each.src[n], each.tgt[n]) for each in documents for n in each.scored)
    unseen_pairs, unseen_sources = set(asked), {source for source, _ in asked}
    for document in training:
        # Its context sentences count too: a window model is trained on them.
        unseen_sources.difference_update(document.src)
        unseen_pairs.difference_update(zip(document.src, document.tgt, strict=True))
    return Overlap(
        sentences=asked.total(),
        sources=sum(n for (source, _), n in asked.items() if source not in unseen_sources),
        pairs=sum(n for pair, n in asked.items() if pair not in unseen_pairs),
    )


def without_overlap(documents: Iterable[Document], seen: Iterable[Document]) -> list[Document]:
    """Drop each document that is scored on a sentence pair of `seen`, however that is spaced
    and cased. Only `documents` are held in memory."""

    def pairs(document: Document, numbers: Iterable[int]) -> set[tuple[str, ...]]:
        sides = document.src, document.tgt
        return {tuple("".join(side[n].lower().split()) for side in sides) for n in numbers}

    asked = [(document, pairs(document, document.scored)) for document in documents]
    unseen = set().union(*(own for _, own in asked))
    for document in seen:
        unseen -= pairs(document, range(len(document.src)))
    if kept := [document for document, own in asked if own <= unseen]:
        return kept
    raise AnaphorError(
        "every document of the external test set has a sentence of the training or validation set",
        "Give a test set that the models have not seen",
    )
