"""Tables 1 and 7 of Wong et al.: the sentences and document length of each split."""

from collections.abc import Iterator, Mapping

from anaphor.corpus.stored import read_documents
from anaphor.planning.plan import Plan, Target
from anaphor.report.provenance import WONG, corpus_record, origin_notes, reasons_for_na
from anaphor.report.table import Cell, Table

_HEADINGS = {"train": "Training", "valid": "Validation", "test": "Test"}

_LEGEND = "Sentences: those that are translated. Document length: the mean, in sentences."


def _sizes_table(title: str, splits: Mapping[str, str], legend: str = "") -> Target:
    """`splits` gives each split's heading."""

    def needs(plan: Plan) -> list[str]:
        return [
            plan.paths.documents(corpus, split)
            for corpus in plan.target_corpora()
            for split in splits
            if not plan.why_no.split(corpus, split)
        ]

    def build(plan: Plan) -> Table:
        corpora = plan.target_corpora()
        cells = [
            cell
            for corpus in corpora
            for split, heading in splits.items()
            for cell in _cells(plan, corpus, split, heading)
        ]
        reasons = reasons_for_na((cell.row, cell.record["note"]) for cell in cells)
        notes = [*origin_notes(plan, corpora, WONG), f"{_LEGEND} {legend}".strip(), *reasons]
        return Table(title, "Corpus", cells, notes)

    return Target(needs, build)


def _cells(plan: Plan, corpus: str, split: str, heading: str) -> Iterator[Cell]:
    reason = plan.why_no.split(corpus, split)
    values = {} if reason else _sizes(plan.paths.documents(corpus, split))
    for metric, section in (("sentences", "Sentences"), ("document-length", "Document length")):
        record = corpus_record(
            plan, corpus, reason, split=split, metric=metric, value=values.get(metric)
        )
        yield Cell.of(corpus, heading, record, section=section)


def _sizes(path: str) -> dict[str, float]:
    sizes = [(len(document.src), len(document.scored)) for document in read_documents(path)]
    return {
        "sentences": sum(scored for _, scored in sizes),
        "document-length": round(sum(length for length, _ in sizes) / max(len(sizes), 1), 1),
    }


TABLE1 = _sizes_table("Table 1: Sentences and document lengths", _HEADINGS)


TABLE7 = _sizes_table(
    "Table 7: Sentences and document lengths, with an external test set",
    {**_HEADINGS, "external": "External test"},
    "External test: what is left of it without the sentences of the training and validation sets. "
    "The paper's is that of Voita et al. (2018).",
)
