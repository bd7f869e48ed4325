"""Figure 6 of Vu et al.: the size of the training set."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from anaphor.planning.plan import Plan, Sweep, Target
from anaphor.report.plots import Plot, Point
from anaphor.report.scores import Grid, Result, Score


def _scores(plan: Plan) -> Iterator[Score]:
    for corpus in plan.target_corpora():
        for sample in plan.target_values():
            baseline = plan.runs.named(corpus, "base-doc", {"sample": sample})
            for run in (baseline, plan.runs.named(corpus, "trans-coref", {"sample": sample})):
                yield Score(run.entry.label, corpus, run, setting=sample, baseline=baseline)


_GRID = Grid(_scores, ranks=False)


def _needs(plan: Plan) -> list[str]:
    texts = [plan.paths.text(corpus, "train") for corpus in plan.target_corpora()]
    return _GRID.needs(plan) + texts


def _point(plan: Plan, result: Result) -> Point:
    """A sample may be a share, or more than the corpus has. The axis shows what it came to."""
    from anaphor.analysis.costs import epoch_size  # planning needs no torch

    run = result.score.run
    windows, _ = epoch_size(plan.runs.recipe(run), plan.paths.text(run.corpus, "train"))
    return replace(result.point(plan), x=windows, record=result.record(plan) | {"windows": windows})


def _build(plan: Plan) -> Plot:
    results = _GRID.results(plan)
    points = [_point(plan, result) for result in results]
    notes = _GRID.notes(plan, results, "Test set. Subwords are learnt from the whole corpus.")
    return Plot("The size of the training set", "training windows", "BLEU", points, notes)


# The paper's 200k, 500k and 1M of 1.5M, as shares, so that they suit any corpus.
FIGURE6 = Target(_needs, _build, "figure", Sweep("sample", (0.13, 0.33, 0.67)))
