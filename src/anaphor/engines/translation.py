"""What an engine makes of a sentence, with what went wrong."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from statistics import fmean
from typing import Literal

Fault = Literal[
    "refused",
    "empty",
    "not a translation",
    "cut at the token limit",
    "broken off",
    "perhaps on the wrong line",
]
# A server may not repeat these, so the next run of a workflow asks for such a line again.
PASSING_FAULTS = ("broken off", "empty")


@dataclass(frozen=True)
class Translation:
    """One sentence's translation."""

    text: str
    # The engine's own, if it gives one. A model of ours gives that of the whole window:
    # log p(y | x) normalised for length, or eq. 13 if reranked.
    score: float | None = None
    # What of the source the model could not read and found no place for. U+FFFD stands for
    # something that it could not write.
    lost: tuple[str, ...] = ()
    fault: Fault | None = None  # why the text is not the whole translation
    remark: str = field(default="", compare=False)  # what an LLM wrote beside it


def mean_score(translations: Iterable[Translation]) -> float | None:
    """Return the score of a line that was translated in pieces, if they have any."""
    scores = [piece.score for piece in translations if piece.score is not None]
    return fmean(scores) if scores else None
