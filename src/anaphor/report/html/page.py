"""An experiment's page: its own results first, then the papers' tables, figures and claims."""

from __future__ import annotations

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
from anaphor.report.claims.rules import Verdict
from anaphor.report.colours import system_colours
from anaphor.report.comparison.changes import change_table
from anaphor.report.csv_files import NOT_AVAILABLE, read_records
from anaphor.report.html.answer import answers, with_written_pronouns
from anaphor.report.html.curves import learning_curves
from anaphor.report.html.exhibits import FigureExhibit, TableExhibit
from anaphor.report.html.origin import Origin
from anaphor.report.html.rendering import render
from anaphor.report.html.sentences import comparisons, sentence_files, sentence_samples
from anaphor.report.provenance import shown_seed_notes
from anaphor.report.published.papers import Paper, PublishedTable, load_paper
from anaphor.report.table import Table
from anaphor.report.targets import OF_VU, OF_WONG
from anaphor.systems.registry import SYSTEMS


@dataclass(frozen=True)
class Chapter:
    """All that concerns one paper, or both."""

    name: str
    paper: Paper
    findings: Sequence[Finding]
    tables: Sequence[TableExhibit]
    figures: Sequence[FigureExhibit]

    @property
    def has_exhibits(self) -> bool:
        return bool(self.tables or self.figures)

    @property
    def tally(self) -> Counter[str]:
        """How many of the paper's claims have each outcome."""
        tally = Counter(dict.fromkeys((each.value for each in Verdict), 0))
        tally.update(each.outcome for each in self.findings)
        return tally


@dataclass(frozen=True)
class Page:
    plan: Plan
    results: Sequence[TableExhibit]  # Table 3, and the experiment's own
    answers: Sequence[str]
    systems: Mapping[str, str]  # what each is, by its label
    colours: Mapping[str, str]
    chapters: Sequence[Chapter]
    curves: Mapping[str, Any]
    samples: Sequence[Mapping[str, Any]]
    origin: Origin
    changes: Sequence[TableExhibit]  # the cases that were fixed and broken, in each corpus

    @classmethod
    def gather(cls, plan: Plan) -> Page:
        """Collect all that the page shows, from tables and figures that have been built."""
        if not (shown := exhibits(plan, plan.target)):
            raise AnaphorError(
                "no table or figure has been built with these corpora, systems and seeds",
                "Build one first, or name it too, as in: run table3 report-built",
            )
        vu_paper, own = load_paper("vu"), ["table3", *plan.experiment.tables]
        results = [_table(plan, name, vu_paper) for name in own if name in shown]
        judged = comparisons(plan)
        opening = [*answers(plan, results[0].table, judged)] if "table3" in shown else []
        results = [
            replace(result, table=with_written_pronouns(result.table, judged)) for result in results
        ]
        both = Paper("Both papers", "What neither of them measured", {})
        rest = [name for name in shown if name not in own]
        chapters = [
            _chapter(plan, "vu", vu_paper, vu.CLAIMS, shown, rest),
            _chapter(plan, "wong", load_paper("wong"), wong.CLAIMS, shown, rest),
            _chapter(plan, "both", both, (), shown, rest),
        ]
        records = [*chain(*(read_records(files_of(plan, name)["csv"]) for name in shown))]
        runs, colours = [*_scored_runs(records)], _colours(plan)
        named = {each.get("corpus") for each in records}
        return cls(
            plan,
            results,
            opening,
            {run.entry.label: run.entry.about for run in runs if run.entry.about},
            colours,
            chapters,
            learning_curves(plan, runs, colours),
            sentence_samples(plan, judged, colours),
            Origin.gather(plan, [each for each in plan.corpora if each in named]),
            [*_change_tables(plan, judged)],
        )

    def save(self, files: Mapping[str, str]) -> None:
        write_text(files["html"], self.to_html())

    def to_html(self) -> str:
        plan = self.plan
        return render(
            "page.html",
            **vars(self),
            has_backbone=any(plan.settings(each).backbone for each in plan.corpora),
            seeds=plan.seeds.numbers(plan.corpora[0]),
            one_seed=" ".join(shown_seed_notes(plan, plan.corpora)),
        )


def _table(plan: Plan, name: str, paper: Paper) -> TableExhibit:
    # Only the Table knows its rows and columns; its CSV is a plain list of cells.
    table = build_target(plan, name)
    assert isinstance(table, Table)
    return TableExhibit.of(plan, name, table, paper.tables.get(name, PublishedTable()))


def _change_tables(plan: Plan, judged: Mapping[str, Comparison]) -> Iterator[TableExhibit]:
    for corpus, comparison in judged.items():
        if table := change_table(comparison):
            cells = [
                replace(cell, record={**cell.record, "corpus": corpus}) for cell in table.cells
            ]
            notes = [*table.notes, *shown_seed_notes(plan, [corpus])]
            table = replace(table, title=f"{table.title}: {corpus}", cells=cells, notes=notes)
            yield TableExhibit.of(plan, f"changes-{corpus}", table, PublishedTable())


def _chapter(
    plan: Plan,
    name: str,
    paper: Paper,
    claims: Sequence[Claim],
    shown: Sequence[str],
    unplaced: Sequence[str],
) -> Chapter:
    own = [target for target in unplaced if _chapter_of(target) == name]
    return Chapter(
        name,
        paper,
        [examine(e, plan, paper) if e.target in shown else Finding.unbuilt(e) for e in claims],
        [_table(plan, target, paper) for target in own if plan.targets[target].kind == "table"],
        [FigureExhibit.of(plan, target) for target in own if plan.targets[target].kind == "figure"],
    )


def _chapter_of(target: str) -> str:
    return "vu" if target in OF_VU else "wong" if target in OF_WONG else "both"


def _colours(plan: Plan) -> dict[str, str]:
    """A run with other settings has its system's."""
    rows = [
        Run.parse(each, row) for each in plan.corpora for row in sorted(plan.experiment.all_rows)
    ]
    rows += [*map(plan.seeds.shown, chain(*map(plan.runs.listed, plan.main_corpora)))]
    colours = system_colours(run.entry.label for run in rows)
    ours = system_colours(SYSTEMS[name].label for name in SYSTEMS)
    return ours | colours | {run.label: colours[run.entry.label] for run in rows}


def _scored_runs(records: Sequence[Mapping[str, str]]) -> Iterator[Run]:
    for record in records:
        if record.get("run") and record.get("value") != NOT_AVAILABLE:
            yield Run.parse(record["corpus"], record["run"])


REPORT = Target(sentence_files, Page.gather, "page")
REPORT_BUILT = Target(sentence_files, Page.gather, "page", only_built=True)
