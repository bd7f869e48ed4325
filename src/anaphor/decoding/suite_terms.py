"""The two terms of eq. 13 for each candidate of a contrastive suite, and their file."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from anaphor.core.documents import Wording
from anaphor.core.formats import Format

# Version 1 has no `wording`, and a `coreference` of 0 where none was computed.
SUITE_TERMS = Format("suite-terms", 2)


@dataclass(frozen=True)
class Terms:
    """Of one translation. The last two are as in `Explanation`."""

    translation: float  # log p(y | x)
    length: int
    coreference: float | None = None
    wording: Wording | None = None


def combined(terms: Sequence[Terms], beta: float | None) -> NDArray[np.float64]:
    """Vu et al., eq. 13. Unlike the beam, it does not divide by the length."""
    return np.array([pair.translation + (beta or 0) * (pair.coreference or 0) for pair in terms])


def read_terms(path: str) -> list[Terms]:
    """Read the terms of each candidate, in any version of the format."""
    return [Terms(**line) for line in SUITE_TERMS.read_lines(path)]
