"""From counts to verdicts: the one judge of `score`, `compare`, `probe`, the tables and the claims.

judge = Judge(METRICS["chrf"], documents)
verdicts = judge.verdicts({"alone": [counts], "context": [more]}, {"context": "alone"})
"""

from collections.abc import Callable, Collection, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from statistics import fmean
from typing import Literal, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from anaphor.evaluation.metric import Counts, Metric, Scorer
from anaphor.evaluation.significance import (
    RESAMPLES,
    TRIALS,
    Bootstrap,
    Difference,
    OfPassages,
    Randomisation,
    SeededDifference,
    against_best,
    by_quarter,
    score_intervals,
)

LEVEL = 0.05
FEWEST_DOCUMENTS = 10  # with a case; on fewer, nothing is bold, marked or given an interval
PASSAGES = 12  # into which a text is cut that marks no documents
_Z = 1.96

Name = TypeVar("Name", bound=Hashable)
Seeds = Sequence[Counts]  # a system's counts [row, k] with each of its seeds
Change = Literal["better", "worse", ""]


@dataclass(frozen=True)
class Significance:
    """The test of one run against another. Several seeds have their own, at the same level."""

    name: str
    test: Callable[[Counts, Counts, Scorer], Difference]
    level: float = LEVEL
    by_document: bool = True


BY_DOCUMENT = Significance(f"{TRIALS:,} random swaps", Randomisation)
# The papers' tests, which take the sentences of one document for independent evidence.
BOOTSTRAP = Significance(f"{RESAMPLES:,} paired resamples", Bootstrap, by_document=False)
RANDOMISATION = replace(BY_DOCUMENT, by_document=False)


@dataclass(frozen=True)
class Verdict:
    """How one system fares by one metric. `value` is the mean over its seeds, or None for n/a."""

    value: float | None = None
    low: float | None = None  # of the 95% interval, which only a single run has
    high: float | None = None
    p_value: float | None = None  # against its baseline
    difference: Difference | None = field(default=None, compare=False)  # if both are ranked
    change: Change = ""  # against its baseline, if that is significant
    best: bool = False
    tied_with_best: bool = False  # or it is the best
    ranked: bool = False  # it is sound, and has enough cases to be judged
    too_few: bool = False  # its cases lie in too few documents
    cases: int | None = None  # if it rests on only some of the text
    seeds: tuple[float, ...] = ()  # the value with each


def document_of_each(sizes: Sequence[int]) -> NDArray[np.int64]:
    """Return the number of each sentence's document, from the documents' sizes."""
    return np.arange(len(sizes)).repeat(sizes)


