"""A comparison's tables: overall, by phenomenon, by domain, and the outputs' problems."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from anaphor.analysis import prose
from anaphor.analysis.comparison import MUDA, PHENOMENA, Comparison
from anaphor.analysis.verdict import FEWEST_DOCUMENTS
from anaphor.evaluation import BY_PRONOUN, METRICS
from anaphor.evaluation.checks import KINDS
from anaphor.evaluation.significance import RESAMPLES, by_document
from anaphor.report.comparison.answer import is_phenomenon, leading_metric, ranked
from anaphor.report.csv_files import NOT_AVAILABLE
from anaphor.report.table import Cell, Table, cases_text, grouped


def score_tables(comparison: Comparison) -> dict[str, Table]:
    """Return them by id. Their cells hold every score, and the first explains the marks of all."""
    metrics = comparison.verdicts
    groups = {
        ("overall", "Overall"): [name for name in metrics if not is_phenomenon(name)],
        ("phenomena", "By phenomenon"): [name for name in metrics if name in PHENOMENA],
        ("muda", "By MuDA's tags"): [name for name in metrics if name in MUDA],
        ("pronouns", "By pronoun"): [name for name in metrics if name.startswith(BY_PRONOUN)],
    }
    tables = {name: _scores(comparison, title, ids) for (name, title), ids in groups.items() if ids}
    name, first = next(iter(tables.items()))
    return tables | {name: replace(first, notes=[*_key(comparison), *first.notes])}


def domain_table(comparison: Comparison, domains: Sequence[str]) -> Table | None:
    """`domains` has that of each document."""
    if len({*domains}) < 2 or (name := leading_metric(comparison)) is None:
        return None
    metric, cells = METRICS[name], []
    sums = {
        system: by_document(counted.counts, comparison.segments.documents)
        for system in _systems(comparison)
        if not (counted := comparison.counted[name][system]).missing
    }
    rivals = ranked(comparison, name)
    for domain in sorted({*domains}):
        inside = np.equal(domains, domain)
        column = f"{domain or 'other'} ({inside.sum()})"
        values = {system: float(metric.score(sums[system][inside].sum(0))) for system in sums}
        best = None
        if len(rivals) > 1 and not comparison.judge(name).has_too_few(
            [sums[system][inside] for system in rivals]
        ):
            best = (max if metric.higher_is_better else min)(rivals, key=values.__getitem__)
        for system, value in values.items():
            cells.append(Cell(system, column, prose.figure(metric, value), {}, system == best))
    note = (
        f"In parentheses: the number of documents. From {FEWEST_DOCUMENTS} on, the best is bold, "
        "with no test."
    )
    return Table(f"{metric.label} by domain", "System", cells, [note])


def problem_table(comparison: Comparison) -> Table | None:
    """Count each output's problems by kind, if there are any."""
    tallies = {
        system: Counter(problem.kind for problem in comparison.problems[system])
        for system in _systems(comparison)
    }
    kinds = [kind for kind in KINDS if any(tally[kind] for tally in tallies.values())]
    cells = [
        Cell(system, kind.capitalize(), f"{tally[kind]:,}", {"system": system, "problem": kind})
        for system, tally in tallies.items()
        for kind in kinds
    ]
    note = (
        f"How many lines are {prose.listed([KINDS[kind] for kind in kinds])}. A shift counts once, "
        "and so does a problem of the whole output. With --out, problems.csv lists them all."
    )
    return Table("Problems", "System", cells, [note]) if cells else None


def _systems(comparison: Comparison) -> list[str]:
    """The best first, in the same order in every table. Several baselines each head the systems
    that are tested against them."""
    if len({*comparison.baselines.values()}) > 1:
        heads = [*dict.fromkeys(_head(comparison, system) for system in comparison.outputs)]
        return sorted(
            comparison.outputs,
            key=lambda system: (heads.index(_head(comparison, system)), system not in heads),
        )
    metric = leading_metric(comparison)
    return list(
        dict.fromkeys([*(ranked(comparison, metric) if metric else []), *comparison.outputs])
    )


def _head(comparison: Comparison, system: str) -> str:
    """Return the baseline under which a system stands. One that has none stands under itself."""
    return comparison.baselines.get(system, system)


def _scores(comparison: Comparison, title: str, metrics: Sequence[str]) -> Table:
    systems = _systems(comparison)
    cells = [_cell(comparison, metric, system) for metric in metrics for system in systems]
    if len({*comparison.baselines.values()}) > 1:
        cells = [replace(cell, section=f"Against {_head(comparison, cell.row)}") for cell in cells]
    return Table(title, "System", cells, [*_about(comparison, metrics)])


def _cell(comparison: Comparison, name: str, system: str) -> Cell:
    metric, verdict = METRICS[name], comparison.verdicts[name][system]
    record = comparison.record(name, system)
    if verdict.value is None:
        return Cell(system, metric.label, NOT_AVAILABLE, record | {"value": NOT_AVAILABLE})
    text = prose.figure(metric, verdict.value)
    aside = prose.NO_RANK if system in comparison.unranked else prose.interval(metric, verdict)
    return Cell(system, metric.label, text, record, verdict.best, prose.mark(verdict), aside=aside)


def _key(comparison: Comparison) -> list[str]:
    judges = {metric: comparison.judge(metric) for metric in comparison.verdicts}
    judged = [
        (judge, verdict)
        for metric, judge in judges.items()
        for verdict in comparison.verdicts[metric].values()
    ]
    notes = prose.marks_note(judged, prose.baseline_name(comparison.baselines))
    if units := next((judge.units for judge, verdict in judged if verdict.low is not None), None):
        notes.append(f"In parentheses: the 95% interval, from {RESAMPLES:,} resamples of {units}.")
    if cut := [name for name, output in comparison.outputs.items() if output.was_cut]:
        notes.append(f"The documents of {prose.names(cut)} were cut at the reference's lines.")
    return notes


def _about(comparison: Comparison, metrics: Sequence[str]) -> Iterator[str]:
    missing = []
    has_several = bool(comparison.segments.other_references)
    for name in metrics:
        metric = METRICS[name]
        records = [comparison.record(name, system) for system in comparison.outputs]
        if scored := [record for record in records if record["value"] is not None]:
            parts = [
                metric.about,
                "" if metric.higher_is_better else "lower is better",
                "first reference only" * (has_several and not metric.reads_all_references),
                cases_text(record["cases"] for record in scored),
                *dict.fromkeys(record["signature"] for record in scored),
            ]
            yield f"{metric.label}: {'; '.join(filter(None, parts))}."
        missing += [(record["note"], metric.label) for record in records if record["value"] is None]
    for reason, labels in grouped(missing).items():
        verb = "are" if len(labels) > 1 else "is"
        yield f"{prose.listed(labels)} {verb} {NOT_AVAILABLE}: {reason}."
