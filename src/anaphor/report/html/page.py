"""An experiment's page: its own results first, then the papers' tables, figures and claims."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

from anaphor.analysis.comparison import Comparison
from anaphor.core.atomic import write_text
from anaphor.core.errors import AnaphorError
from anaphor.experiment.run_name import Run
from anaphor.planning.plan import Plan, Target
from anaphor.planning.targets import build_target, exhibits, files_of
from anaphor.report.claims import vu, wong
from anaphor.report.claims.claim import Claim, Finding, examine
from anaphor.report.colours import system_colours
from anaphor.report.comparison.changes import change_table
from anaphor.report.csv_files import NOT_AVAILABLE, read_records
from anaphor.report.html.answer import answers, with_written_pronouns
from anaphor.report.html.curves import learning_curves
from anaphor.report.html.exhibits import figure_exhibit, table_exhibit
from anaphor.report.html.origin import origin_of
from anaphor.report.html.rendering import render
from anaphor.report.html.sentences import comparisons, sentence_files, sentence_samples
from anaphor.report.provenance import shown_seed_notes
from anaphor.report.published.papers import Paper, load_paper
from anaphor.report.table import Table
from anaphor.report.targets import OF_VU, OF_WONG
from anaphor.systems.registry import SYSTEMS

_BOTH = Paper("Both papers", "What neither of them measured", {})


@dataclass(frozen=True)
class Page:
    """`contents` has the values that page.html is filled with."""

    contents: Mapping[str, Any]

    def save(self, files: Mapping[str, str]) -> None:
        write_text(files["html"], render("page.html", **self.contents))


def gather(plan: Plan) -> Page:
    """Collect all that the page shows, from tables and figures that have been built."""
    if not (shown := exhibits(plan, plan.target)):
        raise AnaphorError(
            "no table or figure has been built with these corpora, systems and seeds",
            "Build one first, or name it too, as in: run table3 report-built",
        )
    judged, colours = comparisons(plan), _colours(plan)
    results = {
        name: _table(plan, name) for name in ("table3", *plan.experiment.tables) if name in shown
    }
    rest = [name for name in shown if name not in results]
    records = [*chain(*(read_records(files_of(plan, name)["csv"]) for name in shown))]
    scored = (row for row in records if row.get("run") and row.get("value") != NOT_AVAILABLE)
    runs = [Run.parse(row["corpus"], row["run"]) for row in scored]
    named = {record.get("corpus") for record in records}
    contents = {
        "plan": plan,
        "answers": [*answers(plan, results["table3"], judged)] if "table3" in results else [],
        "results": [
            table_exhibit(plan, name, with_written_pronouns(table, judged))
            for name, table in results.items()
        ],
        "changes": [*_change_tables(plan, judged)],
        "systems": {run.entry.label: run.entry.about for run in runs if run.entry.about},
        "colours": colours,
        "samples": sentence_samples(plan, judged, colours),
        "curves": learning_curves(plan, runs, colours),
        "chapters": [
            _chapter(plan, "vu", [name for name in rest if name in OF_VU], vu.CLAIMS, shown),
            _chapter(plan, "wong", [name for name in rest if name in OF_WONG], wong.CLAIMS, shown),
            _chapter(
                plan, "both", [name for name in rest if name not in OF_VU | OF_WONG], (), shown
            ),
        ],
        "origin": origin_of(plan, [corpus for corpus in plan.corpora if corpus in named]),
        "has_backbone": any(plan.settings(corpus).backbone for corpus in plan.corpora),
        "seeds": plan.seeds.numbers(plan.corpora[0]),
        "one_seed": " ".join(shown_seed_notes(plan, plan.corpora)),
    }
    return Page(contents)


def _table(plan: Plan, name: str) -> Table:
    # Only the Table knows its rows and columns; its CSV is a plain list of cells.
    table = build_target(plan, name)
    assert isinstance(table, Table)
    return table


def _change_tables(plan: Plan, judged: Mapping[str, Comparison]) -> Iterator[dict[str, Any]]:
    """Yield the cases that were fixed and broken, in each corpus."""
    for corpus, comparison in judged.items():
        if table := change_table(comparison):
            cells = [
                replace(cell, record={**cell.record, "corpus": corpus}) for cell in table.cells
            ]
            notes = [*table.notes, *shown_seed_notes(plan, [corpus])]
            table = replace(table, title=f"{table.title}: {corpus}", cells=cells, notes=notes)
            yield table_exhibit(plan, f"changes-{corpus}", table)


def _chapter(
    plan: Plan, paper: str, targets: Sequence[str], claims: Sequence[Claim], built: Sequence[str]
) -> dict[str, Any]:
    """Return all that concerns one paper, or both. `tally` counts its claims by their verdicts."""
    findings = [
        examine(claim, plan) if claim.target in built else Finding(claim, {}, is_built=False)
        for claim in claims
    ]
    tally = Counter({"supported": 0, "contradicted": 0, "inconclusive": 0})
    tally.update(finding.verdict.value for finding in findings)
    return {
        "name": paper,
        "paper": _BOTH if paper == "both" else load_paper(paper),
        "findings": findings,
        "tally": tally,
        "exhibits": [
            table_exhibit(plan, name, _table(plan, name))
            if plan.targets[name].kind == "table"
            else figure_exhibit(plan, name)
            for name in targets
        ],
    }


def _colours(plan: Plan) -> dict[str, str]:
    """A run with other settings has its system's."""
    rows = [
        Run.parse(corpus, row)
        for corpus in plan.corpora
        for row in sorted(plan.experiment.all_rows)
    ]
    rows += [*map(plan.seeds.shown, chain(*map(plan.runs.listed, plan.main_corpora)))]
    colours = system_colours(run.entry.label for run in rows)
    ours = system_colours(SYSTEMS[name].label for name in SYSTEMS)
    return ours | colours | {run.label: colours[run.entry.label] for run in rows}


REPORT = Target(sentence_files, gather, "page")
REPORT_BUILT = Target(sentence_files, gather, "page", only_built=True)
