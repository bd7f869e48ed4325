"""Table 9 of Vu et al.: training on clusters that have lost some of their mentions."""

from __future__ import annotations

from collections.abc import Iterator

from anaphor.planning.plan import Plan, Sweep
from anaphor.report.scores import Grid, Score

_PLAIN, _RERANKED = "Without reranking", "With reranking"


def _scores(plan: Plan) -> Iterator[Score]:
    for corpus in plan.target_corpora():
        baseline = plan.runs.named(corpus, "base-doc")
        yield Score(baseline.entry.label, _PLAIN, baseline, baseline=baseline, section=corpus)
        for share in plan.target_values():
            row = f"Trans+COREF, {100 * share:g}% pruned"
            for column, system in ((_PLAIN, "trans-coref"), (_RERANKED, "trans-coref-rr")):
                run = plan.runs.named(corpus, system, {"annotation.prune": share})
                yield Score(row, column, run, setting=share, baseline=baseline, section=corpus)


TABLE9 = Grid(_scores).table(
    "Table 9: Pruned clusters",
    "System",
    "BLEU on the test set. Mentions are dropped at random, and each cluster keeps two.",
    Sweep("annotation.prune", (0, 0.1, 0.2, 0.3, 0.5)),
)
