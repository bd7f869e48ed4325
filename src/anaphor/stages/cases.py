"""An experiment's cases: those of its test set as a suite, and those of its training set as marks
on the subwords."""

import logging
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from anaphor.analysis.cases import CorpusCases
from anaphor.core.chunks import gather
from anaphor.core.documents import ContrastiveExample, Document
from anaphor.core.errors import AnaphorError
from anaphor.corpus.stored import read_documents
from anaphor.data.arrays import Arrays, read_arrays, write_arrays
from anaphor.text.subwords import Vocabulary
from anaphor.text.tokenized import read_tokens

_PART_SENTENCES = 200_000  # the finder holds its text in memory, and learns to align from it

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Finder:
    """It finds the cases of these `kinds`, from the language `src` into `tgt`."""

    src: str
    tgt: str
    kinds: Collection[str]
    word_list: str | None = None

    def __call__(self, documents: Sequence[Document]) -> CorpusCases:
        found = CorpusCases(documents, self.src, self.tgt, self.word_list)
        found.cases = [case for case in found.cases if case.kind in self.kinds]
        return found


def case_suite(documents: str, find: Finder) -> list[ContrastiveExample]:
    """Return the suite that `anaphor cases --out` makes of a test set."""
    if not (examples := [*find([*read_documents(documents)]).examples()]):
        raise AnaphorError(
            "the test set has no case that a suite can be made of",
            "Look at it with `anaphor cases`, then widen cases.kinds or remove `case-accuracy`",
            documents,
        )
    return examples


def mark_cases(documents: str, tgt_tokens: str, subwords: str, find: Finder, output: str) -> None:
    """Write `tgt_cases`, which lies parallel to `tgt_ids` and is 1 on each subword of a case."""
    target, tokenized = Vocabulary.load(subwords).tgt, read_tokens(tgt_tokens)

    def parts() -> Iterator[Arrays]:
        for part in gather(read_documents(documents), lambda e: len(e.src), _PART_SENTENCES):
            sentences = [s for document in islice(tokenized, len(part)) for s in document.sentences]
            starts = np.cumsum([0, *(len(target.ids(sentence)) + 1 for sentence in sentences)])
            marks = np.zeros(starts[-1], np.int32)
            for line, _, word in (case.word for case in find(part).cases):
                assert word
                start, end = target.pieces(sentences[line]).covering((word.start, word.end))
                marks[starts[line] + start : starts[line] + end] = 1
            yield {"tgt_cases": marks}

    write_arrays(output, parts())
    marks = read_arrays(output)["tgt_cases"]
    if not marks.any():
        raise AnaphorError(
            "the training set has no case to weigh or repeat",
            "Look at it with `anaphor cases`, then widen cases.kinds or remove the setting",
            documents,
        )
    log.info(f"{output}: {marks.sum():,} of {len(marks):,} target subwords are in cases")
