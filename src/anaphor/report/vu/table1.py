"""Table 1 of Vu et al.: the size of each corpus, and how many clusters its windows hold."""

from itertools import product

from anaphor.data.arrays import read_arrays
from anaphor.experiment.schema import SPLITS
from anaphor.planning.plan import Plan, Target
from anaphor.report.provenance import corpus_record, origin_notes, reasons_for_na
from anaphor.report.table import Cell, Table

_COLUMNS = {
    "documents": ("Documents", ","),
    "samples": ("Samples", ","),
    "src-subwords": ("Source subwords", ","),
    "tgt-subwords": ("Target subwords", ","),
    "clusters": ("Clusters", ".2f"),
    "dropped-mentions": ("Dropped mentions", ","),
}


def _statistics(plan: Plan, corpus: str, split: str) -> dict[str, float]:
    text = read_arrays(plan.paths.text(corpus, split))
    separators = len(text["positions"])
    statistics: dict[str, float] = {
        "documents": int((text["positions"] == 0).sum()),
        "samples": int(text["scored"].sum()),
        "src-subwords": len(text["src_ids"]) - separators,
        "tgt-subwords": len(text["tgt_ids"]) - separators,
    }
    if not plan.why_no.clusters(corpus):
        mentions = read_arrays(plan.mentions(corpus, split))
        statistics["clusters"] = round(float(mentions["clusters"].mean()), 2)
        statistics["dropped-mentions"] = int(mentions["dropped"].sum())
    return statistics


def _build(plan: Plan) -> Table:
    corpora, cells = plan.target_corpora(), []
    for corpus, split in product(corpora, SPLITS):
        statistics = _statistics(plan, corpus, split)
        for name, (heading, style) in _COLUMNS.items():
            reason = None if name in statistics else plan.why_no.clusters(corpus)
            record = corpus_record(
                plan, corpus, reason, split=split, metric=name, value=statistics.get(name)
            )
            cells.append(Cell.of(f"{corpus} {split}", heading, record, style))
    legend = (
        "A sample is the window around one scored sentence. Clusters: the annotator's mean for a "
        "window. A mention is dropped if it is too long or leaves its sentence."
    )
    missing = reasons_for_na((corpus, plan.why_no.clusters(corpus)) for corpus in corpora)
    notes = [*origin_notes(plan, corpora), legend, *missing]
    return Table("Table 1: Statistics of the corpora", "Corpus", cells, notes)


TABLE1 = Target(
    lambda plan: plan.prepared_files(plan.target_corpora()),
    _build,
    corpora=lambda plan: plan.corpora,
)
