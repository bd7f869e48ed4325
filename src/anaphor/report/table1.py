"""Table 1 of Vu et al.: the size of each corpus, and how many clusters its windows hold."""

from __future__ import annotations

from anaphor.pipeline.experiment import SPLITS
from anaphor.pipeline.plan import Plan
from anaphor.report.provenance import origin, origin_notes
from anaphor.report.table import Cell, Table
from anaphor.report.target import Target
from anaphor.training.arrays import read_arrays

_COLUMNS = {
    "documents": "Documents",
    "samples": "Samples",
    "src-subwords": "Source subwords",
    "tgt-subwords": "Target subwords",
    "clusters": "Clusters",
    "dropped-mentions": "Dropped mentions",
}


def _needs(plan: Plan) -> list[str]:
    kinds = plan.paths.text, plan.paths.mentions
    return [path(corpus, split) for corpus in plan.corpora for split in SPLITS for path in kinds]


def _statistics(plan: Plan, corpus: str, split: str) -> dict[str, float]:
    text = read_arrays(plan.paths.text(corpus, split))
    mentions = read_arrays(plan.paths.mentions(corpus, split))
    separators = len(text["positions"])
    return {
        "documents": int((text["positions"] == 0).sum()),
        "samples": int(text["scored"].sum()),
        "src-subwords": len(text["src_ids"]) - separators,
        "tgt-subwords": len(text["tgt_ids"]) - separators,
        "clusters": round(float(mentions["clusters"].mean()), 2),
        "dropped-mentions": int(mentions["dropped"].sum()),
    }


def _build(plan: Plan) -> Table:
    cells = [
        Cell(
            f"{corpus} {split}",
            _COLUMNS[name],
            f"{value:.2f}" if isinstance(value, float) else f"{value:,}",
            {"corpus": corpus, "split": split, "metric": name, "value": value}
            | origin(plan, corpus),
        )
        for corpus in plan.corpora
        for split in SPLITS
        for name, value in _statistics(plan, corpus, split).items()
    ]
    legend = (
        "A sample is the window that ends on one sentence. Clusters: the annotator's mean for a "
        "window. A mention is dropped if it is too long or leaves its sentence."
    )
    notes = [*origin_notes(plan, plan.corpora), legend]
    return Table("Table 1: Statistics of the corpora", "Corpus", cells, notes)


TABLE1 = Target(_needs, _build)
