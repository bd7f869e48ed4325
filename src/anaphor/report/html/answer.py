"""What an experiment's main table comes to, in plain words."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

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
    label = METRICS[metric].label
    if (best := next((cell for cell in cells if cell.best), None)) is None:
        return f"{cells[0].row} has {cells[0].text} in {label}, and no system leads."
    opening = f"{best.row} leads in {label} with {best.text}"
    baseline = Run.parse(corpus, str(best.record["baseline"])).label
    if best.row == baseline:
        worse = sum("↓" in cell.mark for cell in cells)
        return f"{opening}; {worse} of the other {len(cells) - 1} are significantly worse."
    theirs = next((cell for cell in cells if cell.row == baseline), None)
    if theirs is None or best.record["p_value"] == "":
        return f"{opening}."
    verdict = "is significant" if "↑" in best.mark else "may be chance"
    return f"{opening}, against {theirs.text} for {baseline}; that gap {verdict}."
