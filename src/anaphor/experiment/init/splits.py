"""The three splits of a first experiment, from three corpora or from one."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from anaphor.core.documents import Document
from anaphor.core.errors import AnaphorError
from anaphor.core.logs import quietly
from anaphor.corpus.overlap import count_overlap
from anaphor.corpus.sources import Source, draw, read_source
from anaphor.text.identification import require_language

log = logging.getLogger(__name__)

_CHARACTERS_IN_A_SUBWORD = 4
_HELD_OUT_SHARE, _MOST_HELD_OUT_SENTENCES = 0.1, 2000  # for each of the two
_OVERLAP_TO_WARN_OF = 0.05
_SAMPLE = 50_000  # sentence pairs whose languages are checked


@dataclass(frozen=True)
class Split:
    """`sizes` has the sentences and the target's subwords, roughly, of each document by its id."""

    source: Source
    sizes: dict[str, tuple[int, float]]

    @classmethod
    def read(cls, source: Source, src: str, tgt: str) -> Split:
        """Measure a corpus. Text in other languages than `src` and `tgt` is refused."""
        sizes: dict[str, tuple[int, float]] = {}
        sample: list[tuple[str, str]] = []
        for document in documents_of(source, src, tgt):
            subwords = sum(1 + len(line) / _CHARACTERS_IN_A_SUBWORD for line in document.tgt)
            sizes[document.id] = len(document.tgt), subwords
            sample += islice(zip(document.src, document.tgt, strict=True), _SAMPLE - len(sample))
        sources, targets = zip(*sample, strict=True)
        require_language(sources, src, "the source", str(source.files[0]))
        require_language(targets, tgt, "the target", str(source.files[-1]))
        return cls(source, sizes)

    @property
    def sentences(self) -> int:
        return sum(sentences for sentences, _ in self.sizes.values())

    @property
    def subwords(self) -> float:
        return sum(subwords for _, subwords in self.sizes.values())

    def sample(self, subwords: float) -> Split:
        """Return whole documents with at most so many subwords, or else the shortest one."""
        room, sizes = subwords, {}
        for name in sorted(self.sizes, key=draw):
            if self.sizes[name][1] <= room:
                sizes[name] = self.sizes[name]
                room -= sizes[name][1]
        sizes = sizes or dict([min(self.sizes.items(), key=lambda named: named[1][1])])
        return Split(replace(self.source, without=(), only=tuple(sizes)), sizes)

    def hold_out(self, whole: Split, most_subwords: float) -> tuple[Split, Split]:
        """Return the rest, and a sample that is small beside `whole`."""
        if len(self.sizes) < 2:
            raise AnaphorError(
                f"its {len(whole.sizes)} document(s) are too few to split",
                "Mark its documents, with blank lines or --columns, or give --valid and --test",
                str(self.source.files[0]),
            )
        share = min(_HELD_OUT_SHARE, _MOST_HELD_OUT_SENTENCES / whole.sentences)
        held = self.sample(min(share * whole.subwords, most_subwords))
        rest = {name: size for name, size in self.sizes.items() if name not in held.sizes}
        return Split(replace(self.source, without=(*self.source.without, *held.sizes)), rest), held


@quietly("anaphor.corpus")  # the first reading has told of the files' faults
def warn_of_overlap(name: str, split: Source, train: Source, src: str, tgt: str) -> None:
    """Warn if many of the sentences that are to be scored are also trained on."""
    found = count_overlap(documents_of(split, src, tgt), documents_of(train, src, tgt))
    if found.sources > _OVERLAP_TO_WARN_OF * found.sentences:
        log.warning(
            f"{found.sources / found.sentences:.1%} of the {name} set's sources are in the "
            f"training set too, and {found.pairs / found.sentences:.1%} with the same translation. "
            "A model can learn those by heart"
        )


def documents_of(source: Source, src: str, tgt: str) -> Iterator[Document]:
    """Read a source whose files are all on this machine."""
    return read_source(source, [*map(str, source.files)], src, tgt)
