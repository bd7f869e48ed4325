"""A grid of scores, stated once. What it needs, its cells and its notes all follow from that.

def _scores(plan: Plan) -> Iterator[Score]:
    for corpus in plan.target_corpora("table4"):
        baseline = plan.run(corpus, "base-doc")
        for run in (baseline, plan.run(corpus, "trans-coref")):
            yield Score(run.entry.label, corpus, run, "bleu", baseline=baseline)

TABLE4 = Grid(_scores).table("Table 4: More languages", "System", "BLEU on the test set.")
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from anaphor.evaluation import METRICS
from anaphor.evaluation.metric import Counted, Counts, Scorer
from anaphor.evaluation.significance import RESAMPLES, paired_bootstrap
from anaphor.pipeline.plan import Plan
from anaphor.pipeline.runs import Run
from anaphor.pipeline.stages.rerank import read_beta
from anaphor.report.plots import Plot, Point
from anaphor.report.provenance import VU, origin, origin_notes
from anaphor.report.table import NOT_AVAILABLE, Cell, Table
from anaphor.report.target import Target


@dataclass(frozen=True)
class Measure:
    """Stands in for a metric whose counts a target works out itself, from other files."""

    name: str
    label: str
    score: Scorer
    files: Callable[[Plan, Run, str], list[str]]  # of a run on a split
    count: Callable[[Plan, Run, str], Counted]


@dataclass(frozen=True)
class Subset:
    """Some of a split's sentences, or of a suite's examples. `rows` reads their numbers."""

    name: str
    file: str
    rows: Callable[[str], Sequence[int]]


@dataclass(frozen=True)
class Score:
    """One cell of a table. In a figure, `row` is a line, `column` a panel and `setting` the x.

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


@dataclass(frozen=True)
class Significance:
    name: str
    p_value: Callable[[Counts, Counts, Scorer], float]
    level: float = 0.05


BOOTSTRAP = Significance(f"two-sided paired bootstrap, {RESAMPLES:,} resamples", paired_bootstrap)


@dataclass(frozen=True)
class Result:
    """A score as it was measured. `value` is None for an n/a, and `note` then says why."""

    score: Score
    value: float | None = None
    signature: str = ""
    note: str = ""
    p_value: float | None = None
    mark: str = ""
    best: bool = False

    def record(self, plan: Plan) -> dict[str, object]:
        score, run = self.score, self.score.run
        return {
            "corpus": run.corpus,
            "system": run.system,
            "metric": _measure(score).name,
            "value": NOT_AVAILABLE if self.value is None else self.value,
            "run": run.name,
            "split": score.split,
            "setting": score.setting,
            "subset": score.subset.name if score.subset else "",
            "p_value": "" if self.p_value is None else round(self.p_value, 4),
            "baseline": score.baseline.name if score.baseline else "",
            "signature": self.signature,
            "note": self.note,
            "engine": plan.recipe(run).engine,
            **origin(plan, run.corpus),
        }

    def fact(self, plan: Plan, name: str, value: object) -> dict[str, object]:
        """Return a record with the same columns, for something beside the score."""
        untested = Result(replace(self.score, baseline=None))
        return untested.record(plan) | {"metric": name, "value": value}

    def cell(self, plan: Plan) -> Cell:
        score, record = self.score, self.record(plan)
        text = NOT_AVAILABLE if self.value is None else f"{self.value:.{_decimals(score)}f}"
        return Cell(score.row, score.column, text, record, self.best, self.mark, score.section)

    def point(self, plan: Plan) -> Point:
        score, record = self.score, self.record(plan)
        return Point(score.row, float(score.setting), self.value, record, score.column, self.mark)


@dataclass(frozen=True)
class Grid:
    scores: Callable[[Plan], Iterable[Score]]
    paper: str = VU
    significance: Significance = BOOTSTRAP

    def table(self, title: str, corner: str, legend: str) -> Target:
        def build(plan: Plan) -> Table:
            results = self.results(plan)
            notes = self.notes(plan, results, f"{legend} Best in bold.")
            return Table(title, corner, [result.cell(plan) for result in results], notes)

        return Target(self.needs, build)

    def figure(self, title: str, x_label: str, y_label: str, legend: str) -> Target:
        def build(plan: Plan) -> Plot:
            results = self.results(plan)
            points = [result.point(plan) for result in results]
            return Plot(title, x_label, y_label, points, self.notes(plan, results, legend))

        return Target(self.needs, build)

    def needs(self, plan: Plan) -> list[str]:
        files = []
        for score in self.scores(plan):
            if why_missing(plan, score):
                continue
            for run in filter(None, (score.run, _baseline(plan, score))):
                files += _measure(score).files(plan, run, score.split)
            if score.subset:
                files.append(score.subset.file)
            if score.run.entry.reranks:
                files.append(_beta_file(plan, score.run))
        return list(dict.fromkeys(files))

    def results(self, plan: Plan) -> list[Result]:
        @cache
        def count(measure: Measure, run: Run, split: str) -> Counted:
            return measure.count(plan, run, split)

        def result(score: Score) -> Result:
            if reason := why_missing(plan, score):
                return Result(score, note=reason)
            measure = _measure(score)
            ours = count(measure, score.run, score.split)
            if ours.missing:
                return Result(score, note=ours.missing)
            rows = list(score.subset.rows(score.subset.file)) if score.subset else slice(None)
            if not len(counts := ours.counts[rows]):
                return Result(score, note="there is no example of this kind")
            value = float(measure.score(counts.sum(0)))
            measured = Result(score, round(value, _decimals(score)), ours.signature)
            baseline = _baseline(plan, score)
            if baseline is None or (theirs := count(measure, baseline, score.split)).missing:
                return measured
            p_value = self.significance.p_value(counts, theirs.counts[rows], measure.score)
            arrow = "↑" if value > measure.score(theirs.counts[rows].sum(0)) else "↓"
            return replace(
                measured, p_value=p_value, mark=arrow * (p_value < self.significance.level)
            )

        return _mark_best([result(score) for score in self.scores(plan)])

    def notes(self, plan: Plan, results: Sequence[Result], legend: str) -> list[str]:
        runs = dict.fromkeys(each.score.run for each in results if each.value is not None)
        notes = origin_notes(plan, [each.score.run.corpus for each in results], self.paper)
        if engines := sorted({plan.recipe(run).engine for run in runs}):
            legend += f" One seed; engine: {', '.join(engines)}."
        notes.append(legend)
        tested = (each.score.baseline for each in results if each.p_value is not None)
        if baselines := _baseline_names(filter(None, tested)):
            notes.append(
                f"↑ and ↓: better and worse than {baselines} at p < {self.significance.level} "
                f"({self.significance.name})."
            )
        notes += _unequal_budgets(plan, runs) + _betas(plan, runs)
        return notes + _signatures(results) + _reasons(results)


