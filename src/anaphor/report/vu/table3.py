"""Table 3 of Vu et al.: every system on the main corpora."""

from anaphor.experiment.schema import OwnTable
from anaphor.planning.plan import Plan
from anaphor.report.rows_by_metric import rows_by_metric


def _declare(plan: Plan) -> OwnTable:
    rows, corpus = plan.machine.systems or plan.experiment.systems, plan.target_corpora()[0]
    has_base_doc = any(run.name == "base-doc" for run in plan.runs.listed(corpus))
    baseline = "base-doc" if has_base_doc else None
    return OwnTable(rows=rows, baseline=baseline, title="Table 3: Main results")


TABLE3 = rows_by_metric(_declare)
