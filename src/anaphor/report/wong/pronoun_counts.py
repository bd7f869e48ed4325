"""Table 2 and Figures 1 and 3 of Wong et al.: where pronouns are resolved, and how far away."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import product

from anaphor.evaluation.pronouns.resolution import (
    ANAPHORIC,
    CATAPHORIC,
    KINDS,
    THIRD_PERSON,
    Pronoun,
    read_pronouns,
)
from anaphor.planning.inputs.pronouns import why_no_pronouns
from anaphor.planning.plan import Plan, Target
from anaphor.report.plots import Plot
from anaphor.report.provenance import WONG, corpus_record, origin_notes, reasons_for_na
from anaphor.report.table import Cell, Table

_LEGEND = (
    "English pronouns of the validation and test sets whose cluster has a mention that is no "
    "pronoun. The nearest such mention resolves each; of two equally near, the earlier."
)


@dataclass(frozen=True)
class Census:
    """`windows` counts the pronouns of each kind and distance. `missing` says why it is empty."""

    corpus: str
    windows: Counter[tuple[str, int]]
    missing: str | None

    @classmethod
    def take(cls, plan: Plan, corpus: str, only: Callable[[Pronoun], bool] | None = None) -> Census:
        """Count all pronouns, or `only` some."""
        windows = Counter(
            (pronoun.kind, abs(pronoun.distance))
            for path in _pronoun_files(plan, [corpus])
            for pronoun in filter(only, read_pronouns(path))
        )
        missing = _why_no_census(plan, corpus) or "the annotator resolves no such pronoun"
        return cls(corpus, windows, None if windows else missing)

    def count(self, *kinds: str) -> int:
        """Return how many pronouns are of some kinds, at any distance."""
        return sum(count for (kind, _), count in self.windows.items() if kind in kinds)

    def record(
        self, plan: Plan, metric: str, share: float, count: int, window: int | str = ""
    ) -> dict[str, object]:
        """Return a row of the CSV."""
        found = {"value": share, "count": "" if self.missing else count}
        return corpus_record(
            plan, self.corpus, self.missing, metric=metric, setting=window, **found
        )


def _pronoun_files(plan: Plan, corpora: Iterable[str]) -> list[str]:
    return [
        plan.paths.pronouns(corpus, split)
        for corpus in corpora
        if not _why_no_census(plan, corpus)
        for split in _splits(plan, corpus)
    ]


def _why_no_census(plan: Plan, corpus: str) -> str | None:
    return why_no_pronouns(plan, corpus) or plan.why_no.future(corpus, "test")


def _splits(plan: Plan, corpus: str) -> list[str]:
    """A source that serves as both splits is counted once."""
    valid = plan.source(corpus, "valid")
    return ["test"] if valid and valid == plan.source(corpus, "test") else ["valid", "test"]


def _column(plan: Plan, census: Census, section: str, prefix: str = "") -> Iterator[Cell]:
    for kind in KINDS:
        count = census.count(kind)
        share = round(100 * count / max(census.windows.total(), 1), 1)
        record = census.record(plan, prefix + kind, share, count)
        yield Cell.of(kind.title(), census.corpus, record, ".1f", section)


def _build_table(plan: Plan) -> Table:
    corpora = plan.target_corpora()
    cells: list[Cell] = []
    totals, missing = [], {}
    for corpus in corpora:
        every = Census.take(plan, corpus)
        third = Census.take(plan, corpus, lambda pronoun: pronoun.word.lower() in THIRD_PERSON)
        true = Census.take(plan, corpus, lambda pronoun: pronoun.is_cataphor)
        cells += _column(plan, every, "All pronouns")
        cells += _column(plan, third, "Third person", "third-person-")
        missing[corpus] = third.missing
        if every.windows:
            totals.append(
                f"{corpus}: {every.windows.total():,} pronouns, {third.windows.total():,} of them "
                f"in the third person. Of the {third.count(CATAPHORIC):,} cataphoric ones among "
                f"those, {true.windows.total():,} have no antecedent."
            )
    legend = (
        f"In percent. {_LEGEND} The paper has no third-person rows; they leave out the long chains "
        'of "I", "we" and "you", which one wrong link can resolve.'
    )
    notes = [*origin_notes(plan, corpora, WONG), legend, *totals, *reasons_for_na(missing.items())]
    return Table("Table 2: Types of pronoun", "Pronoun", cells, notes)


TABLE2 = Target(lambda plan: _pronoun_files(plan, plan.target_corpora()), _build_table)


_WINDOWS = range(1, 11)
_INTERSENTENTIAL = ANAPHORIC, CATAPHORIC


def _figure(number: int, corpora: Callable[[Plan], list[str]]) -> Target:
    def build(plan: Plan) -> Plot:
        censuses = [_census(plan, corpus) for corpus in corpora(plan)]
        notes = [*origin_notes(plan, corpora(plan), WONG), _LEGEND]
        notes += [_summary(census) for census in censuses if not census.missing]
        return Plot(
            f"Figure {number}: Intersentential pronouns by resolution window",
            "Window (sentences away)",
            "Intersentential pronouns (%)",
            [bar for census in censuses for bar in _bars(plan, census)],
            notes + reasons_for_na((census.corpus, census.missing) for census in censuses),
            bars=True,
        )

    return Target(lambda plan: _pronoun_files(plan, corpora(plan)), build, "figure")


def _census(plan: Plan, corpus: str) -> Census:
    census = Census.take(plan, corpus)
    if census.missing or census.count(*_INTERSENTENTIAL):
        return census
    return replace(census, missing="the annotator resolves no pronoun in another sentence")


def _bars(plan: Plan, census: Census) -> Iterator[Cell]:
    for kind, window in product(_INTERSENTENTIAL, _WINDOWS):
        count = census.windows[kind, window]
        share = round(100 * count / max(census.count(*_INTERSENTENTIAL), 1), 2)
        yield Cell.of(kind.title(), census.corpus, census.record(plan, kind, share, count, window))


def _summary(census: Census) -> str:
    beyond = sum(count for (_, window), count in census.windows.items() if window > _WINDOWS[-1])
    return (
        f"{census.corpus}: {census.count(*_INTERSENTENTIAL):,} intersentential pronouns, "
        f"{beyond:,} of them beyond {_WINDOWS[-1]} sentences. Cataphoric ones: "
        f"{census.count(CATAPHORIC):,}, of which the next sentence resolves "
        f"{census.windows[CATAPHORIC, 1]:,}."
    )


FIGURE1 = _figure(1, lambda plan: plan.target_corpora()[:1])
FIGURE3 = _figure(3, lambda plan: plan.target_corpora())
