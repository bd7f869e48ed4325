"""Table 8 of Wong et al.: a corpus's own test set, and another's (in the paper, Voita et al.'s)."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from anaphor.planning.plan import Plan
from anaphor.report.scores import Score
from anaphor.report.wong.comparison import Comparison
from anaphor.report.wong.table3 import bleu_by_corpus


def _scores(plan: Plan) -> Iterator[Score]:
    for own in bleu_by_corpus(["han-next", "han-prev"], plan):
        yield replace(own, row=f"{own.row}, own")
        yield replace(
            own,
            row=f"{own.row}, external",
            split="external",
            group=(own.group, "external"),
        )


TABLE8 = Comparison(
    "Table 8: The corpus's own test set and an external one",
    "Test set",
    "BLEU. The paper's external set is that of Voita et al. (2018).",
    _scores,
).target
