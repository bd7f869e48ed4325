"""Table 4 of Vu et al.: four systems on more languages."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from anaphor.analysis.verdict import BOOTSTRAP
from anaphor.planning.plan import Plan
from anaphor.report.scores import Grid, Score


def _scores(plan: Plan) -> Iterator[Score]:
    for corpus in plan.target_corpora():
        baseline = plan.runs.named(corpus, "base-doc")
        for system in ("base-sent", "base-doc", "g-transformer", "trans-coref"):
            run = plan.runs.named(corpus, system)
            yield Score(run.entry.label, corpus, run, baseline=baseline)


def _corpora(plan: Plan) -> list[str]:
    return [name for name in plan.corpora if name not in plan.main_corpora]


TABLE4 = Grid(_scores, significance=replace(BOOTSTRAP, level=0.01), corpora=_corpora).table(
    "Table 4: More languages", "System", "BLEU on the test set."
)
