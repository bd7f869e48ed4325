"""Negatives of a split: its references, with a linked pronoun changed to contradict its cluster."""

import logging
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

import numpy as np

from anaphor.core.documents import Sentence, Span
from anaphor.core.symbols import PAD
from anaphor.data.arrays import Arrays, Integers, read_arrays, write_arrays
from anaphor.data.negatives import MOST_SUBWORDS
from anaphor.text.agreement import AgreementTable, read_table
from anaphor.text.subwords import Vocabulary
from anaphor.text.tokenized import read_tokens

log = logging.getLogger(__name__)


def write_negatives(inputs: Mapping[str, str], output: str, with_unlinked: bool) -> None:
    """`inputs` has the tokens `src` and `tgt`, their `mentions`, the `subwords` and the `table`."""
    vocabulary = Vocabulary.load(inputs["subwords"])
    maker = NegativeMaker(read_table(inputs["table"]), vocabulary, with_unlinked)
    mentions = read_arrays(inputs["mentions"])
    ends = np.cumsum(mentions["counts"])
    spans = (
        mentions["spans"][end - count : end]
        for end, count in zip(ends, mentions["counts"], strict=True)
    )
    documents = zip(read_tokens(inputs["src"]), read_tokens(inputs["tgt"]), strict=True)
    write_arrays(
        output,
        (
            maker.arrays(source.sentences[number], target.sentences[number], next(spans))
            for source, target in documents
            for number in source.scored
        ),
    )
    counts = read_arrays(output)["counts"]
    log.info(f"{output}: {counts.sum():,} negatives of {np.count_nonzero(counts):,} sentences")


@dataclass(frozen=True)
class NegativeMaker:
    """A negative is stored as the subwords that it replaces in the reference."""

    table: AgreementTable
    vocabulary: Vocabulary
    with_unlinked: bool = False

    def arrays(self, src: Sentence, tgt: Sentence, spans: Integers) -> Arrays:
        """Return the negatives of one window, given its current sentences and its mentions."""
        swaps, words, pronouns = [], [], []
        for ids, span in self._pronouns(src, tgt, spans):
            pronouns += ids
            reference = self.vocabulary.tgt.pieces(tgt)
            start, end = reference.covering(span)
            for swap in self.table.swaps(tgt, span):
                copy = self.vocabulary.tgt.ids(swap.sentence)
                new = copy[start : len(copy) - len(reference.ids) + end]
                fits = copy == reference.ids[:start] + new + reference.ids[end:]
                if fits and 0 < len(new) <= MOST_SUBWORDS and copy != reference.ids:
                    numbers = map(self.table.pronouns.index, (swap.right, swap.wrong))
                    swaps.append([start, end, *numbers])
                    words.append(new + [PAD] * (MOST_SUBWORDS - len(new)))
        return {
            "swaps": np.array(swaps, int).reshape(-1, 4),
            "words": np.array(words, int).reshape(-1, MOST_SUBWORDS),
            "counts": np.array([len(swaps)]),
            "pronouns": np.array(pronouns, int),
        }

    def _pronouns(
        self, src: Sentence, tgt: Sentence, spans: Integers
    ) -> Iterator[tuple[list[int], Span]]:
        """Yield the subwords of each anaphor that has an antecedent in the window or needs none,
        and the characters of its translation."""
        if not (pairs := self.table.pairs(src.text, tgt.text)):
            return
        pieces, linked, seen = self.vocabulary.src.pieces(src), set(), set()
        for back, start, end, cluster in sorted(spans.tolist(), key=lambda m: (-m[0], *m[1:])):
            if back == 0 and cluster in seen:
                linked.add((start, end))
            seen.add(cluster)
        for anaphor, translation in pairs:
            if (span := pieces.covering(anaphor)) in linked or self.with_unlinked:
                yield pieces.ids[slice(*span)], translation
