"""Tables 6 and 9 and Figures 3, 4 and 6 of Vu et al.: BLEU as one setting is swept."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from anaphor.planning.plan import Plan, Sweep
from anaphor.report.results import Result, Score
from anaphor.report.scores import Grid, against_base_doc
from anaphor.report.table import Cell

PAIR = ("base-doc", "trans-coref")
BEAMS = Sweep("decoding.beam", (5, 10, 20, 50))
# The paper's 200k, 500k and 1M of 1.5M, as shares, so that they suit any corpus.
_SAMPLES = Sweep("sample", (0.13, 0.33, 0.67))


def at_each_value(sweep: Sweep, systems: Sequence[str], plan: Plan) -> Iterator[Score]:
    """Yield each system's BLEU at each value of the target's sweep, against Base Doc's there."""
    for corpus, value in product(plan.target_corpora(), plan.target_values()):
        for score in against_base_doc(plan, corpus, systems, {sweep.key: value}):
            yield replace(score, setting=value)


def _by_alpha(plan: Plan) -> Iterator[Score]:
    for corpus in plan.target_corpora():
        yield from against_base_doc(plan, corpus, ("base-sent", "base-doc"))
        for alpha in plan.target_values():
            (score,) = against_base_doc(plan, corpus, ["trans-coref"], {"coreference.alpha": alpha})
            yield replace(score, row=f"{score.row}, α = {alpha:g}", setting=alpha)


def _by_pruning(plan: Plan) -> Iterator[Score]:
    columns = {"trans-coref": "Without reranking", "trans-coref-rr": "With reranking"}
    for corpus in plan.target_corpora():
        (baseline,) = against_base_doc(plan, corpus, ["base-doc"])
        yield replace(baseline, column=columns["trans-coref"], section=corpus)
        for share in plan.target_values():
            row = f"Trans+COREF, {100 * share:g}% pruned"
            for score in against_base_doc(plan, corpus, columns, {"annotation.prune": share}):
                column = columns[score.run.system]
                yield replace(score, row=row, column=column, setting=share, section=corpus)


def _by_window_size(plan: Plan) -> Iterator[Score]:
    for corpus in plan.target_corpora():
        # m = 1 is Base Sent, and a window must have room for the sentences ahead.
        least = 1 + max(1, plan.settings(corpus).window.ahead)
        for size in (size for size in plan.target_values() if size >= least):
            for score in against_base_doc(plan, corpus, PAIR, {"window.size": size}):
                yield replace(score, setting=size)
        run = plan.runs.named(corpus, "base-sent")
        yield Score(run.entry.label, corpus, run, setting=1)


def _with_windows(plan: Plan, result: Result) -> Iterator[Cell]:
    """A sample may be a share, or more than the corpus has. The axis shows what it came to."""
    from anaphor.analysis.run_size import epoch_size  # planning needs no torch

    run, cell = result.score.run, result.cell(plan)
    windows, _ = epoch_size(plan.runs.recipe(run), plan.paths.text(run.corpus, "train"))
    yield replace(cell, record={**cell.record, "windows": windows})


TABLE6 = Grid(_by_alpha).table(
    "Table 6: The weight of the coreference loss",
    "System",
    "BLEU on the test set.",
    Sweep("coreference.alpha", (0.8, 1, 2, 3, 4, 10)),
)
TABLE9 = Grid(_by_pruning).table(
    "Table 9: Pruned clusters",
    "System",
    "BLEU on the test set. Mentions are dropped at random, and each cluster keeps two.",
    Sweep("annotation.prune", (0, 0.1, 0.2, 0.3, 0.5)),
)
FIGURE3 = Grid(_by_window_size).figure(
    "The size of the context",
    "sentences in a window (m)",
    "BLEU",
    "Test set.",
    Sweep("window.size", (2, 3, 4)),
)
FIGURE4 = Grid(partial(at_each_value, BEAMS, [*PAIR, "trans-coref-rr"])).figure(
    "The size of the N-best list", "beam size (N)", "BLEU", "Test set.", BEAMS
)
FIGURE6 = Grid(
    partial(at_each_value, _SAMPLES, PAIR),
    cells=_with_windows,
    more_files=lambda plan: (plan.paths.text(corpus, "train") for corpus in plan.target_corpora()),
).figure(
    "The size of the training set",
    "training windows",
    "BLEU",
    "Test set. Subwords are learnt from the whole corpus.",
    _SAMPLES,
    x="windows",
)
