"""Table 2 of Wong et al.: the shares of intrasentential, anaphoric and cataphoric pronouns."""

from __future__ import annotations

from collections.abc import Iterator

from anaphor.evaluation.pronouns.resolution import CATAPHORIC, KINDS, THIRD_PERSON
from anaphor.planning.plan import Plan, Target
from anaphor.report.csv_files import NOT_AVAILABLE
from anaphor.report.provenance import WONG, origin_notes
from anaphor.report.table import Cell, Table
from anaphor.report.wong.census import LEGEND, Census, pronoun_files, reasons


def _column(plan: Plan, census: Census, section: str, prefix: str = "") -> Iterator[Cell]:
    for kind in KINDS:
        count = census.count(kind)
        share = None if census.missing else round(100 * count / census.windows.total(), 1)
        text = NOT_AVAILABLE if share is None else f"{share:.1f}"
        record = census.record(plan, prefix + kind, share, count)
        yield Cell(kind.title(), census.corpus, text, record, section=section)


def _build(plan: Plan) -> Table:
    corpora = plan.target_corpora()
    cells: list[Cell] = []
    totals, missing = [], []
    for corpus in corpora:
        every = Census.take(plan, corpus)
        third = Census.take(plan, corpus, lambda pronoun: pronoun.word.lower() in THIRD_PERSON)
        true = Census.take(plan, corpus, lambda pronoun: pronoun.is_cataphor)
        cells += _column(plan, every, "All pronouns")
        cells += _column(plan, third, "Third person", "third-person-")
        missing += reasons([third])
        if every.windows:
            totals.append(
                f"{corpus}: {every.windows.total():,} pronouns, {third.windows.total():,} of them "
                f"in the third person. Of the {third.count(CATAPHORIC):,} cataphoric ones among "
                f"those, {true.windows.total():,} have no antecedent."
            )
    legend = (
        f"In percent. {LEGEND} The paper has no third-person rows; they leave out the long chains "
        'of "I", "we" and "you", which one wrong link can resolve.'
    )
    notes = [*origin_notes(plan, corpora, WONG), legend, *totals, *missing]
    return Table("Table 2: Types of pronoun", "Pronoun", cells, notes)


TABLE2 = Target(lambda plan: pronoun_files(plan, plan.target_corpora()), _build)
