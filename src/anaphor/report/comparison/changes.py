"""How many cases each system fixed and broke against its baseline, as a table and in words."""

from __future__ import annotations

from collections.abc import Iterator

from anaphor.analysis import prose
from anaphor.analysis.compare import Comparison
from anaphor.evaluation import METRICS
from anaphor.evaluation.discourse.cases import BROKEN, FIXED
from anaphor.report.table import Cell, Table

# The metrics whose cases are the same for every system, with what those are.
_CASES = {
    "gender": "pronouns that an earlier line decides",
    "pronoun-choice": "pronouns in all",
    "formality": "lines that address the reader",
}
_TESTS = {"better": "a significant gain", "worse": "a significant loss", "": "which may be chance"}


def change_table(comparison: Comparison) -> Table | None:
    """Return it if any system is tested on cases."""
    metrics, cells = _metrics(comparison), []
    for system, baseline in comparison.tested.items():
        for metric in metrics:
            counts, verdict = (
                comparison.changes(metric, system),
                comparison.verdicts[metric][system],
            )
            for change, outcome in ((FIXED, "better"), (BROKEN, "worse")):
                record = {"system": system, "baseline": baseline, "metric": metric}
                cell = Cell(
                    system,
                    f"{METRICS[metric].label}: {change}",
                    f"{counts[change]:,}",
                    record | {"change": change, "count": counts[change], "cases": verdict.cases},
                    mark=prose.ARROWS[outcome] * (verdict.change == outcome),
                    section=f"Against {baseline}",
                )
                cells.append(cell)
    if not cells:
        return None
    against = prose.baseline_name(comparison.baselines)
    totals = [f"{_total(comparison, metric):,} {_CASES[metric]}" for metric in metrics]
    note = (
        f"A case is fixed if it is right and was not in {against}, and broken the other way round. "
        f"There are {prose.listed(totals)}. An arrow marks a significant gain or loss."
    )
    return Table("Cases fixed and broken", "System", cells, [note])


def changes_in_words(comparison: Comparison) -> list[str]:
    """Return a paragraph for each system. Of many, only the clearest are told."""
    metrics, systems = _metrics(comparison), [*comparison.tested]

    def p_value(system: str) -> float:
        verdicts = (comparison.verdicts[metric][system] for metric in metrics)
        return min(verdict.p_value or 1 if verdict.ranked else 1 for verdict in verdicts)

    if not metrics:
        return []
    told = sorted(systems, key=p_value)[: prose.MOST_NAMES]
    paragraphs = [" ".join(_sentences(comparison, name)) for name in systems if name in told]
    if rest := len(systems) - len(told):
        paragraphs.append(f"The table has what {rest} more fixed and broke.")
    return paragraphs


def _sentences(comparison: Comparison, system: str) -> Iterator[str]:
    subject = f"Against {comparison.baselines[system]}, {system}"
    for metric in _metrics(comparison):
        counts, verdict = comparison.changes(metric, system), comparison.verdicts[metric][system]
        test = "too few to judge" if verdict.too_few else _TESTS[verdict.change]
        yield (
            f"{subject} fixed {counts[FIXED]:,} and broke {counts[BROKEN]:,} of the "
            f"{verdict.cases:,} {_CASES[metric]}"
            + (f", {test}." if counts[FIXED] != counts[BROKEN] else ".")
        )
        subject = "It"


def _metrics(comparison: Comparison) -> list[str]:
    return [metric for metric in _CASES if metric in comparison.case_metrics]


def _total(comparison: Comparison, metric: str) -> int:
    return max(verdict.cases or 0 for verdict in comparison.verdicts[metric].values())
