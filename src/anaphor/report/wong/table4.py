"""Table 4 of Wong et al.: the models of Table 3 on pronoun metrics."""

from __future__ import annotations

from collections.abc import Iterator

from anaphor.evaluation import METRICS
from anaphor.planning.plan import Plan
from anaphor.report.scores import Score
from anaphor.report.wong.comparison import BASELINES, Comparison, run_of


def _scores(plan: Plan) -> Iterator[Score]:
    for corpus in plan.target_corpora():
        for system in (*BASELINES, "han-next", "han-prev"):
            run = run_of(plan, corpus, system)
            for metric in ("apt", "pronoun-precision", "pronoun-recall", "pronoun-f1", "crc"):
                yield Score(run.entry.label, METRICS[metric].label, run, metric, section=corpus)


TABLE4 = Comparison("Table 4: Pronoun metrics", "System", "On the test set.", _scores).target
