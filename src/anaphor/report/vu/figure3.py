"""Figure 3 of Vu et al.: the number of sentences in a window."""

from __future__ import annotations

from collections.abc import Iterator

from anaphor.planning.plan import Plan, Sweep
from anaphor.report.scores import Grid, Score


def _scores(plan: Plan) -> Iterator[Score]:
    for corpus in plan.target_corpora():
        # m = 1 is Base Sent, and a window must have room for the sentences ahead.
        least = 1 + max(1, plan.settings(corpus).window.ahead)
        for size in (size for size in plan.target_values() if size >= least):
            baseline = plan.runs.named(corpus, "base-doc", {"window.size": size})
            for run in (baseline, plan.runs.named(corpus, "trans-coref", {"window.size": size})):
                yield Score(run.entry.label, corpus, run, setting=size, baseline=baseline)
        run = plan.runs.named(corpus, "base-sent")
        yield Score(run.entry.label, corpus, run, setting=1)


FIGURE3 = Grid(_scores).figure(
    "The size of the context",
    "sentences in a window (m)",
    "BLEU",
    "Test set.",
    Sweep("window.size", (2, 3, 4)),
)
