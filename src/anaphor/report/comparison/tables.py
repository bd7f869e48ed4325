"""A comparison's tables: overall, by phenomenon, by domain, and the lines lost or added."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import asdict

import numpy as np

from anaphor.analysis.compare import LEVEL, MUDA, PHENOMENA, Comparison, Row
from anaphor.evaluation import BY_PRONOUN, METRICS
from anaphor.evaluation.significance import RESAMPLES, TRIALS, by_document
from anaphor.report.comparison.answer import is_phenomenon, leading_metric
from anaphor.report.csv_files import NOT_AVAILABLE
from anaphor.report.table import TIED, Cell, Table, cases_text


def score_tables(comparison: Comparison) -> dict[str, Table]:
    """Return them by id. Their cells hold every row of the comparison."""
    metrics = comparison.counts
    groups = {
        ("overall", "Overall"): [each for each in metrics if not is_phenomenon(each)],
        ("phenomena", "By phenomenon"): [each for each in metrics if each in PHENOMENA],
        ("muda", "By MuDA's tags"): [each for each in metrics if each in MUDA],
        ("pronouns", "By pronoun"): [each for each in metrics if each.startswith(BY_PRONOUN)],
    }
    return {name: _scores(comparison, title, own) for (name, title), own in groups.items() if own}


def domain_table(comparison: Comparison, domains: Sequence[str]) -> Table | None:
    """`domains` has that of each document."""
    if len({*domains}) < 2 or (name := leading_metric(comparison)) is None:
        return None
    metric, cells = METRICS[name], []
    sums = {
        system: by_document(comparison.counts[name][system], comparison.segments.documents)
        for system in _systems(comparison)
        if system in comparison.counts[name]
    }
    for domain in sorted({*domains}):
        own = np.equal(domains, domain)
        column = f"{domain or 'other'} ({own.sum()})"
        values = {system: float(metric.score(each[own].sum(0))) for system, each in sums.items()}
        sound = [value for system, value in values.items() if system not in comparison.collapses]
        best = (max if metric.higher_is_better else min)(sound)
        for system, value in values.items():
            cells.append(Cell(system, column, f"{value:.{metric.decimals}f}", {}, value == best))
    note = "In parentheses: the number of documents. Best in bold, with no test."
    return Table(f"{metric.label} by domain", "System", cells, [note])


def length_table(comparison: Comparison) -> Table:
    def cells(system: str) -> Iterator[Cell]:
        output = comparison.outputs[system]
        omitted, added = output.omissions_and_additions(comparison.segments.references)
        yield Cell(system, "Omissions", str(omitted), {})
        yield Cell(system, "Additions", str(added), {})
        yield Cell(system, "Cut into lines", "yes" if output.was_cut else "no", {})

    note = (
        "An omission is a line under a third as long as its reference, and an addition one over "
        "twice as long. An output of whole documents was cut at the reference's lines."
    )
    found = [cell for system in _systems(comparison) for cell in cells(system)]
    return Table("Omissions and additions", "System", found, [note])


def _systems(comparison: Comparison) -> list[str]:
    """The best first, in the same order in every table."""
    metric = leading_metric(comparison)
    ranked = [row.system for row in comparison.ranked(metric)] if metric else []
    return list(dict.fromkeys([*ranked, *comparison.outputs]))


def _scores(comparison: Comparison, title: str, metrics: Sequence[str]) -> Table:
    order, rows = _systems(comparison), comparison.by_metric()
    cells = [
        _cell(comparison, row)
        for metric in metrics
        for row in sorted(rows[metric], key=lambda row: order.index(row.system))
    ]
    about = [note for metric in metrics for note in _about(metric, rows[metric])]
    return Table(title, "System", cells, [_key(comparison), *about])


def _cell(comparison: Comparison, row: Row) -> Cell:
    metric, ranked = METRICS[row.metric], comparison.ranked(row.metric)
    record = {key: "" if value is None else value for key, value in asdict(row).items()}
    if row.value is None:
        return Cell(row.system, metric.label, NOT_AVAILABLE, record | {"value": NOT_AVAILABLE})
    is_best = len(ranked) > 1 and not row.note and row.value == ranked[0].value
    lead = comparison.lead(row)
    mark = TIED * (row.tied_with_best and len(ranked) > 1 and not is_best)
    mark += "↑" if lead > 0 else "↓" if lead < 0 else ""
    digits, to = max(0, metric.decimals - 1), " to " if (row.low or 0) < 0 else "–"
    interval = "" if row.low is None else f"({row.low:.{digits}f}{to}{row.high:.{digits}f})"
    text = f"{row.value:.{metric.decimals}f}"
    return Cell(row.system, metric.label, text, record, is_best, mark, aside=interval)


def _key(comparison: Comparison) -> str:
    units = "documents" if comparison.draws_documents else "lines"
    return (
        f"Best in bold. {TIED}: tied with the best, after Holm's correction for all pairs of "
        f"systems. ↑ and ↓: better and worse than {comparison.baseline}, uncorrected. Both are at "
        f"p < {LEVEL}, from {TRIALS:,} random swaps of {units}. In parentheses: the 95% interval, "
        f"from {RESAMPLES:,} resamples of {units}."
    )


def _about(name: str, rows: Sequence[Row]) -> Iterator[str]:
    metric = METRICS[name]
    if scored := [row for row in rows if row.value is not None]:
        parts = [
            metric.about,
            "" if metric.higher_is_better else "lower is better",
            cases_text(row.cases or 0 for row in scored),
            *dict.fromkeys(row.signature for row in scored),
        ]
        yield f"{metric.label}: {'; '.join(filter(None, parts))}."
    for reason in dict.fromkeys(row.note for row in rows if row.value is None):
        yield f"{metric.label} is {NOT_AVAILABLE}: {reason}."