class Judge:
    """Judges systems by one metric on one text. `documents` names the document of each row.

    `units` says what the tests draw. A text that marks no documents still has topics, so its
    tests draw passages of consecutive rows.
    """

    def __init__(
        self,
        metric: Metric,
        documents: ArrayLike,
        significance: Significance = BY_DOCUMENT,
        units: str = "documents",
    ) -> None:
        self.metric, self.significance, self.units = metric, significance, units
        names, self._unit_of_row = np.unique(documents, return_inverse=True)
        rows = np.arange(len(self._unit_of_row))
        if metric.of_documents:
            self.significance = replace(BY_DOCUMENT, level=significance.level)
        elif not significance.by_document:
            self.units, self._unit_of_row = units.replace("documents", "sentences"), rows
        elif len(names) == 1:
            passages = min(PASSAGES, len(rows))
            self.units, self._unit_of_row = "passages", rows * passages // len(rows)

    def verdicts(
        self,
        counts: Mapping[Name, Seeds],
        baselines: Mapping[Name, Name] | None = None,
        unranked: Collection[Name] = (),
        rivals: Collection[Name] | None = None,
    ) -> dict[Name, Verdict]:
        """Return each system's verdict. Those in `baselines` are tested against theirs, and the
        best is sought among `rivals`, which by default are all. The `unranked` get only a value.
        """
        sums = {name: self._sums(seeds) for name, seeds in counts.items()}
        verdicts = {name: self._alone(seeds, name not in unranked) for name, seeds in sums.items()}
        if single := [name for name in sums if verdicts[name].ranked and len(sums[name]) == 1]:
            intervals = self._intervals([sums[name][0] for name in single])
            for name, (low, high) in zip(single, intervals, strict=True):
                verdicts[name] = replace(verdicts[name], low=low, high=high)

        @cache
        def test(ours: Name, theirs: Name) -> Difference:
            return self._difference(sums[ours], sums[theirs])

        beaten = set()
        for name, baseline in (baselines or {}).items():
            if all(side in sums and side not in unranked for side in (name, baseline)):
                found = test(name, baseline)
                verdicts[name] = self._against(verdicts[name], verdicts[baseline], found)
                beaten |= {"better": {baseline}, "worse": {name}}.get(verdicts[name].change, set())

        ranking = best_first(self.metric, verdicts)
        ranking = [name for name in ranking if rivals is None or name in rivals]
        if len(ranking) < 2:
            return verdicts
        first, *others = ranking
        p_values = against_best([test(name, first).fine_p_value for name in others])
        # A system that loses a test against a baseline is not called tied: the marks must agree.
        tied = [
            name
            for name, p_value in zip(others, p_values, strict=True)
            if p_value >= self.significance.level and name not in beaten
        ]
        shown = {name: round(verdicts[name].value or 0, self.metric.decimals) for name in ranking}
        for name in (first, *tied):
            # Values that print alike share the lead, unless none is worse.
            best = shown[name] == shown[first] and len({*shown.values()}) > 1
            verdicts[name] = replace(verdicts[name], best=best, tied_with_best=True)
        return verdicts

    def difference(self, ours: Seeds, theirs: Seeds) -> Difference | None:
        """Return one system's score minus another's, with its test, or None on too few cases."""
        sides = self._sums(ours), self._sums(theirs)
        return None if any(map(self.has_too_few, sides)) else self._difference(*sides)

    def has_too_few(self, runs: Sequence[Counts]) -> bool:
        """Whether the cases of any run's sums [unit, k] lie in too few units."""
        return min(map(self._units_with_cases, runs)) < FEWEST_DOCUMENTS

    def describe(self, *, over_seeds: bool = False) -> str:
        """Name the test, for a table's notes."""
        if over_seeds:
            return (
                f"two-sided, {BOOTSTRAP.name} of {self.units}, widened as a paired t-test by the "
                "variance between seeds"
            )
        return f"two-sided, {self.significance.name} of {self.units}"

    def _sums(self, seeds: Seeds) -> list[Counts]:
        """Sum each seed's counts [row, k] to [unit, k]."""
        order = self._unit_of_row.argsort(kind="stable")
        starts = np.unique(self._unit_of_row[order], return_index=True)[1]
        assert all(len(counts) == len(order) for counts in seeds), "each row needs a document"
        return [np.add.reduceat(counts[order], starts) for counts in seeds]

    def _alone(self, seeds: Seeds, is_sound: bool) -> Verdict:
        too_few = self.has_too_few(seeds)
        values = tuple(float(self.metric.score(sums.sum(0))) for sums in seeds)
        return Verdict(
            fmean(values),
            ranked=is_sound and not too_few,
            too_few=too_few,
            cases=self.metric.cases_in(seeds[0]),
            seeds=values,
        )

    def _units_with_cases(self, sums: Counts) -> int:
        return int(np.count_nonzero(self.metric.cases(sums))) if self.metric.cases else len(sums)

    def _intervals(self, runs: Sequence[Counts]) -> Iterator[tuple[float, float]]:
        """Cases that are all right, or all wrong, give equal resamples. That is no certainty, so
        their percentage gets Wilson's interval."""
        is_percentage = self.metric.cases or self.units == "examples"
        resampled = score_intervals(runs, self.metric.score_if_defined, LEVEL).tolist()
        for sums, (low, high) in zip(runs, resampled, strict=True):
            is_extreme = is_percentage and low == high and low in (0, 100)
            margin = 100 * _Z**2 / (self._units_with_cases(sums) + _Z**2)
            yield (max(low - margin, 0), min(high + margin, 100)) if is_extreme else (low, high)

    def _difference(self, ours: Seeds, theirs: Seeds) -> Difference:
        is_unmarked = self.units == "passages"
        if len(ours) == len(theirs) == 1:
            test = OfPassages if is_unmarked else self.significance.test
            return test(ours[0], theirs[0], self.metric.score)
        if is_unmarked:
            ours, theirs = [*map(by_quarter, ours)], [*map(by_quarter, theirs)]
        return SeededDifference.of(ours, theirs, self.metric.score)

    def _against(self, ours: Verdict, baseline: Verdict, found: Difference) -> Verdict:
        if not (ours.ranked and baseline.ranked):
            return replace(ours, p_value=found.p_value)
        change: Change = "better" if (found.value > 0) == self.metric.higher_is_better else "worse"
        is_significant = found.p_value < self.significance.level
        return replace(
            ours, p_value=found.p_value, difference=found, change=change if is_significant else ""
        )


def best_first(metric: Metric, verdicts: Mapping[Name, Verdict]) -> list[Name]:
    """Return the systems that have a rank, from the best down."""
    ranked = (name for name, verdict in verdicts.items() if verdict.ranked)
    return sorted(
        ranked, key=lambda name: verdicts[name].value or 0, reverse=metric.higher_is_better
    )
