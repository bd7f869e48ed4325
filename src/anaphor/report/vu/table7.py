"""Table 7 of Vu et al.: a head that reads the translation, against one that does not."""

from collections.abc import Iterator

from anaphor.evaluation.metric import Counted, Metric, Scorer, percent_from_counts
from anaphor.evaluation.pronouns.prf import (
    f1_from_counts,
    recall_from_counts,
)
from anaphor.planning.plan import Plan
from anaphor.report.results import Measure, Score
from anaphor.report.scores import Grid


def _muc(name: str, score: Scorer) -> Measure:
    """MUC is precision and recall over links, which are counted [right, predicted, expected]."""
    return Measure(
        name,
        Metric("MUC", score, None),
        lambda plan, run, _: [plan.paths.resolved(run.corpus, run.name)],
        lambda plan, run, _: Counted.load(plan.paths.resolved(run.corpus, run.name)),
        reads_output=False,
    )


MUC_F1 = _muc("muc-f1", f1_from_counts)
_COLUMNS: dict[str, str | Measure] = {
    "BLEU": "bleu",
    "MUC P": _muc("muc-precision", percent_from_counts),
    "MUC R": _muc("muc-recall", recall_from_counts),
    "MUC F1": MUC_F1,
}


def _scores(plan: Plan) -> Iterator[Score]:
    for corpus in plan.target_corpora():
        baseline = plan.runs.named(corpus, "trans-enc")
        for run in (baseline, plan.runs.named(corpus, "trans-coref")):
            for column, metric in _COLUMNS.items():
                row = run.entry.label
                yield Score(row, column, run, metric, "valid", baseline=baseline, section=corpus)


TABLE7 = Grid(_scores).table(
    "Table 7: Explaining clusters with and without the translation",
    "System",
    "Validation set. MUC compares the head's clusters of each window with the annotator's; the "
    "decoder reads the reference.",
)
