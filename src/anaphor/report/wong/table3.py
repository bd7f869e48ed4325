"""Table 3 of Wong et al.: the next sentence against the previous one, in BLEU."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product

from anaphor.evaluation import METRICS
from anaphor.planning.plan import Plan
from anaphor.report.scores import Score
from anaphor.report.wong.comparison import BASELINES, BLEUS, Comparison, Rival, run_of


def bleu_by_corpus(systems: Sequence[str], plan: Plan) -> Iterator[Score]:
    """A row for each of the target's corpora, and a column for each baseline and system."""
    for metric, corpus in product(BLEUS, plan.target_corpora()):
        label = METRICS[metric].label
        for system in (*BASELINES, *systems):
            run = run_of(plan, corpus, system)
            yield Score(corpus, run.entry.label, run, metric, section=label, group=(metric, corpus))


TABLE3 = Comparison(
    "Table 3: The next sentence and the previous one as context",
    "Corpus",
    "BLEU on the test set.",
    partial(bleu_by_corpus, ["han-next", "han-prev"]),
    [Rival("previous", "‡", "HAN (previous)", partial(run_of, system="han-prev"))],
).target
