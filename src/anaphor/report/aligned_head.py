"""What the aligned head is worth on contrastive suites, beside its controls."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from anaphor.corpus.suites.stored import read_answers
from anaphor.decoding.beta import read_beta
from anaphor.decoding.suite_terms import combined, read_terms
from anaphor.evaluation.contrastive import (
    count_contrastive,
    count_ties,
    count_with_ties_shared,
)
from anaphor.evaluation.metric import Counted, Metric, percent_from_counts
from anaphor.experiment.run_name import Run
from anaphor.experiment.schema import suite_split
from anaphor.planning.plan import Plan
from anaphor.report.results import Measure, Score
from anaphor.report.scores import Grid

_ALIGNED, _RERANKED = "trans-coref-aligned", "trans-coref-aligned-rr"
_LEGEND = (
    "In percent. A head alone scores by log p(C | y, x), and shares a tie among the candidates in "
    "it. With another example's antecedent, a pronoun keeps its own translation, and the other "
    "mentions get one from elsewhere in the suite: a gain that survives is not from coreference."
)

Counter = Callable[[NDArray[np.float64], list[int], list[int]], Counted]


def _files(swapped: bool, plan: Plan, run: Run, split: str) -> list[str]:
    suite, paths = split.removeprefix(suite_split("")), plan.paths
    terms = (paths.suite_controls if swapped else paths.suite_terms)(
        run.corpus, run.decoded.name, suite
    )
    beta = [paths.beta(run.corpus, run.decoded.name)] if run.entry.reranks else []
    return [terms, paths.answers(run.corpus, suite), *beta]


def _measure(name: str, count: Counter, *, alone: bool = False, swapped: bool = False) -> Measure:
    def counted(plan: Plan, run: Run, split: str) -> Counted:
        path, answers, *beta = _files(swapped, plan, run, split)
        terms = read_terms(path)
        head = np.array([term.coreference or 0.0 for term in terms])
        scores = head if alone else combined(terms, read_beta(beta[0]) if beta else None)
        return replace(count(scores, *read_answers(answers)), signature="")

    metric = Metric(name, percent_from_counts, None)
    return Measure(name, metric, partial(_files, swapped), counted, reads_output=False)


_ACCURACY = _measure("accuracy", count_contrastive)
_SWAPPED = _measure("swapped-accuracy", count_contrastive, swapped=True)
_ALONE = _measure("head-accuracy", count_with_ties_shared, alone=True)
_ALONE_SWAPPED = _measure("swapped-head-accuracy", count_with_ties_shared, alone=True, swapped=True)
_TIES = _measure("head-ties", count_ties, alone=True)


def _rows(plan: Plan, aligned: Run) -> Iterator[tuple[str, Run, Measure]]:
    """The other systems stand here if the experiment lists them."""
    corpus, reranked = aligned.corpus, replace(aligned, system=_RERANKED)
    listed = {run.name: run for run in plan.runs.listed(corpus)}
    yield "The head's translator", aligned, _ACCURACY
    yield "Reranked by the head", reranked, _ACCURACY
    yield "Reranked, with another example's antecedent", reranked, _SWAPPED
    yield "The head alone", aligned, _ALONE
    yield "The head alone, with another example's antecedent", aligned, _ALONE_SWAPPED
    yield "Examples on which the head ties", aligned, _TIES
    for name in ("base-doc-negatives", "trans-enc", "trans-coref"):
        if name in listed:
            yield listed[name].label, listed[name], _ACCURACY
    if "trans-coref-rr" in listed:
        yield "The paper's head alone", plan.runs.named(corpus, "trans-coref"), _ALONE


def _scores(plan: Plan) -> Iterator[Score]:
    corpora = plan.target_corpora()
    for corpus in corpora:
        head = next((run for run in plan.runs.listed(corpus) if run.entry.aligned), None)
        baseline = replace(head or Run(corpus, _ALIGNED), system=_ALIGNED)
        missing = None if head else f"the experiment does not list {_ALIGNED}"
        for suite in plan.suites(corpus) or ["pronouns"]:
            column = f"{corpus} {suite}" if len(corpora) > 1 else suite
            for row, run, measure in _rows(plan, baseline):
                score = Score(row, column, run, measure, suite_split(suite), missing=missing)
                if measure is _ACCURACY:
                    yield replace(score, baseline=baseline)
                else:  # no rival of the systems
                    yield replace(score, group=(column, row))


TABLE_ALIGNED_HEAD = Grid(_scores).table("The aligned head and its controls", "Scored by", _LEGEND)
