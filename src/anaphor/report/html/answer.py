"""What an experiment's main table comes to, in plain words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from anaphor.analysis import prose
from anaphor.core.languages import language_name
from anaphor.evaluation import METRICS
from anaphor.experiment.run import Run
from anaphor.planning.plan import Plan
from anaphor.report.csv_files import NOT_AVAILABLE
from anaphor.report.table import Cell, Table


def answers(plan: Plan, table: Table) -> Iterator[str]:
    """Yield a paragraph for each corpus of a table like Table 3."""
    columns: dict[str, dict[str, list[Cell]]] = {}
    for cell in table.cells:
        corpus, metric = (str(cell.record[key]) for key in ("corpus", "metric"))
        own = columns.setdefault(corpus, {})
        if cell.text != NOT_AVAILABLE:
            own.setdefault(metric, []).append(cell)
    for corpus, by_metric in columns.items():
        src, tgt = (language_name(plan.lang(corpus, side)) for side in ("src", "tgt"))
        kind = ", synthetic text" if plan.experiment.corpora[corpus].synthetic else ""
        # After the first, only the metrics that ask about context.
        chosen = [
            name
            for number, name in enumerate(by_metric)
            if not number or METRICS[name].suite or METRICS[name].cases
        ]
        found = [_sentence(corpus, name, by_metric[name]) for name in chosen[:3]]
        found = found or ["There is no score; the table's notes say why."]
        yield " ".join([f"{src} to {tgt} ({corpus}{kind}).", *found])


def _sentence(corpus: str, metric: str, cells: Sequence[Cell]) -> str:
    verdicts = {cell.row: cell.verdict for cell in cells if cell.verdict}
    baselines = {cell.row: Run.parse(corpus, str(cell.record["baseline"])).label for cell in cells}
    return " ".join(prose.ranking(METRICS[metric], verdicts, baselines))
