"""Tables on the cataphora suite. Which of its parts are empty is known only once it is made."""

from __future__ import annotations

from dataclasses import replace

from anaphor.evaluation.pronouns.cataphora import describe_suite, why_no_examples
from anaphor.planning.inputs.pronouns import why_no_pronouns
from anaphor.planning.plan import Plan, Target
from anaphor.report.scores import Score
from anaphor.report.table import Table
from anaphor.report.wong.comparison import Comparison

SUITE = "cataphora"


def why_no_suite(plan: Plan, corpus: str) -> str | None:
    generated = plan.experiment.corpora[corpus].synthetic  # with clusters of its own
    return plan.why_no.split(corpus, SUITE) or (
        None if generated else why_no_pronouns(plan, corpus)
    )


def on_the_suite(comparison: Comparison) -> Target:
    """Return the table of `comparison`, with every score taken on the suite."""

    def planned(plan: Plan) -> list[Score]:
        return [
            replace(score, split=SUITE, missing=why_no_suite(plan, score.run.corpus))
            for score in comparison.scores(plan)
        ]

    def made(plan: Plan) -> list[Score]:
        return [replace(each, missing=_why_empty(plan, each)) for each in planned(plan)]

    def suites(plan: Plan) -> dict[str, str]:
        corpora = (score.run.corpus for score in planned(plan) if not score.missing)
        return {corpus: plan.paths.subsets(corpus) for corpus in corpora}

    def needs(plan: Plan) -> list[str]:
        return [*replace(comparison, scores=planned).needs(plan), *suites(plan).values()]

    def build(plan: Plan) -> Table:
        table = replace(comparison, scores=made).build(plan)
        sizes = (f"{corpus}: {describe_suite(path)}" for corpus, path in suites(plan).items())
        return replace(table, notes=[*table.notes, *sizes])

    return Target(needs, build)


def _why_empty(plan: Plan, score: Score) -> str | None:
    subset = score.subset.name if score.subset else None
    return score.missing or why_no_examples(plan.paths.subsets(score.run.corpus), subset)
