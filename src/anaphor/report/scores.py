"""A grid of scores, stated once. What it needs, its cells and its notes all follow from that.

def _scores(plan: Plan) -> Iterator[Score]:
    for corpus in plan.target_corpora():
        baseline = plan.runs.named(corpus, "base-doc")
        for run in (baseline, plan.runs.named(corpus, "trans-coref")):
            yield Score(run.entry.label, corpus, run, "bleu", baseline=baseline)

TABLE4 = Grid(_scores).table("Table 4: More languages", "System", "BLEU on the test set.")
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from statistics import fmean

from anaphor.evaluation import METRICS
from anaphor.evaluation.metric import Counted, Counts, Scorer
from anaphor.evaluation.significance import (
    FEWEST_DOCUMENTS,
    RESAMPLES,
    TRIALS,
    SeededDifference,
    approximate_randomisation,
    paired_bootstrap,
)
from anaphor.experiment.run import Run
from anaphor.planning.plan import Plan
from anaphor.planning.targets import Sweep, Target
from anaphor.report.by_document import document_files, document_sums, mark_ties
from anaphor.report.flaws import Flaw, collapses, idle_heads, link_files, output_files
from anaphor.report.notes import beta_files, overlap_files, score_notes
from anaphor.report.plots import Plot
from anaphor.report.provenance import VU
from anaphor.report.results import Measure, Result, Score, Subset, never
from anaphor.report.table import Table

__all__ = [
    "BOOTSTRAP",
    "Grid",
    "Measure",
    "Result",
    "Score",
    "Significance",
    "Subset",
    "never",
    "why_missing",
]

_OVER_SEEDS = (
    "two-sided test over {units} and seeds: a paired bootstrap of the {units}, "
    f"{RESAMPLES:,} resamples, widened as a paired t-test by the variance between seeds"
)
_TOO_FEW = f"; of sentences, as there are under {FEWEST_DOCUMENTS} documents"


@dataclass(frozen=True)
class Significance:
    """The test of one run against another. Several seeds have their own, at the same level."""

    name: str
    p_value: Callable[[Counts, Counts, Scorer], float]
    level: float = 0.05
    units: str = "sentences"

    def test(self, ours: Sequence[Counts], theirs: Sequence[Counts], score: Scorer) -> float:
        """Each side has counts for each of its seeds."""
        if len(ours) == len(theirs) == 1:
            return self.p_value(ours[0], theirs[0], score)
        return SeededDifference.of(ours, theirs, score).p_value


BOOTSTRAP = Significance(f"two-sided paired bootstrap, {RESAMPLES:,} resamples", paired_bootstrap)
_OF_DOCUMENTS = Significance(
    f"two-sided, {TRIALS:,} random swaps of documents", approximate_randomisation, units="documents"
)


@dataclass(frozen=True)
class Grid:
    scores: Callable[[Plan], Iterable[Score]]
    paper: str = VU
    significance: Significance = BOOTSTRAP
    corpora: Callable[[Plan], list[str]] | None = None  # as a `Target` has them

    def table(self, title: str, corner: str, legend: str, sweep: Sweep | None = None) -> Target:
        def build(plan: Plan) -> Table:
            results = self.results(plan)
            notes = self.notes(plan, results, f"{legend} Best in bold.")
            return Table(title, corner, [result.cell(plan) for result in results], notes)

        return Target(self.needs, build, "table", sweep, self.corpora)

    def figure(self, title: str, x_label: str, y_label: str, legend: str, sweep: Sweep) -> Target:
        def build(plan: Plan) -> Plot:
            results = self.results(plan)
            points = [result.point(plan) for result in results]
            return Plot(title, x_label, y_label, points, self.notes(plan, results, legend))

        return Target(self.needs, build, "figure", sweep, self.corpora)

    def needs(self, plan: Plan) -> list[str]:
        files = []
        for score in self.scores(plan):
            if why_missing(plan, score):
                continue
            for run in filter(None, (score.run, _baseline(plan, score))):
                for seeded in plan.seeds.runs(run).values():
                    files += score.measure.files(plan, seeded, score.split)
                if score.measure.reads_output(plan, run):
                    files += output_files(plan, run, score.split)
            if score.subset:
                files.append(score.subset.file)
            files += beta_files(plan, score.run) + link_files(plan, score.run)
            files += overlap_files(plan, score) + document_files(plan, score)
        return list(dict.fromkeys(files))

    def results(self, plan: Plan) -> list[Result]:
        @cache
        def count(measure: Measure, run: Run, split: str) -> list[Counted]:
            return [measure.count(plan, each, split) for each in plan.seeds.runs(run).values()]

        @cache
        def collapses_of(measure: Measure, run: Run, split: str) -> list[Flaw]:
            return [*collapses(plan, run, split)] if measure.reads_output(plan, run) else []

        def result(score: Score) -> Result:
            if reason := why_missing(plan, score):
                return Result(score, note=reason)
            measure = score.measure
            ours = count(measure, score.run, score.split)
            if reason := _why_uncounted(ours):
                return Result(score, note=reason)
            rows = list(score.subset.rows(score.subset.file)) if score.subset else slice(None)
            counts = [each.counts[rows] for each in ours]
            if not len(counts[0]):
                return Result(score, note="there is no example of this kind")
            values = _values(counts, measure.score)
            measured = Result(
                score,
                round(fmean(values), measure.decimals),
                " / ".join(dict.fromkeys(each.signature for each in ours)),
                by_seed=dict(zip(plan.seeds.runs(score.run), values, strict=True)),
                flaws=[
                    *collapses_of(measure, score.run, score.split),
                    *idle_heads(plan, score.run),
                ],
                cases=METRICS[e].cases_in(counts[0])
                if isinstance(e := score.metric, str)
                else None,
                documents=document_sums(plan, score, rows, counts),
            )
            baseline = _baseline(plan, score)
            if baseline is None or _why_uncounted(theirs := count(measure, baseline, score.split)):
                return measured
            if (failed := collapses_of(measure, baseline, score.split)) or measured.collapsed:
                return replace(measured, baseline_collapses=failed)
            rivals = [each.counts[rows] for each in theirs]
            if measured.documents:
                rivals = document_sums(plan, score, rows, rivals)
                return self._tested(measured, _OF_DOCUMENTS, measured.documents, rivals)
            tested = self._tested(measured, self.significance, counts, rivals)
            return replace(tested, test=tested.test + _TOO_FEW * len(document_files(plan, score)))

        results = _mark_best([result(score) for score in self.scores(plan)])
        return mark_ties(results, _OF_DOCUMENTS.test, self.significance.level)

    def notes(self, plan: Plan, results: Sequence[Result], legend: str) -> list[str]:
        return score_notes(plan, results, legend, self.paper, self.significance.level)

    def _tested(
        self, result: Result, how: Significance, ours: Sequence[Counts], theirs: Sequence[Counts]
    ) -> Result:
        score = result.score.measure.score
        p_value = how.test(ours, theirs, score)
        test = how.name if len(ours) == len(theirs) == 1 else _OVER_SEEDS.format(units=how.units)
        lead = fmean(result.by_seed.values()) - fmean(_values(theirs, score))
        arrow = "↑" if result.score.measure.merit(lead) > 0 else "↓"
        mark = arrow * (p_value < self.significance.level)
        return replace(result, p_value=p_value, mark=mark, test=test)


def why_missing(plan: Plan, score: Score) -> str | None:
    """Return the reason for an n/a that is known before anything has run."""
    corpus, metric, row = score.run.corpus, score.metric, plan.runs.row(score.run)
    reads_ahead = row.recipe and row.recipe.window.ahead > 0
    if score.run.is_output and not score.is_contrastive and score.split != "test":
        return f"{score.run.label} has translations of the test set only"
    if score.is_contrastive and not _can_score(plan, score.run):
        return f"{score.run.label} cannot score given translations"
    return (
        score.missing
        or plan.why_no.run(corpus, score.run.system)
        or plan.why_no.split(corpus, score.split)
        or (plan.why_no.metric(corpus, metric) if isinstance(metric, str) else None)
        or (plan.why_no.future(corpus, score.split) if reads_ahead else None)
    )


def _can_score(plan: Plan, run: Run) -> bool:
    own = plan.experiment.engine_settings(run.system)
    return plan.runs.row(run).scores and not (own and (own.server or own.whole_documents))


def _baseline(plan: Plan, score: Score) -> Run | None:
    run = score.baseline
    if run is None or (score.is_contrastive and not _can_score(plan, run)):
        return None
    return None if plan.why_no.run(run.corpus, run.system) else run


def _why_uncounted(seeds: Iterable[Counted]) -> str | None:
    """One seed that failed spoils the cell: a mean over the rest would not be like its rivals'."""
    return next((each.missing for each in seeds if each.missing), None)


def _values(seeds: Iterable[Counts], score: Scorer) -> list[float]:
    return [float(score(counts.sum(0))) for counts in seeds]


def _mark_best(results: Sequence[Result]) -> list[Result]:
    """Values that print alike share the mark, unless none is worse. A collapsed one is no rival."""

    def merit(result: Result) -> float | None:
        value = result.value
        return None if value is None or result.collapsed else result.score.measure.merit(value)

    rivals: dict[Hashable, set[float]] = {each.score.rivalry: set() for each in results}
    for each in results:
        if (own := merit(each)) is not None:
            rivals[each.score.rivalry].add(own)
    best = {key: max(merits) for key, merits in rivals.items() if len(merits) > 1}
    return [
        replace(each, best=(each.score.rivalry, merit(each)) in best.items()) for each in results
    ]
