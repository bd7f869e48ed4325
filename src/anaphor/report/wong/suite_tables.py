"""Tables 6 and 9 of Wong et al.: HAN on the cataphora suite.

Which parts of the suite are empty is known only once it is made.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product

from anaphor.evaluation import METRICS
from anaphor.evaluation.pronouns.cataphora import (
    PARTS_OF_SPEECH,
    describe_suite,
    read_subsets,
    why_no_examples,
)
from anaphor.planning.inputs.pronouns import why_no_pronouns
from anaphor.planning.plan import Plan, Target
from anaphor.report.results import Score, Subset
from anaphor.report.table import Table
from anaphor.report.wong.han_tables import BASELINES, BLEUS, HanTable, bleu_by_corpus, run_of

SUITE = "cataphora"


def why_no_suite(plan: Plan, corpus: str) -> str | None:
    """Return why the corpus can have no suite, as far as the plan tells."""
    generated = plan.experiment.corpora[corpus].synthetic  # with clusters of its own
    return plan.why_no.split(corpus, SUITE) or (
        None if generated else why_no_pronouns(plan, corpus)
    )


def _on_the_suite(table: HanTable) -> Target:
    """Return the table of `table`, with every score taken on the suite."""

    def planned(plan: Plan) -> list[Score]:
        return [
            replace(score, split=SUITE, missing=why_no_suite(plan, score.run.corpus))
            for score in table.scores(plan)
        ]

    def made(plan: Plan) -> list[Score]:
        return [replace(score, missing=_why_empty(plan, score)) for score in planned(plan)]

    def suites(plan: Plan) -> dict[str, str]:
        corpora = (score.run.corpus for score in planned(plan) if not score.missing)
        return {corpus: plan.paths.subsets(corpus) for corpus in corpora}

    def needs(plan: Plan) -> list[str]:
        return [*replace(table, scores=planned).needs(plan), *suites(plan).values()]

    def build(plan: Plan) -> Table:
        built = replace(table, scores=made).build(plan)
        sizes = (f"{corpus}: {describe_suite(path)}" for corpus, path in suites(plan).items())
        return replace(built, notes=[*built.notes, *sizes])

    return Target(needs, build)


def _why_empty(plan: Plan, score: Score) -> str | None:
    subset = score.subset.name if score.subset else None
    return score.missing or why_no_examples(plan.paths.subsets(score.run.corpus), subset)


def _subset(plan: Plan, corpus: str, name: str) -> Subset:
    return Subset(name, plan.paths.subsets(corpus), lambda path: read_subsets(path)[name])


def _by_subset(plan: Plan) -> Iterator[Score]:
    for metric, corpus in product(BLEUS, plan.target_corpora()):
        section = f"{corpus}, {METRICS[metric].label}"
        subsets = {name: _subset(plan, corpus, name) for name in PARTS_OF_SPEECH}
        for system in (*BASELINES, "han-next"):
            run = run_of(plan, corpus, system)
            for column, subset in {"Cataphora": None, **subsets}.items():
                yield Score(run.entry.label, column, run, metric, subset=subset, section=section)


TABLE6 = _on_the_suite(
    HanTable(
        "Table 6: The next sentence on the cataphora suite",
        "System",
        "BLEU on held-out sentences with a pronoun whose postcedent is in the next sentence, "
        "and on subsets by its part of speech, which overlap.",
        _by_subset,
    )
)


TABLE9 = _on_the_suite(
    HanTable(
        "Table 9: The previous sentence on the cataphora suite",
        "Corpus",
        "BLEU on held-out sentences with a pronoun whose postcedent is in the next sentence. "
        "HAN (next) is that of Table 6.",
        partial(bleu_by_corpus, ["han-next", "han-prev"]),
    )
)
