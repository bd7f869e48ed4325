"""Past, future and both as context, for the architectures of both papers."""

from collections.abc import Iterator
from dataclasses import replace

from anaphor.corpus.suites.stored import ANSWERS
from anaphor.evaluation import METRICS
from anaphor.evaluation.contrastive import examples_by
from anaphor.evaluation.pronouns.resolution import (
    ANAPHORIC,
    CATAPHORIC,
    read_pronouns,
    sentences_with,
)
from anaphor.experiment.schema import suite_split
from anaphor.planning.inputs.pronouns import why_no_pronouns
from anaphor.planning.plan import Plan
from anaphor.report.results import Score, Subset
from anaphor.report.scores import Grid
from anaphor.report.wong.han_tables import BASELINES, han_table, run_of

_HAN = {"past": "han-prev", "future": "han-next", "both": "han-both"}


def _scores(plan: Plan) -> Iterator[Score]:
    for corpus in plan.target_corpora():
        for row in _rows(plan, corpus):
            row = replace(row, section=corpus)
            anaphors = _on_suite(row, "Anaphora: accuracy", "pronoun-accuracy")
            yield anaphors
            yield replace(anaphors, column="at distance 1", subset=_adjacent(plan, corpus))
            yield from _on_sentences(plan, row, "Anaphora", ANAPHORIC)
            yield _on_suite(row, "Cataphora: accuracy", "cataphor-accuracy")
            yield from _on_sentences(plan, row, "Cataphora", CATAPHORIC)


def _rows(plan: Plan, corpus: str) -> Iterator[Score]:
    """Yield a score for each row, with no column yet."""
    for system in BASELINES:
        run = run_of(plan, corpus, system)
        yield Score(run.entry.label, "", run)
    for side, system in _HAN.items():
        yield Score(f"HAN, {side}", "", run_of(plan, corpus, system), setting=side)
    size = plan.settings(corpus).window.size
    # Each side's sentences ahead, and the least window that holds that side.
    sides = {"past": (0, 2), "future": (size - 1, 2), "both": ((size - 1) // 2, 3)}
    for system in ("base-doc", "trans-coref"):
        for side, (ahead, least) in sides.items():
            run = plan.runs.named(corpus, system, {"window.ahead": ahead})
            missing = f"this needs a window.size of {least} or more" if size < least else None
            yield Score(f"{run.entry.label}, {side}", "", run, setting=side, missing=missing)


def _on_suite(row: Score, column: str, metric: str) -> Score:
    return replace(
        row, column=column, metric=metric, split=suite_split(METRICS[metric].suite or "")
    )


def _adjacent(plan: Plan, corpus: str) -> Subset:
    def rows(answers: str) -> list[int]:
        distances = [answer["distance"] for answer in ANSWERS.read_lines(answers)]
        return examples_by(distances).get(1, [])

    return Subset("distance 1", plan.paths.answers(corpus, "pronouns"), rows)


def _on_sentences(plan: Plan, row: Score, heading: str, kind: str) -> Iterator[Score]:
    """Score the test set's sentences that have a pronoun of one kind."""
    corpus = row.run.corpus
    pronouns = plan.paths.pronouns(corpus, "test")
    reason = f"the annotator finds no {kind} pronoun in the test set"
    subset = Subset(
        kind, pronouns, lambda path: sentences_with(kind, read_pronouns(path)), lambda _: reason
    )
    row = replace(row, subset=subset, missing=row.missing or why_no_pronouns(plan, corpus))
    yield replace(row, column=f"{heading}: BLEU", metric="bleu")
    yield replace(row, column=f"{heading}: F1", metric="pronoun-f1")


TABLE_CONTEXT = han_table(
    "Past and future context, on anaphora and on cataphora",
    "System",
    "Accuracy is on the contrastive suites. BLEU and pronoun F1 are on the test sentences in "
    "which the annotator finds such a pronoun. HAN reads one sentence, or two on either side; "
    "the others' windows keep their size, and with both sides an odd sentence goes to the past. "
    "HAN is not level with them: it has had a second stage of training, and in the suites it "
    "reads only the source of the context, while they also get its reference translation. "
    "Anaphoric examples end on the pronoun's sentence, so they have no future to read.",
    Grid(_scores),
)
