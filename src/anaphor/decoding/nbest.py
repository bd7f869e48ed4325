"""N-best lists as text with scores, and their file."""

import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from anaphor.core.documents import Wording
from anaphor.core.formats import Format

# Version 1 has no `wording` and no `scale`.
NBEST = Format("nbest", 2)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Candidate:
    """One translation of a window. `text` is its current sentence; the scores are the window's."""

    text: str
    translation: float  # log p(y | x), normalised for length
    coreference: float | None  # log p(C | y, x), if it was computed
    cut: bool
    wording: Wording | None = None  # what an aligned head reads
    scale: float = 1.0  # of the coreference term; the same throughout a list

    def score(self, beta: float) -> float:
        """Vu et al., eq. 13, with the beam's score as its first term."""
        return self.translation + beta * self.scale * (self.coreference or 0.0)


def pick(candidates: Sequence[Candidate], beta: float) -> Candidate:
    """Return a list's winner. Ties go to the beam's order, so β = 0 gives the beam's best."""
    return max(candidates, key=lambda candidate: candidate.score(beta))


def pick_all(lists: Sequence[Sequence[Candidate]], beta: float) -> list[Candidate]:
    """Return each list's winner, and warn of those that were cut at the length limit."""
    best = [pick(candidates, beta) for candidates in lists]
    if cut := [number for number, candidate in enumerate(best, start=1) if candidate.cut]:
        warn_of_cut(len(cut), len(best), cut[0])
    return best


def warn_of_cut(cut: int, sentences: int, first: int) -> None:
    """Say how many translations reached the length limit. `first` counts from 1."""
    log.warning(
        f"{cut} of {sentences} translations were cut at the length limit, "
        f"the first at sentence {first}"
    )


def write_nbest(path: str | Path, lists: Iterable[Sequence[Candidate]]) -> None:
    """Write one line of JSON for each list."""
    NBEST.write_lines(path, ({"candidates": [*map(vars, found)]} for found in lists))


def read_nbest(path: str | Path) -> list[list[Candidate]]:
    """Read the lists, in any version of the format."""
    return [[Candidate(**saved) for saved in line["candidates"]] for line in NBEST.read_lines(path)]


def warn_of_shortened(shortened: int, windows: int, max_tokens: int) -> None:
    """Say how many windows lost context, if any did."""
    if shortened:
        log.warning(
            f"{shortened} of {windows} windows lost their farthest sentences, "
            f"to stay within {max_tokens} subwords"
        )
