"""Table 6 of Vu et al.: the weight α of the coreference loss."""

from __future__ import annotations

from collections.abc import Iterator

from anaphor.planning.plan import Plan, Sweep
from anaphor.report.scores import Grid, Score


def _scores(plan: Plan) -> Iterator[Score]:
    for corpus in plan.target_corpora():
        baseline = plan.runs.named(corpus, "base-doc")
        for run in (plan.runs.named(corpus, "base-sent"), baseline):
            yield Score(run.entry.label, corpus, run, baseline=baseline)
        for alpha in plan.target_values():
            run = plan.runs.named(corpus, "trans-coref", {"coreference.alpha": alpha})
            row = f"{run.entry.label}, α = {alpha:g}"
            yield Score(row, corpus, run, setting=alpha, baseline=baseline)


TABLE6 = Grid(_scores).table(
    "Table 6: The weight of the coreference loss",
    "System",
    "BLEU on the test set.",
    Sweep("coreference.alpha", (0.8, 1, 2, 3, 4, 10)),
)
