"""Table 4 of Vu et al.: four systems on more languages."""

from collections.abc import Iterator
from dataclasses import replace

from anaphor.analysis.verdict import BOOTSTRAP
from anaphor.planning.plan import Plan
from anaphor.report.results import Score
from anaphor.report.scores import Grid, against_base_doc

_SYSTEMS = ("base-sent", "base-doc", "g-transformer", "trans-coref")


def _scores(plan: Plan) -> Iterator[Score]:
    for corpus in plan.target_corpora():
        yield from against_base_doc(plan, corpus, _SYSTEMS)


def _corpora(plan: Plan) -> list[str]:
    return [name for name in plan.corpora if name not in plan.main_corpora]


TABLE4 = Grid(_scores, significance=replace(BOOTSTRAP, level=0.01), corpora=_corpora).table(
    "Table 4: More languages", "System", "BLEU on the test set."
)
