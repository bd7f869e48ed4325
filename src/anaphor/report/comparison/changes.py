"""How many cases each system fixed and broke against its baseline, as a table and in words."""

from __future__ import annotations

from collections.abc import Iterator

from anaphor.analysis import prose
from anaphor.analysis.compare import Comparison
from anaphor.evaluation import METRICS
from anaphor.evaluation.discourse.cases import BROKEN, FIXED
from anaphor.report.table import Cell, Table, plural

# The metrics whose cases are the same for every system, with what those are.
_CASES = {
    "gender": ("pronoun", "whose antecedent is in an earlier line"),
    "pronoun-choice": ("pronoun", "in all"),
    "formality": ("line", "with a form of address"),
}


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
    totals = [_cases(comparison, metric) for metric in metrics]
    note = (
        f"A case is fixed if it is right and was not in {against}, and broken the other way round. "
        f"The text has {prose.listed(totals)}. An arrow marks a significant gain or loss."
    )
    return Table("Cases fixed and broken", "System", cells, [note])


def changes_in_words(comparison: Comparison) -> list[str]:
    """Return a paragraph for each system. Of many, only the clearest are told."""
    if not (metrics := _metrics(comparison)):
        return []

    def p_value(system: str) -> float:
        verdicts = (comparison.verdicts[metric][system] for metric in metrics)
        return min((v.p_value for v in verdicts if v.ranked and v.p_value is not None), default=1)

    systems = [*comparison.tested]
    told = sorted(systems, key=p_value)[: prose.MOST_NAMES]
    paragraphs = [" ".join(_sentences(comparison, name)) for name in systems if name in told]
    if rest := len(systems) - len(told):
        paragraphs.append(f"The table of cases has those counts for {plural(rest, 'more system')}.")
    return paragraphs


def _sentences(comparison: Comparison, system: str) -> Iterator[str]:
    subject = f"Against {comparison.baselines[system]}, {system}"
    for metric in _metrics(comparison):
        counts, verdict = comparison.changes(metric, system), comparison.verdicts[metric][system]
        fixed, broken = counts[FIXED], counts[BROKEN]
        outcome = "gain" if fixed > broken else "loss"
        if fixed == broken:
            ending = ""
        elif verdict.too_few:
            ending = ", too few to judge by"
        elif verdict.change:
            ending = f", a significant {outcome}"
        else:
            ending = f", a {outcome} that may be chance"
        cases = _cases(comparison, metric)
        yield f"{subject} fixed {fixed:,} and broke {broken:,} of {cases}{ending}."
        subject = "It"


def _metrics(comparison: Comparison) -> list[str]:
    return [metric for metric in _CASES if metric in comparison.case_metrics]


def _cases(comparison: Comparison, metric: str) -> str:
    """Say how many there are, and what."""
    count = max(verdict.cases or 0 for verdict in comparison.verdicts[metric].values())
    noun, kind = _CASES[metric]
    return f"{plural(count, noun)} {kind}"
