"""One cell of a table or point of a figure: what is to be scored, and how it came out."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from anaphor.analysis import prose
from anaphor.analysis.verdict import Judge, Verdict
from anaphor.evaluation import METRICS
from anaphor.evaluation.metric import Counted, Metric
from anaphor.experiment.run_name import Run
from anaphor.experiment.schema import suite_split
from anaphor.planning.plan import Plan
from anaphor.report.csv_files import NOT_AVAILABLE
from anaphor.report.flaws import Flaw
from anaphor.report.provenance import origin
from anaphor.report.table import Cell

NO_EXAMPLE = "there is no example of this kind"


@dataclass(frozen=True)
class Measure:
    """A metric, with where its counts come from. A target may work them out from other files."""

    name: str
    metric: Metric
    files: Callable[[Plan, Run, str], list[str]]  # of a run on a split
    count: Callable[[Plan, Run, str], Counted]
    # Whether it judges what the run translates, so that the problems of that output bear on it.
    reads_output: bool = True

    def of_seeds(self, plan: Plan, run: Run, split: str) -> list[Counted]:
        """Return the counts of a run with each of its seeds."""
        return [self.count(plan, seeded, split) for seeded in plan.seeds.runs(run).values()]


@dataclass(frozen=True)
class Subset:
    """Some of a split's sentences, or of a suite's examples. `rows` reads their numbers."""

    name: str
    file: str
    rows: Callable[[str], Sequence[int]]
    why_empty: Callable[[str], str | None] = lambda _: NO_EXAMPLE  # of the file, for the n/a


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
        """Whether it scores given translations, and so needs no search."""
        on_suite = isinstance(self.metric, str) and METRICS[self.metric].suite
        return bool(on_suite) or self.split.startswith(suite_split(""))

    @property
    def rivalry(self) -> Hashable:
        """Scores are judged together only if one measure took them on one text."""
        group = (self.section, self.column) if self.group is None else self.group
        text = self.run.corpus, self.split, self.subset and self.subset.name
        return group, self.measure.name, text

    @property
    def measure(self) -> Measure:
        """Its metric, and where the counts come from."""
        return measure_of(self.metric) if isinstance(self.metric, str) else self.metric


@dataclass(frozen=True)
class Result:
    """A score as it was judged. An n/a has no `judge`, and `note` says why."""

    score: Score
    verdict: Verdict = Verdict()  # noqa: RUF009
    judge: Judge | None = None
    signature: str = ""
    note: str = ""
    flaws: Sequence[Flaw] = ()  # of any of its seeds
    baseline_flaws: Sequence[Flaw] = ()  # those that keep it from a test

    @property
    def value(self) -> float | None:
        """The mean over seeds, rounded as it is shown."""
        return self._rounded(self.verdict.value)

    @property
    def deviation(self) -> float | None:
        """The sample standard deviation between seeds."""
        seeds = self.verdict.seeds
        return self._rounded(float(np.std(seeds, ddof=1))) if len(seeds) > 1 else None

    def by_seed(self, plan: Plan) -> dict[int, float]:
        """Return the value of each seed, by its number."""
        seeds = self.verdict.seeds
        return dict(zip(plan.seeds.runs(self.score.run), seeds, strict=True)) if seeds else {}

    def record(self, plan: Plan) -> dict[str, object]:
        """Return its row in the CSV. `note` has the reason for an n/a, or else what is wrong with
        the value or keeps it from a test."""
        score, run, verdict = self.score, self.score.run, self.verdict
        remarks = [flaw.note for flaw in (*self.flaws, *self.baseline_flaws)]
        remarks += [f"{prose.TOO_FEW}."] * verdict.too_few
        return {
            "corpus": run.corpus,
            "system": run.system,
            "metric": score.measure.name,
            "value": NOT_AVAILABLE if self.value is None else self.value,
            "run": run.name,
            "split": score.split,
            "setting": score.setting,
            "subset": score.subset.name if score.subset else "",
            "p_value": "" if verdict.p_value is None else round(verdict.p_value, 4),
            "baseline": score.baseline.name if score.baseline else "",
            "signature": self.signature,
            "note": self.note or " ".join(dict.fromkeys(remarks)),
            "warning": " ".join(
                dict.fromkeys(kind for flaw in self.flaws for kind in flaw.warnings)
            ),
            "engine": plan.runs.row(run).engine,
            **origin(plan, run.corpus),
            "std": "" if self.deviation is None else self.deviation,
            "seeds": len(verdict.seeds) or "",
            "seed_values": " ".join(f"{n}={self._text(v)}" for n, v in self.by_seed(plan).items()),
            "low": "" if verdict.low is None else self._rounded(verdict.low),
            "high": "" if verdict.high is None else self._rounded(verdict.high),
            **self._difference(),
            **({} if verdict.cases is None else {"cases": verdict.cases}),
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
        marks = self.verdict.best, prose.mark(self.verdict)
        aside = prose.NO_RANK * any(flaw.spoils for flaw in self.flaws)
        return Cell(
            score.row, score.column, text, record, *marks, score.section, aside, self.verdict
        )

    def _difference(self) -> dict[str, object]:
        """Return its value minus its baseline's, with the interval of the test behind its mark."""
        columns = "difference", "difference_low", "difference_high"
        if not (self.judge and (found := self.verdict.difference)):
            return dict.fromkeys(columns, "")
        numbers = found.value, *found.interval(self.judge.significance.level)
        return dict(zip(columns, map(self._rounded, numbers), strict=True))

    def _rounded(self, number: float | None) -> float | None:
        return None if number is None else round(number, self.score.measure.metric.decimals)

    def _text(self, number: float) -> str:
        return f"{number:.{self.score.measure.metric.decimals}f}"


@cache
def measure_of(metric: str) -> Measure:
    """Return the measure of a registered metric, whose counts a scoring job has stored."""
    return Measure(
        metric,
        METRICS[metric],
        lambda plan, run, split: [plan.counts(run, metric, split)],
        lambda plan, run, split: Counted.load(plan.counts(run, metric, split)),
        reads_output=not METRICS[metric].suite,
    )
