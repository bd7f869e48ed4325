"""Table 2 of Wong et al.: the shares of intrasentential, anaphoric and cataphoric pronouns."""

from __future__ import annotations

from collections.abc import Iterator

from anaphor.pipeline.plan import Plan
from anaphor.pipeline.stages.pronouns import KINDS
from anaphor.report.provenance import WONG, origin_notes
from anaphor.report.table import NOT_AVAILABLE, Cell, Table
from anaphor.report.target import Target
from anaphor.report.wong.census import LEGEND, Census, pronoun_files, reasons

_TARGET = "cataphora-table2"


def _column(plan: Plan, census: Census) -> Iterator[Cell]:
    for kind in KINDS:
        count = census.count(kind)
        share = None if census.missing else round(100 * count / census.windows.total(), 1)
        text = NOT_AVAILABLE if share is None else f"{share:.1f}"
        yield Cell(kind.title(), census.corpus, text, census.record(plan, kind, share, count))


def _build(plan: Plan) -> Table:
    corpora = plan.target_corpora(_TARGET)
    censuses = [Census.take(plan, corpus) for corpus in corpora]
    notes = [*origin_notes(plan, corpora, WONG), f"In percent. {LEGEND}"]
    if totals := [f"{c.windows.total():,} in {c.corpus}" for c in censuses if not c.missing]:
        notes.append(f"Pronouns: {'; '.join(totals)}.")
    cells = [cell for census in censuses for cell in _column(plan, census)]
    return Table("Table 2: Types of pronoun", "Pronoun", cells, notes + reasons(censuses))


TABLE2 = Target(lambda plan: pronoun_files(plan, plan.target_corpora(_TARGET)), _build)
