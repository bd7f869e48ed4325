"""Figure 6 of Vu et al.: the size of the training set."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from anaphor.data.arrays import read_arrays
from anaphor.planning.plan import Plan
from anaphor.report.plots import Plot, Point
from anaphor.report.scores import Grid, Result, Score
from anaphor.report.target import Target
from anaphor.systems.datasets import training_examples, windows_of


def _scores(plan: Plan) -> Iterator[Score]:
    for corpus in plan.target_corpora("figure6"):
        for sample in plan.target_values("figure6"):
            baseline = plan.run(corpus, "base-doc", {"sample": sample})
            for run in (baseline, plan.run(corpus, "trans-coref", {"sample": sample})):
                yield Score(run.entry.label, corpus, run, setting=sample, baseline=baseline)


_GRID = Grid(_scores)


def _needs(plan: Plan) -> list[str]:
    texts = [plan.paths.text(corpus, "train") for corpus in plan.target_corpora("figure6")]
    return _GRID.needs(plan) + texts


def _point(plan: Plan, result: Result) -> Point:
    """A sample may be a share, or more than the corpus has. The axis shows what it came to."""
    run = result.score.run
    recipe, text = plan.recipe(run), read_arrays(plan.paths.text(run.corpus, "train"))
    windows = len(training_examples(recipe, windows_of(recipe, text, None, training=True)))
    return replace(result.point(plan), x=windows, record=result.record(plan) | {"windows": windows})


def _build(plan: Plan) -> Plot:
    results = _GRID.results(plan)
    points = [_point(plan, result) for result in results]
    notes = _GRID.notes(plan, results, "Test set. Subwords are learnt from the whole corpus.")
    return Plot("The size of the training set", "training windows", "BLEU", points, notes)


FIGURE6 = Target(_needs, _build)
