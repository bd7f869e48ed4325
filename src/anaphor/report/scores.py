"""A grid of scores, stated once. What it needs, its cells and its notes all follow from that.

vu/table4.py is the shortest example.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import numpy as np

from anaphor.analysis.prose import warning_note
from anaphor.analysis.verdict import (
    BOOTSTRAP,
    BY_DOCUMENT,
    Judge,
    Seeds,
    Significance,
    document_of_each,
)
from anaphor.corpus.stored import read_documents
from anaphor.evaluation.metric import Counted
from anaphor.experiment.run_name import Run
from anaphor.planning.plan import Plan, Sweep, Target
from anaphor.report.flaws import Flaw, idle_heads, link_files, output_files, output_flaws
from anaphor.report.footnotes import beta_files, overlap_files, score_notes
from anaphor.report.plots import Plot
from anaphor.report.provenance import VU
from anaphor.report.results import NO_EXAMPLE, Result, Score
from anaphor.report.table import Cell, Table, grouped


@dataclass(frozen=True)
class Grid:
    """`significance` is the paper's test, which an experiment has to ask for. Without `ranks`, no
    score is called the best or tied with it.

    `cells` shows a result, with any facts beside it. Those and `more_notes` may read `more_files`.
    """

    scores: Callable[[Plan], Iterable[Score]]
    paper: str = VU
    significance: Significance = BOOTSTRAP
    corpora: Callable[[Plan], list[str]] | None = None  # as a `Target` has them
    ranks: bool = True
    cells: Callable[[Plan, Result], Iterable[Cell]] = lambda plan, result: [result.cell(plan)]
    more_notes: Callable[[Plan], Iterable[str]] = lambda _: ()
    more_files: Callable[[Plan], Iterable[str]] = lambda _: ()

    def table(self, title: str, corner: str, legend: str, sweep: Sweep | None = None) -> Target:
        """Return the target that shows the scores as a table. `corner` heads its rows."""

        def build(plan: Plan) -> Table:
            return Table(title, corner, *self.contents(plan, legend))

        return Target(self.needs, build, "table", sweep, self.corpora)

    def figure(
        self, title: str, x_label: str, y_label: str, legend: str, sweep: Sweep, x: str = "setting"
    ) -> Target:
        """Return the target that plots the scores over the values of `sweep`, or over another
        column `x` of their records."""

        def build(plan: Plan) -> Plot:
            contents = replace(self, ranks=False).contents(plan, legend)
            return Plot(title, x_label, y_label, *contents, x=x)

        return Target(self.needs, build, "figure", sweep, self.corpora)

    def contents(self, plan: Plan, legend: str) -> tuple[list[Cell], list[str]]:
        """Return the cells, and the notes that stand under them."""
        results = self.results(plan)
        cells = [cell for result in results for cell in self.cells(plan, result)]
        return cells, self.notes(plan, results, legend)

    def needs(self, plan: Plan) -> list[str]:
        """Return the files that the scores, their tests and their notes read."""
        files = []
        for score in self.scores(plan):
            if why_missing(plan, score):
                continue
            for run in filter(None, (score.run, _baseline(plan, score))):
                for seeded in plan.seeds.runs(run).values():
                    files += score.measure.files(plan, seeded, score.split)
                if score.measure.reads_output:
                    files += output_files(plan, run, score.split)
            if score.subset:
                files.append(score.subset.file)
            files += beta_files(plan, score.run) + link_files(plan, score.run)
            files += overlap_files(plan, score)
            if not score.is_contrastive:
                files.append(plan.paths.documents(score.run.corpus, score.split))
        return list(dict.fromkeys([*files, *self.more_files(plan)]))

    def results(self, plan: Plan) -> list[Result]:
        """Return one for each score, in their order."""
        scores, stored = [*self.scores(plan)], _Stored(plan)
        results, measured = {}, []
        for place, score in enumerate(scores):
            if reason := why_missing(plan, score) or stored.why_uncounted(score, score.run):
                results[place] = Result(score, note=reason)
            else:
                measured.append((score.rivalry if self.ranks else place, place))
        for places in grouped(measured).values():
            rivals = [scores[place] for place in places]
            results.update(zip(places, self._judged(stored, rivals), strict=True))
        return [results[place] for place in range(len(scores))]

    def notes(self, plan: Plan, results: Sequence[Result], legend: str) -> list[str]:
        """Return what stands under the table or figure."""
        return [*score_notes(plan, results, legend, self.paper), *self.more_notes(plan)]

    def _judged(self, stored: _Stored, scores: Sequence[Score]) -> Iterator[Result]:
        """The scores differ only in their runs and baselines."""
        plan, first = stored.plan, scores[0]
        rivals = [score.run for score in scores]
        baselines = {
            score.run: baseline
            for score in scores
            if (baseline := _baseline(plan, score)) and not stored.why_uncounted(first, baseline)
        }
        counts = {run: stored.counts(first, run) for run in (*rivals, *baselines.values())}
        flaws = {run: stored.flaws(first, run) for run in counts}
        spoiling = {run: [flaw for flaw in flaws[run] if flaw.spoils] for run in counts}
        judge = judge_of(plan, first, len(counts[first.run][0]), self.significance)
        unranked = [run for run in counts if spoiling[run]]
        verdicts = judge.verdicts(counts, baselines, unranked, rivals)
        for score in scores:
            run = score.run
            counted = stored.counted(score, run)
            warnings = (Flaw(warning_note(seed)) for seed in counted if seed.warning)
            yield Result(
                score,
                verdicts[run],
                judge,
                " / ".join(dict.fromkeys(seed.signature for seed in counted)),
                flaws=[*flaws[run], *idle_heads(plan, run), *warnings],
                baseline_flaws=spoiling[baselines[run]] if run in baselines else (),
            )


def against_base_doc(
    plan: Plan, corpus: str, systems: Iterable[str], changes: Mapping[str, object] | None = None
) -> Iterator[Score]:
    """Yield each system's BLEU in the corpus's column, tested against Base Doc with the same
    `changes` of settings."""
    baseline = plan.runs.named(corpus, "base-doc", changes)
    for system in systems:
        run = plan.runs.named(corpus, system, changes)
        yield Score(run.entry.label, corpus, run, baseline=baseline)


class _Stored:
    """What a table's runs have left in files, read once for all its cells."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._count = cache(lambda measure, run, split: measure.of_seeds(plan, run, split))
        self._check = cache(lambda run, split: [*output_flaws(plan, run, split)])

    def counted(self, score: Score, run: Run) -> list[Counted]:
        return self._count(score.measure, run, score.split)

    def counts(self, score: Score, run: Run) -> Seeds:
        return [seed.counts[_rows(score)] for seed in self.counted(score, run)]

    def flaws(self, score: Score, run: Run) -> list[Flaw]:
        return self._check(run, score.split) if score.measure.reads_output else []

    def why_uncounted(self, score: Score, run: Run) -> str | None:
        """One seed that failed spoils the cell: a mean of the rest would be unlike others."""
        for seed in self.counted(score, run):
            if seed.missing:
                return seed.missing
        counts, cases = self.counts(score, run)[0], score.measure.metric.cases
        if score.subset and not len(counts):
            return score.subset.why_empty(score.subset.file)
        return None if (cases(counts).any() if cases else len(counts)) else NO_EXAMPLE


def judge_of(plan: Plan, score: Score, rows: int, of_paper: Significance) -> Judge:
    """Return the judge of a score with so many rows of counts. A suite names no documents, so each
    of its examples stands alone."""
    significance = of_paper if plan.experiment.significance == "paper" else BY_DOCUMENT
    if score.is_contrastive:
        return Judge(score.measure.metric, np.arange(rows), significance, "examples")
    split = read_documents(plan.paths.documents(score.run.corpus, score.split))
    documents = document_of_each([len(document.scored) for document in split])
    return Judge(score.measure.metric, documents[_rows(score)], significance)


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
    engine = plan.experiment.engine_settings(run.system)
    return plan.runs.row(run).scores and not (engine and (engine.server or engine.whole_documents))


def _baseline(plan: Plan, score: Score) -> Run | None:
    run = score.baseline
    if run is None or (score.is_contrastive and not _can_score(plan, run)):
        return None
    return None if plan.why_no.run(run.corpus, run.system) else run


def _rows(score: Score) -> list[int] | slice:
    return [*score.subset.rows(score.subset.file)] if score.subset else slice(None)
