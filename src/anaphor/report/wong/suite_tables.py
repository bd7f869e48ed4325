"""Tables 6 and 9 of Wong et al.: HAN on the cataphora suite.

Which parts of the suite are empty is known only once it is made.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from anaphor.evaluation import METRICS
from anaphor.evaluation.pronouns.cataphora import (
    PARTS_OF_SPEECH,
    SUBSETS,
    describe_suite,
    read_subsets,
    why_no_examples,
)
from anaphor.planning.inputs.pronouns import why_no_pronouns
from anaphor.planning.plan import Plan
from anaphor.report.results import Score, Subset
from anaphor.report.scores import Grid
from anaphor.report.wong.han_tables import BASELINES, BLEUS, bleu_by_corpus, han_table, run_of

SUITE = "cataphora"


def why_no_suite(plan: Plan, corpus: str) -> str | None:
    """Return why the corpus can have no suite, as far as the plan tells."""
    generated = plan.experiment.corpora[corpus].synthetic  # with clusters of its own
    return plan.why_no.split(corpus, SUITE) or (
        None if generated else why_no_pronouns(plan, corpus)
    )


def _on_the_suite(plan: Plan, score: Score, part: str = "") -> Score:
    """Take a score on the suite, or on the `part` of it that has one kind of postcedent."""

    def rows(path: str) -> Sequence[int]:
        return read_subsets(path)[part] if part else range(SUBSETS.read(path)["examples"])

    corpus = score.run.corpus
    subset = Subset(
        part, plan.paths.subsets(corpus), rows, partial(why_no_examples, subset=part or None)
    )
    return replace(score, split=SUITE, subset=subset, missing=why_no_suite(plan, corpus))


def _sizes(plan: Plan) -> list[str]:
    corpora = (corpus for corpus in plan.target_corpora() if not why_no_suite(plan, corpus))
    return [f"{corpus}: {describe_suite(plan.paths.subsets(corpus))}" for corpus in corpora]


def _by_subset(plan: Plan) -> Iterator[Score]:
    for metric, corpus in product(BLEUS, plan.target_corpora()):
        section = f"{corpus}, {METRICS[metric].label}"
        for system, part in product((*BASELINES, "han-next"), ("", *PARTS_OF_SPEECH)):
            run = run_of(plan, corpus, system)
            score = Score(run.entry.label, part or "Cataphora", run, metric, section=section)
            yield _on_the_suite(plan, score, part)


def _by_corpus(plan: Plan) -> list[Score]:
    return [_on_the_suite(plan, score) for score in bleu_by_corpus(plan)]


TABLE6 = han_table(
    "Table 6: The next sentence on the cataphora suite",
    "System",
    "BLEU on held-out sentences with a pronoun whose postcedent is in the next sentence, "
    "and on subsets by its part of speech, which overlap.",
    Grid(_by_subset, more_notes=_sizes),
)
TABLE9 = han_table(
    "Table 9: The previous sentence on the cataphora suite",
    "Corpus",
    "BLEU on held-out sentences with a pronoun whose postcedent is in the next sentence. "
    "HAN (next) is that of Table 6.",
    Grid(_by_corpus, more_notes=_sizes),
)
