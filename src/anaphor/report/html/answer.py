"""What an experiment's main table comes to, in plain words."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import permutations
from pathlib import Path

from anaphor.analysis import prose
from anaphor.analysis.comparison import Comparison
from anaphor.analysis.verdict import Verdict
from anaphor.core.languages import language_name
from anaphor.evaluation import METRICS
from anaphor.experiment.run_name import Run
from anaphor.planning.plan import Plan
from anaphor.report.csv_files import NOT_AVAILABLE
from anaphor.report.table import Cell, Table, plural

_CHOSEN, _WRITTEN = "pronoun-accuracy", "gender"
_MOST_METRICS = 3
_EFFECTS = {  # by whether it has a significant gain, and a significant loss
    (True, False): "Context helps",
    (False, True): "Context harms",
    (True, True): "Context both helps and harms",
    (False, False): "Nothing shows that context helps",
}


def answers(plan: Plan, table: Table, judged: Mapping[str, Comparison]) -> Iterator[str]:
    """Yield a paragraph for each corpus of a table like Table 3. `judged` has their cases."""
    columns: dict[str, dict[str, list[Cell]]] = {}
    for cell in table.cells:
        by_metric = columns.setdefault(cell.record["corpus"], {})
        if cell.text != NOT_AVAILABLE:
            by_metric.setdefault(cell.record["metric"], []).append(cell)
    for corpus, by_metric in columns.items():
        src, tgt = (language_name(plan.lang(corpus, side)) for side in ("src", "tgt"))
        kind = ", synthetic text" if plan.experiment.corpora[corpus].synthetic else ""
        # After the first, only the metrics that ask about context.
        chosen = [
            name
            for number, name in enumerate(by_metric)
            if not number or METRICS[name].suite or METRICS[name].cases
        ][:_MOST_METRICS]
        effects = [*_context_effects(plan, {name: by_metric[name] for name in chosen})]
        rankings = [_ranking(corpus, name, by_metric[name]) for name in chosen]
        found = [*effects, *rankings[: 1 if effects else None]]
        if _CHOSEN in chosen:
            best = max(by_metric[_CHOSEN], key=lambda cell: cell.record["value"])
            found.append(_chosen_and_written(best, judged))
        found = found or ["There is no score; the table's notes say why."]
        yield " ".join([f"{src} to {tgt} ({corpus}{kind}).", *found])


def with_written_pronouns(table: Table, judged: Mapping[str, Comparison]) -> Table:
    """Set beside each contrastive score of pronouns how many the system writes right."""
    cells = [
        replace(cell, aside=f"{cell.aside} (writes {written.value:.1f})".strip())
        if (written := _written(cell, judged))
        else cell
        for cell in table.cells
    ]
    if cells == [*table.cells]:
        return table
    note = (
        f"{METRICS[_CHOSEN].label}: how often the model scores the right one of some given "
        "translations highest. “Writes” is the percentage of pronouns in its own translation of "
        "the test set that agree with their antecedent in an earlier line."
    )
    return replace(table, cells=cells, notes=[*table.notes, note])


def _ranking(corpus: str, metric: str, cells: Sequence[Cell]) -> str:
    verdicts = {cell.row: cell.verdict for cell in cells}
    baselines = {cell.row: Run.parse(corpus, cell.record["baseline"]).label for cell in cells}
    return " ".join(prose.ranking(METRICS[metric], verdicts, baselines))


def _context_effects(plan: Plan, columns: Mapping[str, Sequence[Cell]]) -> Iterator[str]:
    """Say what context does, wherever the table tests a system against itself without any."""
    gains: dict[tuple[str, str], dict[str, int]] = {}
    for metric, cells in columns.items():
        for reader, blind in permutations(cells, 2):
            if _differ_in_context(plan, reader.record["run"], blind.record["run"]):
                gains.setdefault((reader.row, blind.row), {}).update(_gain(metric, reader, blind))
    for (reader_name, blind_name), signs in gains.items():
        if signs:
            effect = _EFFECTS[1 in signs.values(), -1 in signs.values()]
            against = f"against {blind_name}, which reads none"
            yield f"{effect}: {against}, {reader_name} {prose.listed([*signs])}."


def _differ_in_context(plan: Plan, reader: str, blind: str) -> bool:
    """Whether two rows are one system, with context and without. A model folder and a user's own
    engine may read context unasked."""
    ours, theirs = map(plan.experiment.engine_settings, (reader, blind))
    if not (ours and theirs):
        return (reader, blind) == ("base-doc", "base-sent")
    may_read = Path(theirs.model).is_dir() or (":" in theirs.model and not theirs.server)
    reads = ours.context or ours.whole_documents or (may_read and ours.context is None)
    is_blind = theirs.context == 0 or (theirs.context is None and not may_read)
    alike = replace(ours, context=theirs.context, whole_documents=False) == theirs
    return bool(reads and is_blind and alike)


def _gain(name: str, reader: Cell, blind: Cell) -> dict[str, int]:
    """Put a tested difference in words, with its sign if it is significant, and else with 0."""
    metric, ours, theirs = METRICS[name], reader.verdict, blind.verdict
    pairs = permutations([reader, blind])
    tests = [
        cell.verdict for cell, other in pairs if cell.record["baseline"] == other.record["run"]
    ]
    if not (tests and ours.ranked and theirs.ranked):
        return {}
    gain = ((ours.value or 0) - (theirs.value or 0)) * (1 if metric.higher_is_better else -1)
    verb = "loses" if gain < 0 else "gains"
    words = f"{verb} {prose.figure(metric, abs(gain))} in {metric.label}"
    return (
        {words: 1 if gain > 0 else -1} if tests[0].change else {f"{words} (which may be chance)": 0}
    )


def _written(cell: Cell, judged: Mapping[str, Comparison]) -> Verdict | None:
    """Return how a system's own pronouns fare, if the cell is its choice among given ones."""
    comparison = judged.get(cell.record.get("corpus", ""))
    if not comparison or cell.record.get("metric") != _CHOSEN:
        return None
    verdict = comparison.verdicts.get(_WRITTEN, {}).get(cell.row)
    return verdict if verdict and verdict.value is not None else None


def _chosen_and_written(cell: Cell, judged: Mapping[str, Comparison]) -> str:
    choice = f"“{METRICS[_CHOSEN].label}” is a choice among given translations"
    if not (written := _written(cell, judged)):
        return f"{choice}, and not what a system writes."
    return (
        f"{choice}: {cell.row} scores {cell.text} there, and in its own translation of the test "
        f"set writes {written.value:.1f}% of {plural(written.cases or 0, 'such pronoun')} right."
    )
