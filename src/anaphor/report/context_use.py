"""Whether each system uses its context, and whether its reranker has anything to choose by."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from anaphor.analysis.probe_conditions import NONE, REPEAT, SWAPPED, TRUE
from anaphor.analysis.probe_verdict import CHANGED, CHRF, MEASURES, Evidence, Findings
from anaphor.analysis.sampling import TABLE_SENTENCES
from anaphor.analysis.verdict import LEVEL
from anaphor.decoding.beta import read_beta
from anaphor.decoding.nbest import Candidate, read_nbest
from anaphor.evaluation import CXMI
from anaphor.evaluation.metric import Counted, Metric, mean_from_counts
from anaphor.experiment.run_name import Run
from anaphor.planning.plan import Plan, Target
from anaphor.report.results import Measure, Result, Score
from anaphor.report.scores import Grid, why_missing
from anaphor.report.table import Table

_LEGEND = (
    f"Each row is probed on up to {TABLE_SENTENCES} test sentences. Changed: of the "
    "sentences that were given context, the share that is translated differently with the true "
    "context again (repeat), or with another document's (swapped). CXMI: how much more probable "
    "the context makes a token of the reference, in nats."
)
_RERANKING_LEGEND = (
    " SD: the mean standard deviation within one N-best list of log p(C | y, x), which β "
    "multiplies, and of the translation's score. The last columns say in what share of all test "
    "lists reranking picks another hypothesis, and one with another current sentence."
)
_NO_DONOR = Counted.absent("the test set is one document, so there is no other context to swap in")

# Each column's id in the CSV, and the probe's measure and condition that it shows.
_PROBE_COLUMNS = {
    "Changed, repeat, %": ("repeat-changed", CHANGED, REPEAT),
    "Changed, swapped, %": ("swapped-changed", CHANGED, SWAPPED),
    "chrF": ("true-chrf", CHRF, TRUE),
    "chrF, none": ("none-chrf", CHRF, NONE),
    "chrF, swapped": ("swapped-chrf", CHRF, SWAPPED),
    "CXMI": ("cxmi", CXMI, TRUE),
    "CXMI, swapped": ("swapped-cxmi", CXMI, SWAPPED),
}


def _probe_files(plan: Plan, run: Run, split: str) -> list[str]:
    return [plan.paths.probed(run.corpus, run.name, split)]


def _of_probe(name: str, measure: str, condition: str) -> Measure:
    def count(plan: Plan, run: Run, split: str) -> Counted:
        evidence = Evidence.load(*_probe_files(plan, run, split))
        return evidence.counted[measure].get(condition, _NO_DONOR)

    return Measure(name, MEASURES[measure], _probe_files, count, reads_output=False)


def _of_lists(
    name: str, value: Callable[[Sequence[Candidate], Candidate], float], decimals: int
) -> Measure:
    """Measure the mean of `value`, which gets each stored N-best list and its winner."""

    def files(plan: Plan, run: Run, split: str) -> list[str]:
        return [plan.paths.nbest(run.corpus, run.searched.name, split)]

    def count(plan: Plan, run: Run, split: str) -> Counted:
        beta = read_beta(plan.paths.beta(run.corpus, run.decoded.name))
        lists = read_nbest(*files(plan, run, split))
        values = [value(found, max(found, key=lambda c: c.score(beta))) for found in lists]
        return Counted.of_values(values)

    return Measure(name, Metric(name, mean_from_counts, None, decimals=decimals), files, count)


_RERANKING_COLUMNS = {
    "SD, coreference": _of_lists(
        "coreference-spread",
        lambda found, _: np.std([c.scale * (c.coreference or 0.0) for c in found]).item(),
        4,
    ),
    "SD, translation": _of_lists(
        "translation-spread", lambda found, _: np.std([c.translation for c in found]).item(), 4
    ),
    "Other winner, %": _of_lists("changed-winner", lambda found, won: 100 * (won != found[0]), 1),
    "Other sentence, %": _of_lists(
        "changed-sentence", lambda found, won: 100 * (won.text != found[0].text), 1
    ),
}


def _rows(plan: Plan) -> list[Run]:
    return [run for corpus in plan.target_corpora() for run in plan.runs.listed(corpus)]


def _probe_scores(plan: Plan, run: Run) -> list[Score]:
    engine, missing = plan.experiment.engine_settings(run.system), None
    if run.is_output:
        missing = "a file cannot be probed"
    elif engine and engine.whole_documents:
        missing = "in a whole document, no sentence's context can be swapped"
    return [
        Score(run.label, column, run, _of_probe(*shown), section=run.corpus, missing=missing)
        for column, shown in _PROBE_COLUMNS.items()
    ]


def _reranking_scores(plan: Plan) -> Iterator[Score]:
    for run in _rows(plan):
        for column, measure in _RERANKING_COLUMNS.items() if run.entry.reranks else ():
            yield Score(run.label, column, run, measure, section=run.corpus)


def _scores(plan: Plan) -> Iterator[Score]:
    for run in _rows(plan):
        yield from _probe_scores(plan, run)
    yield from _reranking_scores(plan)


def _probed_row(plan: Plan, run: Run) -> tuple[list[Result], list[str]]:
    """Return a row's results and its verdict, which the probe's own tests give."""
    scores = _probe_scores(plan, run)
    if reason := why_missing(plan, scores[0]):
        return [Result(score, note=reason) for score in scores], []
    files = (_probe_files(plan, seeded, "test") for seeded in plan.seeds.runs(run).values())
    findings, results = Findings([Evidence.load(*paths) for paths in files]), []
    verdicts = {measure: findings.verdicts(measure) for measure in MEASURES}
    for score, (_, measure, condition) in zip(scores, _PROBE_COLUMNS.values(), strict=True):
        counted = score.measure.count(plan, next(iter(plan.seeds.runs(run).values())), score.split)
        if verdict := verdicts[measure].get(condition):
            results.append(Result(score, verdict, findings.judge(measure), counted.signature))
        else:
            results.append(Result(score, note=counted.missing or "a seed has no counts"))
    where = f" on {run.corpus}" * (len(plan.target_corpora()) > 1)
    return results, [f"{run.label}{where}: {findings.verdict()}"]


def _marks_note(results: Sequence[Result]) -> list[str]:
    tests = dict.fromkeys(
        result.judge.describe(over_seeds=len(result.verdict.seeds) > 1)
        for result in results
        if result.judge and result.verdict.p_value is not None
    )
    is_shared = any(result.judge and result.judge.significance.level < LEVEL for result in results)
    note = (
        "↑ and ↓: above and below the repeat's changes, the true context's chrF, or a CXMI of 0, "
        f"at p < {LEVEL} ({'; or '.join(tests)})."
        + f" Where the cases decide too, chrF is tested at p < {LEVEL / 2}."
        * is_shared
    )
    return [note] if tests else []


def _build(plan: Plan) -> Table:
    rows = [_probed_row(plan, run) for run in _rows(plan)]
    reranking = Grid(_reranking_scores, ranks=False).results(plan)  # more is not better here
    results = [*(result for row, _ in rows for result in row), *reranking]
    # The verdicts stand in place of the usual notes on baselines and on too few cases.
    untested = [
        replace(result, verdict=replace(result.verdict, p_value=None, too_few=False, cases=None))
        for result in results
    ]
    notes = [
        *(verdict for _, verdicts in rows for verdict in verdicts),
        *_marks_note(results),
        *Grid(_scores).notes(plan, untested, _LEGEND + _RERANKING_LEGEND * bool(reranking)),
    ]
    cells = [result.cell(plan, by_run=True) for result in results]
    return Table("Does the model use its context?", "System", cells, notes)


TABLE_CONTEXT_USE = Target(Grid(_scores).needs, _build)
