"""The three splits of a first experiment, from three corpora or from one."""

from __future__ import annotations

import logging
from dataclasses import dataclass, replace
from itertools import islice

from anaphor.core.errors import AnaphorError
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
        """Text in other languages than `src` and `tgt` is refused."""
        sizes: dict[str, tuple[int, float]] = {}
        sample: list[tuple[str, str]] = []
        for document in read_source(source, [*map(str, source.files)], src, tgt):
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

    def hold_out(self, whole: Split, most_subwords: float) -> tuple[Split, Split]:
        """Return the rest, and a sample of whole documents that is small beside `whole`."""
        if len(self.sizes) < 2:
            raise AnaphorError(
                f"its {len(whole.sizes)} document(s) are too few to split",
                "Mark its documents, with blank lines or --columns, or give --valid and --test",
                str(self.source.files[0]),
            )
        share = min(_HELD_OUT_SHARE, _MOST_HELD_OUT_SENTENCES / whole.sentences)
        room, held = min(share * whole.subwords, most_subwords), {}
        largest = 2 * room
        for name in sorted(self.sizes, key=draw)[:-1]:
            if room > 0 and self.sizes[name][1] <= largest:
                held[name] = self.sizes[name]
                room -= held[name][1]
        held = held or dict([min(self.sizes.items(), key=lambda each: each[1])])
        rest = {name: size for name, size in self.sizes.items() if name not in held}
        return (
            Split(replace(self.source, without=(*self.source.without, *held)), rest),
            Split(replace(self.source, without=(), only=tuple(held)), held),
        )


def warn_of_overlap(name: str, split: Split, train: Split, src: str, tgt: str) -> None:
    own, seen = (
        read_source(e.source, [*map(str, e.source.files)], src, tgt) for e in (split, train)
    )
    found = count_overlap(own, seen)
    if found.sources > _OVERLAP_TO_WARN_OF * found.sentences:
        log.warning(
            f"{found.sources / found.sentences:.1%} of the {name} set's sources are in the "
            f"training set too, and {found.pairs / found.sentences:.1%} with the same translation. "
            "A model can learn those by heart"
        )
