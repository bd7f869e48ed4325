"""Table 6 of Wong et al.: the next sentence on the cataphora suite and its subsets."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from anaphor.evaluation import METRICS
from anaphor.evaluation.pronouns.cataphora import PARTS_OF_SPEECH, read_subsets
from anaphor.planning.plan import Plan
from anaphor.report.scores import Score, Subset
from anaphor.report.wong.comparison import BASELINES, BLEUS, Comparison, run_of
from anaphor.report.wong.suite_tables import on_the_suite


def _subset(plan: Plan, corpus: str, name: str) -> Subset:
    return Subset(name, plan.paths.subsets(corpus), lambda path: read_subsets(path)[name])


def _scores(plan: Plan) -> Iterator[Score]:
    for metric, corpus in product(BLEUS, plan.target_corpora()):
        section = f"{corpus}, {METRICS[metric].label}"
        subsets = {name: _subset(plan, corpus, name) for name in PARTS_OF_SPEECH}
        for system in (*BASELINES, "han-next"):
            run = run_of(plan, corpus, system)
            for column, subset in {"Cataphora": None, **subsets}.items():
                yield Score(run.entry.label, column, run, metric, subset=subset, section=section)


TABLE6 = on_the_suite(
    Comparison(
        "Table 6: The next sentence on the cataphora suite",
        "System",
        "BLEU on held-out sentences with a pronoun whose postcedent is in the next sentence, "
        "and on subsets by its part of speech, which overlap.",
        _scores,
    )
)
