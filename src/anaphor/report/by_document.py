"""`significance: documents`: the test of `anaphor compare`, in an experiment's tables."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace

import numpy as np

from anaphor.corpus.stored import read_documents
from anaphor.evaluation import METRICS
from anaphor.evaluation.metric import Counts, Scorer
from anaphor.evaluation.significance import FEWEST_DOCUMENTS, against_best, by_document
from anaphor.planning.plan import Plan
from anaphor.report.results import Result, Score
from anaphor.report.table import TIED

Rows = list[int] | slice
PValue = Callable[[Sequence[Counts], Sequence[Counts], Scorer], float]  # of each side's seeds


def document_files(plan: Plan, score: Score) -> list[str]:
    """Return none where the papers' test is used: by choice, or as a count is not a sentence's."""
    is_of_sentences = isinstance(score.metric, str) and not score.is_contrastive
    is_wanted = is_of_sentences and plan.experiment.significance == "documents"
    is_wanted = is_wanted or _scores_documents(score)
    return [plan.paths.documents(score.run.corpus, score.split)] if is_wanted else []


def document_sums(plan: Plan, score: Score, rows: Rows, seeds: Sequence[Counts]) -> list[Counts]:
    """Sum the counts [row, k] of each seed to [document, k]. Return none to test sentences."""
    if not (files := document_files(plan, score)):
        return []
    sizes = [len(each.scored) for each in read_documents(files[0])]
    owners = np.arange(len(sizes)).repeat(sizes)[rows]
    order = owners.argsort(kind="stable")
    starts = np.unique(owners[order], return_index=True)[1]
    documents = [*map(range, starts, [*starts[1:], len(owners)])]
    if len(documents) < FEWEST_DOCUMENTS and not _scores_documents(score):
        return []
    return [by_document(counts[order], documents) for counts in seeds]


def mark_ties(results: Sequence[Result], p_value: PValue, level: float) -> list[Result]:
    """Mark those that are not significantly worse than the best of their group."""
    best: dict[Hashable, Result] = {e.score.rivalry: e for e in results if e.best and e.documents}
    marked = list(results)
    for group, leader in best.items():
        rivals = [
            number
            for number, each in enumerate(results)
            if each.score.rivalry == group and each.documents and not (each.best or each.collapsed)
        ]
        score = leader.score.measure.score
        found = against_best(
            [p_value(results[n].documents, leader.documents, score) for n in rivals]
        )
        for number, corrected in zip(rivals, found, strict=True):
            if corrected >= level:
                marked[number] = replace(results[number], mark=TIED + results[number].mark)
    return marked


def _scores_documents(score: Score) -> bool:
    return isinstance(score.metric, str) and METRICS[score.metric].of_documents
