"""A row for each system and a column for each metric: Table 3, and an experiment's own tables."""

from collections.abc import Callable, Iterator
from functools import partial

from anaphor.evaluation import METRICS
from anaphor.experiment.schema import OwnTable
from anaphor.planning.plan import Plan, Target
from anaphor.report.results import Score
from anaphor.report.scores import Grid
from anaphor.report.table import Table

Declaration = Callable[[Plan], OwnTable]


def rows_by_metric(declare: Declaration) -> Target:
    """Return the table that `declare` gives the rows, baselines and metrics of."""
    scores = partial(declared_scores, declare)

    def models(plan: Plan) -> list[str]:
        """Those behind the table come with it, from one seed."""
        runs = {plan.seeds.shown(score.run).trained for score in scores(plan)}
        trained = (
            run for run in runs if not (run.engine or plan.why_no.run(run.corpus, run.system))
        )
        return sorted(plan.paths.model(run.corpus, run.name) for run in trained)

    def build(plan: Plan) -> Table:
        title = declare(plan).title or plan.target
        return Table(title, "System", *grid.contents(plan, "Test set."))

    grid = Grid(scores, cells=lambda plan, row: [row.cell(plan, by_run=True)], more_files=models)
    return Target(grid.needs, build)


def declared_scores(declare: Declaration, plan: Plan) -> Iterator[Score]:
    """Yield its cells, a column at a time."""
    table, corpora = declare(plan), plan.target_corpora()
    for corpus in corpora:
        named = partial(plan.runs.named, corpus)
        baselines = {named(row): named(baseline) for row, baseline in table.baselines.items()}
        for metric in dict.fromkeys(table.metrics or plan.experiment.metrics):
            label = METRICS[metric].label
            column = f"{corpus} {label}" if len(corpora) > 1 else label
            for run, baseline in baselines.items():
                yield Score(run.label, column, run, metric, baseline=baseline)


DECLARED_TABLE = rows_by_metric(lambda plan: plan.experiment.declared_tables[plan.target])
