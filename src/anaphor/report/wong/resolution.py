"""Figures 1 and 3 of Wong et al.: how far away the pronouns are resolved that need context."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product

from anaphor.evaluation.pronouns.resolution import ANAPHORIC, CATAPHORIC
from anaphor.planning.plan import Plan, Target
from anaphor.report.plots import Plot, Point
from anaphor.report.provenance import WONG, origin_notes
from anaphor.report.wong.census import LEGEND, Census, pronoun_files, reasons

_WINDOWS = range(1, 11)


def _figure(number: int, corpora: Callable[[Plan], list[str]]) -> Target:
    def build(plan: Plan) -> Plot:
        censuses = [_census(plan, corpus) for corpus in corpora(plan)]
        notes = [*origin_notes(plan, corpora(plan), WONG), LEGEND]
        notes += [_summary(census) for census in censuses if not census.missing]
        return Plot(
            f"Figure {number}: Intersentential pronouns by resolution window",
            "Window (sentences away)",
            "Intersentential pronouns (%)",
            [point for census in censuses for point in _points(plan, census)],
            notes + reasons(censuses),
            bars=True,
        )

    return Target(lambda plan: pronoun_files(plan, corpora(plan)), build, "figure")


def _census(plan: Plan, corpus: str) -> Census:
    census = Census.take(plan, corpus)
    if census.missing or _intersentential(census):
        return census
    return replace(census, missing="the annotator resolves no pronoun in another sentence")


def _intersentential(census: Census) -> int:
    return census.count(ANAPHORIC) + census.count(CATAPHORIC)


def _points(plan: Plan, census: Census) -> Iterator[Point]:
    for kind, window in product((ANAPHORIC, CATAPHORIC), _WINDOWS):
        count = census.windows[kind, window]
        share = None if census.missing else round(100 * count / _intersentential(census), 2)
        record = census.record(plan, kind, share, count, window)
        yield Point(kind.title(), window, share, record, census.corpus)


def _summary(census: Census) -> str:
    beyond = sum(count for (_, window), count in census.windows.items() if window > _WINDOWS[-1])
    return (
        f"{census.corpus}: {_intersentential(census):,} intersentential pronouns, {beyond:,} of "
        f"them beyond {_WINDOWS[-1]} sentences. The next sentence resolves "
        f"{census.windows[CATAPHORIC, 1]:,} of the {census.count(CATAPHORIC):,} cataphoric ones."
    )


FIGURE1 = _figure(1, lambda plan: plan.target_corpora()[:1])
FIGURE3 = _figure(3, lambda plan: plan.target_corpora())
