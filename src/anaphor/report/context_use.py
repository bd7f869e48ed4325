"""Whether each system uses its context, and whether its reranker has anything to choose by."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from anaphor.core.lines import read_lines
from anaphor.corpus.stored import scored_sentences
from anaphor.decoding.beta import read_beta
from anaphor.decoding.nbest import Candidate, read_nbest
from anaphor.evaluation.bleu import bleu_from_counts, count_bleu
from anaphor.evaluation.context_sample import MOST_SCORED, MOST_TRANSLATED, NO_DONOR, SEED, sample
from anaphor.evaluation.metric import Counted, Counts, Segments
from anaphor.experiment.run import Run
from anaphor.planning.plan import Plan
from anaphor.planning.rule_inputs import RuleInputs
from anaphor.planning.targets import Target
from anaphor.report.scores import Grid, Measure, Score, never
from anaphor.report.table import Table

_LEGEND = (
    "CXMI: how much more probable a token of the reference is with context than without, in nats, "
    f"on up to {MOST_SCORED:,} test sentences (sampled with seed {SEED}). The target's context is "
    "the reference. Swapped: the context is another document's, in both languages, and no cluster "
    f"joins it to the sentence. BLEU is on up to {MOST_TRANSLATED} of those sentences, and "
    "Change is swapped minus true. A sentence-level system has 0 by construction."
)
_RERANKING_LEGEND = (
    " SD: the mean standard deviation within one N-best list of log p(C | y, x), which β "
    "multiplies, and of the translation's score. The last columns say in what share of all test "
    "lists reranking picks another hypothesis, and one with another current sentence."
)


def _reads_context(plan: Plan, run: Run) -> bool:
    recipe = plan.runs.row(run).recipe
    return recipe is None or recipe.window.size > 1


def _probed(plan: Plan, run: Run, split: str) -> dict[str, str]:
    return plan.paths.probed(run.corpus, run.searched.name, split)


def _probe_files(plan: Plan, run: Run, split: str) -> list[str]:
    documents = plan.paths.documents(run.corpus, split)
    return [documents, *(_probed(plan, run, split).values() if _reads_context(plan, run) else ())]


def _true_files(plan: Plan, run: Run, split: str) -> list[str]:
    documents = plan.paths.documents(run.corpus, split)
    return [documents, plan.paths.translations(run.corpus, run.name, split)]


def _references(plan: Plan, run: Run, split: str) -> list[str]:
    return scored_sentences(plan.paths.documents(run.corpus, split))[1]


def _zeros(plan: Plan, run: Run, split: str, most: int, columns: int) -> Counted:
    return Counted(np.zeros((min(most, len(_references(plan, run, split))), columns)), "")


def _winner(plan: Plan, run: Run) -> Callable[[Sequence[Candidate]], Candidate]:
    beta = read_beta(plan.paths.beta(run.corpus, run.decoded.name)) if run.entry.reranks else 0.0
    return partial(max, key=lambda candidate: candidate.score(beta))


def _count_cxmi(kind: str, plan: Plan, run: Run, split: str) -> Counted:
    if _reads_context(plan, run):
        return Counted.load(_probed(plan, run, split)[kind])
    return _zeros(plan, run, split, MOST_SCORED, 2)


def _count_sample(hypotheses: Sequence[str], plan: Plan, run: Run, split: str) -> Counted:
    references = _references(plan, run, split)
    sampled = [references[number] for number in sample(len(references), MOST_TRANSLATED)]
    return count_bleu(Segments(hypotheses, sampled, **RuleInputs(plan).scoring(run)))


def _count_true(plan: Plan, run: Run, split: str) -> Counted:
    lines = list(read_lines(plan.paths.translations(run.corpus, run.name, split)))
    sampled = [lines[number] for number in sample(len(lines), MOST_TRANSLATED)]
    return _count_sample(sampled, plan, run, split)


def _count_swapped(plan: Plan, run: Run, split: str) -> Counted:
    if not _reads_context(plan, run):
        return _count_true(plan, run, split)
    lists, winner = read_nbest(_probed(plan, run, split)["nbest"]), _winner(plan, run)
    if not lists:
        why = Counted.load(_probed(plan, run, split)["swapped_cxmi"])
        return why if why.missing else NO_DONOR
    return _count_sample([winner(each).text for each in lists], plan, run, split)


def _change_files(plan: Plan, run: Run, split: str) -> list[str]:
    translated = _true_files(plan, run, split) if _reads_context(plan, run) else []
    return _probe_files(plan, run, split) + translated


def _count_change(plan: Plan, run: Run, split: str) -> Counted:
    """Count BLEU with swapped context, and beside it with the true one."""
    if not _reads_context(plan, run):
        return _zeros(plan, run, split, MOST_TRANSLATED, 20)
    if (swapped := _count_swapped(plan, run, split)).missing:
        return swapped
    return Counted(np.hstack([swapped.counts, _count_true(plan, run, split).counts]), "")


def _change(counts: Counts) -> NDArray[np.float64]:
    swapped, true = np.split(counts, 2, axis=-1)
    return bleu_from_counts(swapped) - bleu_from_counts(true)


def _mean(counts: Counts) -> NDArray[np.float64]:
    """Counts are [..., (sum, number)]."""
    return counts[..., 0] / np.maximum(counts[..., 1], 1)


def _of_lists(
    name: str, value: Callable[[Sequence[Candidate], Candidate], float], decimals: int
) -> Measure:
    """Measure the mean of `value`, which gets each stored N-best list and its winner."""

    def files(plan: Plan, run: Run, split: str) -> list[str]:
        return [plan.paths.nbest(run.corpus, run.searched.name, split)]

    def count(plan: Plan, run: Run, split: str) -> Counted:
        lists, winner = read_nbest(files(plan, run, split)[0]), _winner(plan, run)
        return Counted(np.array([[value(each, winner(each)), 1] for each in lists]), "")

    return Measure(name, name, _mean, files, count, decimals)


_CXMI = Measure(
    "cxmi",
    "CXMI",
    _mean,
    _probe_files,
    partial(_count_cxmi, "cxmi"),
    decimals=4,
    reads_output=never,
    sentences=partial(sample, most=MOST_SCORED),
)
_SWAPPED_CXMI = replace(_CXMI, name="swapped-cxmi", count=partial(_count_cxmi, "swapped_cxmi"))
_TRANSLATED = partial(sample, most=MOST_TRANSLATED)
_CHANGE = Measure(
    "swapped-bleu-change",
    "BLEU",
    _change,
    _change_files,
    _count_change,
    reads_output=_reads_context,
    sentences=_TRANSLATED,
)
_CONTEXT_COLUMNS = {
    "CXMI": _CXMI,
    "CXMI, swapped": _SWAPPED_CXMI,
    "BLEU": Measure(
        "sample-bleu", "BLEU", bleu_from_counts, _true_files, _count_true, sentences=_TRANSLATED
    ),
    "BLEU, swapped": Measure(
        "swapped-bleu",
        "BLEU",
        bleu_from_counts,
        lambda plan, run, split: _probe_files(plan, run, split) + _true_files(plan, run, split),
        _count_swapped,
        sentences=_TRANSLATED,
    ),
    "Change": _CHANGE,
}
_RERANKING_COLUMNS = {
    "SD, coreference": _of_lists(
        "coreference-spread",
        lambda found, _: np.std([e.scale * (e.coreference or 0.0) for e in found]).item(),
        4,
    ),
    "SD, translation": _of_lists(
        "translation-spread", lambda found, _: np.std([e.translation for e in found]).item(), 4
    ),
    "Other winner, %": _of_lists("changed-winner", lambda found, won: 100 * (won != found[0]), 1),
    "Other sentence, %": _of_lists(
        "changed-sentence", lambda found, won: 100 * (won.text != found[0].text), 1
    ),
}


def _scores(plan: Plan) -> Iterator[Score]:
    for corpus in plan.target_corpora():
        # Its CXMI and change are 0 without a model, so a test against it is one against 0.
        zero = plan.runs.named(corpus, "base-sent")
        for run in plan.runs.listed(corpus):
            columns = _CONTEXT_COLUMNS | (_RERANKING_COLUMNS if run.entry.reranks else {})
            for column, measure in columns.items():
                tested = measure in (_CXMI, _SWAPPED_CXMI, _CHANGE) and _reads_context(plan, run)
                baseline = zero if tested else None
                score = Score(run.label, column, run, measure, baseline=baseline, section=corpus)
                yield replace(score, missing="a file cannot be probed" if run.is_output else None)


_GRID = Grid(_scores, ranks=False)  # more is not better here


def _build(plan: Plan) -> Table:
    results = _GRID.results(plan)
    legend = _LEGEND + _RERANKING_LEGEND * any(each.score.run.entry.reranks for each in results)
    notes = _GRID.notes(plan, results, legend)
    cells = [each.cell(plan, by_run=True) for each in results]
    return Table("Does the model use its context?", "System", cells, notes)


TABLE_CONTEXT_USE = Target(_GRID.needs, _build)
