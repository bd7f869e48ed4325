"""Table 3 of Vu et al.: every system on the main corpora."""

from __future__ import annotations

from collections.abc import Iterator

from anaphor.evaluation import METRICS
from anaphor.evaluation.metric import Counted
from anaphor.evaluation.significance import RESAMPLES, paired_bootstrap
from anaphor.pipeline.plan import Plan
from anaphor.pipeline.runs import Run
from anaphor.pipeline.stages.rerank import read_beta
from anaphor.report.provenance import origin, origin_notes
from anaphor.report.table import Cell, Table
from anaphor.report.target import Target

_SIGNIFICANT = 0.05


def _why_missing(plan: Plan, corpus: str, metric: str) -> str | None:
    return plan.why_no_suite(corpus) if METRICS[metric].count is None else None


def _needs(plan: Plan) -> list[str]:
    runs = [run for corpus in plan.main_corpora for run in plan.runs(corpus)]
    counts = [
        plan.paths.counts(run.corpus, run.name, metric)
        for run in runs
        for metric in plan.experiment.metrics
        if not _why_missing(plan, run.corpus, metric)
    ]
    betas = [plan.paths.beta(run.corpus, run.trained.name) for run in runs if run.entry.reranks]
    # The models behind a table come with it.
    return counts + betas + sorted({plan.paths.model(run.corpus, run.trained.name) for run in runs})


def _baseline(runs: list[Run]) -> Run:
    return next((run for run in runs if run.name == "base-doc"), runs[0])


def _column(plan: Plan, corpus: str, name: str) -> Iterator[Cell]:
    metric, runs = METRICS[name], plan.runs(corpus)
    heading = f"{corpus} {metric.label}" if len(plan.main_corpora) > 1 else metric.label

    def record(
        run: Run, value: object, p_value: object, signature: str, note: str
    ) -> dict[str, object]:
        fields = {"corpus": corpus, "system": run.name, "metric": name, "value": value}
        fields |= {"p_value": p_value, "baseline": _baseline(runs).name}
        return {**fields, "signature": signature, "note": note, **origin(plan, corpus)}

    if reason := _why_missing(plan, corpus, name):
        yield from (
            Cell(run.label, heading, "n/a", record(run, "n/a", "", "", reason)) for run in runs
        )
        return
    counted = {run: Counted.load(plan.paths.counts(corpus, run.name, name)) for run in runs}
    values = {run: round(metric.value(counted[run]), 2) for run in runs}
    baseline = _baseline(runs)
    for run, value in values.items():
        p_value = paired_bootstrap(counted[run].counts, counted[baseline].counts, metric.score)
        mark = "" if p_value >= _SIGNIFICANT else "↑" if value > values[baseline] else "↓"
        fields = record(run, value, round(p_value, 4), counted[run].signature, "")
        yield Cell(run.label, heading, f"{value:.2f}", fields, value == max(values.values()), mark)


def _build(plan: Plan) -> Table:
    corpora, metrics = plan.main_corpora, dict.fromkeys(plan.experiment.metrics)
    cells = [cell for corpus in corpora for name in metrics for cell in _column(plan, corpus, name)]
    legend = (
        f"Test set, one seed. Best in bold. ↑ and ↓: better and worse than "
        f"{_baseline(plan.runs(corpora[0])).label} at p < {_SIGNIFICANT} "
        f"(two-sided paired bootstrap, {RESAMPLES:,} resamples)."
    )
    betas = [
        f"{run.label} on {corpus}: β = {read_beta(plan.paths.beta(corpus, run.trained.name)):g}, "
        "chosen on the validation set."
        for corpus in corpora
        for run in plan.runs(corpus)
        if run.entry.reranks
    ]
    signatures = dict.fromkeys(
        f"{cell.column}: {cell.record['signature'] or cell.record['note']}." for cell in cells
    )
    notes = [*origin_notes(plan, corpora), legend, *betas, *signatures]
    return Table("Table 3: Main results", "System", cells, notes)


TABLE3 = Target(_needs, _build)
