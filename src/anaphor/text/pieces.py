"""What every kind of subwords offers, and which of them cover a span of characters."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from anaphor.core.documents import Sentence, Span
from anaphor.core.formats import Record


@dataclass(frozen=True)
class Pieces:
    """The subwords of one sentence.

    offsets: [piece, 2] the characters, in the raw text, of each piece or of the word it is part of.
    """

    ids: list[int]
    offsets: NDArray[np.int64]

    def covering(self, characters: Span) -> Span:
        """Return the run of pieces that overlaps a span of characters."""
        start, end = covering_pieces(self.offsets, np.array([characters]))[0].tolist()
        return start, end


class Subwords(ABC):
    """Turns the sentences of one language into ids, and ids into text."""

    @abstractmethod
    def __len__(self) -> int: ...

    def ids(self, sentence: Sentence) -> list[int]:
        """Return a sentence's subwords, without an end token."""
        return self.pieces(sentence).ids

    @abstractmethod
    def pieces(self, sentence: Sentence) -> Pieces:
        """Return the subwords of a sentence, with their characters."""

    @abstractmethod
    def decode(self, ids: Sequence[int]) -> str:
        """Return the text of one sentence, which is one line whatever ids a model chose."""

    @abstractmethod
    def to_record(self) -> Record:
        """Return what subwords.json stores of them."""


def covering_pieces(
    piece_offsets: NDArray[np.int64], character_spans: NDArray[np.int64]
) -> NDArray[np.int64]:
    """Return [span, 2]: the run of pieces that overlaps each span of characters.

    piece_offsets: [piece, 2] in text order. character_spans: [span, 2].
    """
    starts = np.searchsorted(piece_offsets[:, 1], character_spans[:, 0], side="right")
    ends = np.searchsorted(piece_offsets[:, 0], character_spans[:, 1], side="left")
    return np.stack([starts, ends], axis=1)
