"""What every kind of subwords offers, whether it was learned here or came with a model."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from anaphor.core.documents import Sentence
from anaphor.core.formats import Record


@dataclass(frozen=True)
class Pieces:
    """The subwords of one sentence.

    offsets: [piece, 2] the characters, in the raw text, of each piece or of the word it is part of.
    """

    ids: list[int]
    offsets: NDArray[np.int64]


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