def why_missing(plan: Plan, score: Score) -> str | None:
    """Return the reason for an n/a that is known before anything has run."""
    corpus, metric = score.run.corpus, score.metric
    reads_ahead = plan.recipe(score.run).window.ahead > 0
    return (
        score.missing
        or plan.why_no_run(corpus, score.run.system)
        or plan.why_no_split(corpus, score.split)
        or (plan.why_no_metric(corpus, metric) if isinstance(metric, str) else None)
        or (plan.why_no_future(corpus, score.split) if reads_ahead else None)
    )


def _baseline(plan: Plan, score: Score) -> Run | None:
    run = score.baseline
    return None if run is None or plan.why_no_run(run.corpus, run.system) else run


def _measure(score: Score) -> Measure:
    return _registered(score.metric) if isinstance(score.metric, str) else score.metric


@cache
def _registered(metric: str) -> Measure:
    return Measure(
        metric,
        METRICS[metric].label,
        METRICS[metric].score,
        lambda plan, run, split: [plan.counts(run, metric, split)],
        lambda plan, run, split: Counted.load(plan.counts(run, metric, split)),
    )


def _decimals(score: Score) -> int:
    """BARTScore is a log-probability, not a percentage, and systems differ in its third place."""
    return 3 if score.metric == "bartscore" else 2


def _beta_file(plan: Plan, run: Run) -> str:
    return plan.paths.beta(run.corpus, run.decoded.name)


def _mark_best(results: Sequence[Result]) -> list[Result]:
    """Values that print alike share the mark, unless none is lower."""

    def group(score: Score) -> Hashable:
        return (score.section, score.column) if score.group is None else score.group

    rivals: dict[Hashable, list[float]] = {group(each.score): [] for each in results}
    for each in results:
        if each.value is not None:
            rivals[group(each.score)].append(each.value)
    best = {key: max(values) for key, values in rivals.items() if len({*values}) > 1}
    return [replace(each, best=(group(each.score), each.value) in best.items()) for each in results]


def _baseline_names(baselines: Iterable[Run]) -> str:
    """Where a sweep changes the baseline too, one name stands for all its runs."""
    labels: dict[str, set[str]] = {}
    for run in baselines:
        labels.setdefault(run.entry.label, set()).add(run.label)
    return " or ".join(
        runs.pop() if len(runs) == 1 else f"{system} with the same setting"
        for system, runs in labels.items()
    )


def _betas(plan: Plan, runs: Iterable[Run]) -> list[str]:
    betas: dict[str, list[str]] = {}
    for run in runs:
        if run.entry.reranks:
            beta, changes = (
                read_beta(_beta_file(plan, run)),
                run.label.removeprefix(run.entry.label),
            )
            betas.setdefault(f"{run.entry.label} on {run.corpus}", []).append(f"{beta:g}{changes}")
    return [
        f"{name}: β = {', '.join(values)}, chosen on the validation set."
        for name, values in betas.items()
    ]


def _unequal_budgets(plan: Plan, runs: Iterable[Run]) -> list[str]:
    notes = []
    for run in runs:
        label, start = run.entry.label, plan.start(run)
        if run.entry.examples and plan.recipe(run).training.epochs:
            notes.append(f"{label} has more examples in an epoch, and so more updates.")
        if run.entry.fine_tunes and start and start.system == "base-sent":
            notes.append(f"{label} trains on from Base Sent, and so has more updates.")
    return list(dict.fromkeys(notes))


def _signatures(results: Sequence[Result]) -> list[str]:
    """One note for each metric, or for each of its signatures if corpora differ in them."""
    corpora: dict[str, dict[str, dict[str, None]]] = {}
    for each in results:
        if each.signature:
            signatures = corpora.setdefault(_measure(each.score).label, {})
            signatures.setdefault(each.signature, {})[each.score.run.corpus] = None
    return [
        f"{label} ({', '.join(names)}): {signature}." if len(each) > 1 else f"{label}: {signature}."
        for label, each in corpora.items()
        for signature, names in each.items()
    ]


def _reasons(results: Sequence[Result]) -> list[str]:
    corpora: dict[str, dict[str, None]] = {}
    for each in results:
        if each.value is None:
            corpora.setdefault(each.note, {})[each.score.run.corpus] = None
    return [f"{NOT_AVAILABLE} ({', '.join(names)}): {why}." for why, names in corpora.items()]
