"""What the rows of an experiment's own table changed against their baselines, as `compare` shows
it: the cases that they fixed and broke, and a figure of their gains."""

from collections.abc import Mapping
from dataclasses import replace

from anaphor.analysis.comparison import Comparison
from anaphor.analysis.verdict import BOOTSTRAP, BY_DOCUMENT
from anaphor.core.errors import AnaphorError
from anaphor.core.lines import read_lines
from anaphor.corpus.stored import read_documents
from anaphor.evaluation.failed_requests import read_failed
from anaphor.evaluation.metric import Counted, Segments
from anaphor.evaluation.outputs import Output
from anaphor.experiment.run_name import Run
from anaphor.experiment.schema import OwnTable
from anaphor.planning.plan import Plan, Target
from anaphor.report.comparison.changes import change_table
from anaphor.report.comparison.differences import plot_differences
from anaphor.report.plots import Drawing
from anaphor.report.provenance import origin_notes, shown_seed_notes
from anaphor.report.results import Score
from anaphor.report.rows_by_metric import declared_scores
from anaphor.report.scores import Grid, why_missing
from anaphor.report.table import Table


def _declared(plan: Plan) -> OwnTable:
    return plan.experiment.declared_tables[f"table-{plan.target.partition('-')[2]}"]


def _scores(plan: Plan) -> list[Score]:
    """Those of the translations of one test set."""
    scores, corpus = declared_scores(_declared, plan), plan.target_corpora()[0]
    return [
        score
        for score in scores
        if score.run.corpus == corpus and not (score.is_contrastive or why_missing(plan, score))
    ]


def compare_runs(
    plan: Plan, corpus: str, runs: Mapping[str, Run], baselines: Mapping[str, str]
) -> Comparison:
    """Set the test translations of `runs`, by their labels, side by side. Nothing is scored yet."""
    documents = [*read_documents(plan.paths.documents(corpus, "test"))]
    segments = replace(
        Segments.of(documents, (), plan.lang(corpus, "tgt")),
        src_lang=plan.lang(corpus, "src"),
        word_list=plan.files.word_list(corpus),
        lowercase=plan.settings(corpus).subwords.casing == "lowercase",
    )
    paths = {row: plan.paths.translations(corpus, run.name) for row, run in runs.items()}
    outputs = {row: Output([*read_lines(p)], failed=read_failed(p)) for row, p in paths.items()}
    significance = BOOTSTRAP if plan.experiment.significance == "paper" else BY_DOCUMENT
    return Comparison(segments, documents, outputs, baselines, significance)


def _comparison(plan: Plan) -> Comparison:
    scores = _scores(plan)
    runs = {score.row: plan.seeds.shown(score.run) for score in scores}
    baselines = {
        score.row: score.baseline.label
        for score in scores
        if score.baseline and score.baseline != score.run and score.baseline.label in runs
    }
    comparison = compare_runs(plan, plan.target_corpora()[0], runs, baselines)
    for metric in dict.fromkeys(score.measure.name for score in scores):
        counted = {row: Counted.load(plan.counts(run, metric)) for row, run in runs.items()}
        comparison.add(metric, counted)
    return comparison


def _notes(plan: Plan, comparison: Comparison) -> list[str]:
    corpora = plan.target_corpora()[:1]
    return [*origin_notes(plan, corpora), *shown_seed_notes(plan, corpora), *comparison.warnings()]


def _table(plan: Plan) -> Table:
    if (table := change_table(comparison := _comparison(plan))) is None:
        raise AnaphorError(
            f"no row of '{plan.target}' has cases on which to test it against a baseline",
            "Give it two sound rows, and one of the metrics gender, pronoun-choice and formality",
        )
    notes = [*table.notes, *_notes(plan, comparison)]
    return replace(table, title=_declared(plan).title or table.title, notes=notes)


def _figure(plan: Plan) -> Drawing:
    return plot_differences(comparison := _comparison(plan), _notes(plan, comparison))


TABLE = Target(Grid(_scores).needs, _table)
FIGURE = Target(Grid(_scores).needs, _figure, "figure")
