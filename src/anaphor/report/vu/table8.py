"""Table 8 of Vu et al.: contrastive suites, with chance, and by the antecedent's distance."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from anaphor.corpus.suites.stored import ANSWERS, read_answers
from anaphor.evaluation.contrastive import chance, examples_by
from anaphor.evaluation.metric import Counted, Metric, percent_from_counts
from anaphor.experiment.run_name import Run
from anaphor.experiment.schema import suite_split
from anaphor.planning.plan import Plan, Target
from anaphor.report.results import Measure, Result, Score, Subset
from anaphor.report.scores import Grid
from anaphor.report.table import Cell, Table

_SYSTEMS = ("base-sent", "base-doc", "trans-coref")
_FAR = 4  # this distance stands for all greater ones too, as ContraPro's tail is long and thin


def _files(plan: Plan, run: Run, split: str) -> list[str]:
    """Return a run's counts on a suite, and the suite's answers."""
    paths, suite = plan.paths, split.removeprefix(suite_split(""))
    return [paths.suite_counts(run.corpus, run.name, suite), paths.answers(run.corpus, suite)]


SUITE_ACCURACY = Measure(
    "accuracy",
    Metric("Accuracy", percent_from_counts, None),
    _files,
    lambda plan, run, split: Counted.load(_files(plan, run, split)[0]),
    reads_output=False,
)


def distance_subsets(answers: str) -> list[Subset]:
    """A suite whose examples all lie at one distance has no parts."""
    distances = (answer["distance"] for answer in ANSWERS.read_lines(answers))
    parts = examples_by([None if d is None else min(d, _FAR) for d in distances])

    def subset(distance: int) -> Subset:
        name = f"distance {distance}{'+' * (distance == _FAR)}"
        return Subset(name, answers, lambda _: parts[distance])

    return [*map(subset, parts)] if len(parts) > 1 else []


def _row(plan: Plan, corpus: str, suite: str, subset: Subset | None = None) -> Iterator[Score]:
    row, baseline = (
        f"{suite}, {subset.name}" if subset else suite,
        plan.runs.named(corpus, "base-doc"),
    )
    ours = [run for run in plan.runs.listed(corpus) if run.entry.needs_negatives]
    for run in [*(plan.runs.named(corpus, system) for system in _SYSTEMS), *ours]:
        score = Score(row, run.label, run, SUITE_ACCURACY, suite_split(suite), subset)
        yield replace(score, baseline=baseline, section=corpus, group=(corpus, row))


def _scores(plan: Plan, by_distance: bool = False) -> Iterator[Score]:
    """The distances are known only once a suite has been read, and need no further file."""
    for corpus in plan.target_corpora():
        if not plan.suites(corpus):
            reason = "the corpus has no contrastive suite"
            for score in _row(plan, corpus, "none"):
                yield replace(score, split="", missing=reason)
        for suite in plan.suites(corpus):
            yield from _row(plan, corpus, suite)
            if by_distance and not plan.why_no.split(corpus, suite_split(suite)):
                for subset in distance_subsets(plan.paths.answers(corpus, suite)):
                    yield from _row(plan, corpus, suite, subset)


def _facts(plan: Plan, result: Result) -> Iterator[Cell]:
    """Yield the cells that describe the examples of a result's row."""
    score = result.score
    _, answers = _files(plan, score.run, score.split)
    sizes, _ = read_answers(answers)
    if score.subset:
        sizes = [sizes[row] for row in score.subset.rows(answers)]
    facts = [("examples", len(sizes), ","), ("chance", round(chance(sizes), 2), ".2f")]
    for name, value, style in facts:
        record = result.fact(plan, name, value) | {"system": "", "run": "", "engine": ""}
        yield Cell.of(score.row, name.capitalize(), record, style, score.section)


def _build(plan: Plan) -> Table:
    grid = Grid(partial(_scores, by_distance=True))
    results = grid.results(plan)
    cells: list[Cell] = []
    for result in results:
        if result.score.run.system == _SYSTEMS[0] and result.value is not None:
            cells += _facts(plan, result)
        cells.append(result.cell(plan))
    legend = (
        "Accuracy in percent: the right translation must score strictly best. Distance: sentences "
        "between the ambiguous word and what decides it."
    )
    # A suite's signature only repeats its Examples and Chance.
    notes = grid.notes(plan, [replace(result, signature="") for result in results], legend)
    return Table("Table 8: Contrastive suites", "Suite", cells, notes)


TABLE8 = Target(Grid(_scores).needs, _build)
