"""From an interval to a verdict."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from math import inf


class Verdict(Enum):
    SUPPORTED = "supported"
    CONTRADICTED = "contradicted"
    INCONCLUSIVE = "inconclusive"
    WITHHELD = "withheld"  # the scores are there, but have a warning or too few cases
    NOT_COMPUTED = "not computed"


@dataclass(frozen=True)
class Estimate:
    """A value and its 95% interval."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Rule:
    """The open range in which a claim puts a value."""

    low: float = -inf
    high: float = inf

    def judge(self, estimate: Estimate) -> Verdict:
        """An interval that touches a bound, or is undefined, decides nothing."""
        if self.low < estimate.low and estimate.high < self.high:
            return Verdict.SUPPORTED
        if estimate.high < self.low or self.high < estimate.low:
            return Verdict.CONTRADICTED
        return Verdict.INCONCLUSIVE

    def __str__(self) -> str:
        if self.high == inf:
            words = f"above {self.low:g}"
        elif self.low == -inf:
            words = f"below {self.high:g}"
        else:
            words = f"between {self.low:g} and {self.high:g}"
        return words.replace("-", "−")


POSITIVE = Rule(low=0)
NEGATIVE = Rule(high=0)


def all_of(verdicts: Iterable[Verdict]) -> Verdict:
    """A claim of several parts falls with any one of them, and stands only with all."""
    found = set(verdicts)
    if Verdict.CONTRADICTED in found:
        return Verdict.CONTRADICTED
    if found & {Verdict.SUPPORTED, Verdict.INCONCLUSIVE}:
        return Verdict.SUPPORTED if found == {Verdict.SUPPORTED} else Verdict.INCONCLUSIVE
    return Verdict.WITHHELD if Verdict.WITHHELD in found else Verdict.NOT_COMPUTED
