"""Table 3 of Vu et al.: every system on the main corpora."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from anaphor.evaluation import METRICS
from anaphor.planning.plan import Plan
from anaphor.report.scores import Grid, Score
from anaphor.report.table import Table
from anaphor.report.target import Target


def _scores(plan: Plan) -> Iterator[Score]:
    corpora = plan.target_corpora("table3")
    for corpus in corpora:
        runs = plan.runs(corpus)
        baseline = next((run for run in runs if run.name == "base-doc"), runs[0])
        for metric in dict.fromkeys(plan.experiment.metrics):
            label = METRICS[metric].label
            column = f"{corpus} {label}" if len(corpora) > 1 else label
            yield from (Score(run.label, column, run, metric, baseline=baseline) for run in runs)


_GRID = Grid(_scores)


def _needs(plan: Plan) -> list[str]:
    """The models behind the table come with it, from one seed."""
    runs = {plan.shown(score.run).trained for score in _scores(plan)}
    possible = (run for run in runs if not plan.why_no_run(run.corpus, run.system))
    return _GRID.needs(plan) + sorted(plan.paths.model(run.corpus, run.name) for run in possible)


def _build(plan: Plan) -> Table:
    results = _GRID.results(plan)
    # An experiment may list one system twice, with other settings; `system` tells them apart.
    cells = [
        replace(each.cell(plan), record=each.record(plan) | {"system": each.score.run.name})
        for each in results
    ]
    notes = _GRID.notes(plan, results, "Test set. Best in bold.")
    return Table("Table 3: Main results", "System", cells, notes)


TABLE3 = Target(_needs, _build)
