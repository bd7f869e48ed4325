"""One cell of a table or point of a figure: what is to be scored, and how it came out."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache

import numpy as np

from anaphor.evaluation import METRICS
from anaphor.evaluation.metric import Counted, Counts, Scorer
from anaphor.experiment.run import Run
from anaphor.experiment.schema import suite_split
from anaphor.planning.plan import Plan
from anaphor.report.csv_files import NOT_AVAILABLE
from anaphor.report.flaws import COLLAPSED, Flaw, describe
from anaphor.report.plots import Point
from anaphor.report.provenance import origin
from anaphor.report.table import Cell


def always(plan: Plan, run: Run) -> bool:
    return True


def never(plan: Plan, run: Run) -> bool:
    return False


@dataclass(frozen=True)
class Measure:
    """Stands in for a metric whose counts a target works out itself, from other files."""

    name: str
    label: str
    score: Scorer
    files: Callable[[Plan, Run, str], list[str]]  # of a run on a split
    count: Callable[[Plan, Run, str], Counted]
    decimals: int = 2
    # Whether it judges what the run translates, so that a collapse of that output spoils it.
    reads_output: Callable[[Plan, Run], bool] = always
    higher_is_better: bool = True

    def merit(self, value: float) -> float:
        """Turn a value so that more is better."""
        return value if self.higher_is_better else -value


@dataclass(frozen=True)
class Subset:
    """Some of a split's sentences, or of a suite's examples. `rows` reads their numbers."""

    name: str
    file: str
    rows: Callable[[str], Sequence[int]]


@dataclass(frozen=True)
class Score:
    """One cell of a table. In a figure, `row` is a line, `column` a panel and `setting` the x.

    It stands for `run` with each of the plan's seeds.
    It is n/a by itself where the plan cannot have its run, metric or split.
    """

    row: str
    column: str
    run: Run
    metric: str | Measure = "bleu"
    split: str = "test"
    subset: Subset | None = None
    setting: float | str = ""  # the value that is swept
    baseline: Run | None = None  # what it is tested against
    section: str = ""
    group: Hashable = None  # the best of each is marked; by default, of a section's column
    missing: str | None = None  # any other reason for an n/a

    @property
    def is_contrastive(self) -> bool:
        on_suite = isinstance(self.metric, str) and METRICS[self.metric].suite
        return bool(on_suite) or self.split.startswith(suite_split(""))

    @property
    def rivalry(self) -> Hashable:
        return (self.section, self.column) if self.group is None else self.group

    @property
    def measure(self) -> Measure:
        return measure_of(self.metric) if isinstance(self.metric, str) else self.metric


@dataclass(frozen=True)
class Result:
    """A score as it was measured. `value` is the mean of `by_seed`, rounded as it is shown. It is
    None for an n/a, and `note` then says why. A value can have `flaws`, of any of its seeds."""

    score: Score
    value: float | None = None
    signature: str = ""
    note: str = ""
    p_value: float | None = None
    mark: str = ""
    best: bool = False
    by_seed: Mapping[int, float] = field(default_factory=dict)
    test: str = ""  # the name of the one that gave `p_value`
    flaws: Sequence[Flaw] = ()
    baseline_collapses: Sequence[Flaw] = ()
    cases: int | None = None  # if it rests on only some of the text
    documents: Sequence[Counts] = ()  # each seed's counts, if documents are what is resampled

    @property
    def collapsed(self) -> bool:
        return any(flaw.kind == COLLAPSED for flaw in self.flaws)

    @property
    def remarks(self) -> str:
        """The reason for an n/a, or else what is wrong with the value or keeps it from a test."""
        return self.note or " ".join(describe([*self.flaws, *self.baseline_collapses]))

    @property
    def deviation(self) -> float | None:
        """The sample standard deviation between seeds."""
        if len(self.by_seed) < 2:
            return None
        return round(float(np.std([*self.by_seed.values()], ddof=1)), self.score.measure.decimals)

    def record(self, plan: Plan) -> dict[str, object]:
        score, run = self.score, self.score.run
        return {
            "corpus": run.corpus,
            "system": run.system,
            "metric": score.measure.name,
            "value": NOT_AVAILABLE if self.value is None else self.value,
            "run": run.name,
            "split": score.split,
            "setting": score.setting,
            "subset": score.subset.name if score.subset else "",
            "p_value": "" if self.p_value is None else round(self.p_value, 4),
            "baseline": score.baseline.name if score.baseline else "",
            "signature": self.signature,
            "note": self.remarks,
            "warning": " ".join(dict.fromkeys(flaw.kind for flaw in self.flaws)),
            "engine": plan.runs.row(run).engine,
            **origin(plan, run.corpus),
            "std": "" if self.deviation is None else self.deviation,
            "seeds": len(self.by_seed) or "",
            "seed_values": " ".join(f"{n}={self._text(each)}" for n, each in self.by_seed.items()),
            **({} if self.cases is None else {"cases": self.cases}),
        }

    def fact(self, plan: Plan, name: str, value: object) -> dict[str, object]:
        """Return a record with the same columns, for something beside the score."""
        untested = Result(replace(self.score, baseline=None))
        return untested.record(plan) | {"metric": name, "value": value}

    def cell(self, plan: Plan, *, by_run: bool = False) -> Cell:
        """`by_run` is for a table that may hold one system twice, with other settings."""
        score, record = self.score, self.record(plan)
        record["system"] = score.run.name if by_run else score.run.system
        text = NOT_AVAILABLE if self.value is None else self._text(self.value)
        if self.deviation is not None:
            text += f" ± {self._text(self.deviation)}"
        return Cell(score.row, score.column, text, record, self.best, self.mark, score.section)

    def point(self, plan: Plan) -> Point:
        score, record, x = self.score, self.record(plan), float(self.score.setting)
        return Point(score.row, x, self.value, record, score.column, self.mark, self.deviation)

    def _text(self, number: float) -> str:
        return f"{number:.{self.score.measure.decimals}f}"


@cache
def measure_of(metric: str) -> Measure:
    entry = METRICS[metric]
    return Measure(
        metric,
        entry.label,
        entry.score,
        lambda plan, run, split: [plan.counts(run, metric, split)],
        lambda plan, run, split: Counted.load(plan.counts(run, metric, split)),
        entry.decimals,
        never if entry.suite else always,
        entry.higher_is_better,
    )
