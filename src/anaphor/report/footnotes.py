"""The notes under a table or figure of scores."""

from collections.abc import Iterable, Sequence

from anaphor.analysis import prose
from anaphor.analysis.verdict import Verdict
from anaphor.corpus.overlap import Overlap
from anaphor.decoding.beta import read_beta
from anaphor.experiment.run_name import Run
from anaphor.planning.plan import Plan
from anaphor.report.provenance import (
    decoding_notes,
    notes_on_runs,
    origin_notes,
    reasons_for_na,
    split_label,
)
from anaphor.report.results import Result, Score
from anaphor.report.table import cases_text, grouped
from anaphor.systems.registry import SYSTEMS

# An engine's options that its note words itself, or that change no translation.
_TOLD_OPTIONS = {"model", "server", "context", "whole_documents", "beam", "prompt", "reranker"}
_TOLD_OPTIONS |= {"trust", "device", "clusters"}
_LEAST_USEFUL_BLEU = 10


def score_notes(plan: Plan, results: Sequence[Result], legend: str, paper: str) -> list[str]:
    """Return all the notes, in the order in which they stand."""
    measured = [result for result in results if result.value is not None]
    runs = [*dict.fromkeys(result.score.run for result in measured)]
    engines = sorted({plan.runs.row(run).engine for run in runs})
    if not all(run.is_output for run in runs):
        legend += f" {_seeds(plan, measured)}; engine: {', '.join(engines)}."
    searched = (result.score.run for result in measured if not result.score.is_contrastive)
    return [
        *_tests(measured),
        *origin_notes(plan, [result.score.run.corpus for result in results], paper),
        *_too_poor(measured),
        legend,
        *_flaws(measured),
        *_overlaps(plan, (result.score for result in measured)),
        *decoding_notes(plan, searched),
        *_named_engines(plan, runs),
        *notes_on_runs(runs, lambda run: _departures(plan, run)),
        *_betas(plan, runs),
        *_cases(measured),
        *_signatures(results),
        *reasons_for_na((result.score.run.corpus, result.note) for result in results),
    ]


def beta_files(plan: Plan, run: Run) -> list[str]:
    """Return one for each seed, or none if the system has no β."""
    runs = plan.seeds.runs(run).values() if run.entry.reranks else ()
    return [plan.paths.beta(seeded.corpus, seeded.decoded.name) for seeded in runs]


def overlap_files(plan: Plan, score: Score) -> list[str]:
    """Return none for a contrastive suite, whose candidates are not references, or for a row
    that was trained elsewhere."""
    if score.is_contrastive or score.run.engine:
        return []
    return [plan.paths.overlap(score.run.corpus, score.split)]


def _seeds(plan: Plan, results: Sequence[Result]) -> str:
    if len(seeds := max((result.by_seed(plan) for result in results), key=len)) > 1:
        listed = ", ".join(map(str, seeds))
        if any(plan.seeds.are_of_head(result.score.run) for result in results):
            return f"One seed of each translator; ± is the deviation over head seeds {listed}"
        return f"Mean ± standard deviation over seeds {listed}"
    corpora = (result.score.run.corpus for result in results)
    other = next((c for c in corpora if plan.seeds.shown_number(c) != plan.settings(c).seed), None)
    return f"Seed {plan.seeds.shown_number(other)} alone" if other else "One seed"


def _too_poor(results: Sequence[Result]) -> list[str]:
    bleus = [result for result in results if result.score.metric == "bleu"]
    useful = {r.score.run.corpus for r in bleus if (r.value or 0) >= _LEAST_USEFUL_BLEU}
    poor = ", ".join(sorted({result.score.run.corpus for result in bleus} - useful))
    note = (
        f"No system reaches {_LEAST_USEFUL_BLEU} BLEU on {poor}. Differences between such poor "
        "translations say nothing about the methods, even if they are significant."
    )
    return [note] if poor else []


def _flaws(results: Sequence[Result]) -> list[str]:
    """On real text most outputs have some faulty lines, whose notes would bury the grave ones."""
    flaws = dict.fromkeys(f for result in results for f in (*result.flaws, *result.baseline_flaws))
    if (slight := sum(flaw.is_slight for flaw in flaws)) <= 1:
        return [flaw.note for flaw in flaws]
    summary = f"{slight} ranked outputs have faulty lines, which cost them points (see the CSV)."
    return [*(flaw.note for flaw in flaws if not flaw.is_slight), summary]


def _tests(results: Sequence[Result]) -> list[str]:
    tested = (result.score.baseline for result in results if result.verdict.p_value is not None)
    judged = ((result.judge, result.verdict) for result in results if result.judge)
    has_sections = len({result.score.section for result in results}) > 1
    columns: dict[str, dict[str, Verdict]] = {}
    for result in results:
        score = result.score
        column = f"{score.column} of {score.section}" if has_sections else score.column
        columns.setdefault(column, {})[score.row] = result.verdict
    marks = prose.marks_note(judged, _baseline_names(filter(None, tested)))
    return [*marks, *prose.too_few_note(columns)]


def _named_engines(plan: Plan, runs: Iterable[Run]) -> list[str]:
    notes = {}
    for run in runs:
        if row := plan.experiment.engine_settings(run.system):
            context = "its default" if row.context is None else f"{row.context} sentence(s) of"
            reads = "whole documents" if row.whole_documents else f"{context} context"
            beam = f"a beam of {row.beam}" if row.beam else "its default search"
            search = "on a server" if row.server else f"with {beam}"
            prompt = f"the prompt {row.prompt}" if row.prompt else "if an LLM, the default prompt"
            head = f", reranked by {row.reranker}" if row.reranker else ""
            further = (item for item in row.stated().items() if item[0] not in _TOLD_OPTIONS)
            head += "".join(f", {name} {value}" for name, value in further)
            notes[run.label] = f"{run.label}: {row.model} {search}{head}; {reads}; {prompt}."
    return [*notes.values()]


def _baseline_names(baselines: Iterable[Run]) -> str:
    """Where a sweep changes the baseline too, one name stands for all its runs."""
    labels = grouped((run.entry.label, run.label) for run in baselines)
    return " or ".join(
        runs[0] if len(runs) == 1 else f"{system} with the same setting"
        for system, runs in labels.items()
    )


def _overlaps(plan: Plan, scores: Iterable[Score]) -> list[str]:
    splits = {
        path: split_label(score.run.corpus, score.split)
        for score in scores
        for path in overlap_files(plan, score)
    }
    notes = []
    for path, label in splits.items():
        found = Overlap.load(path)
        notes.append(
            f"In {label}, {found.sources / found.sentences:.1%} of the {found.sentences:,} source "
            f"sentences occur verbatim in training, and {found.pairs / found.sentences:.1%} do so "
            "with the same reference."
        )
    return notes


def _betas(plan: Plan, runs: Iterable[Run]) -> list[str]:
    by_system = grouped(((run.entry.label, run.corpus), run) for run in runs if run.entry.reranks)
    notes = []
    for (label, corpus), alike in by_system.items():
        values = ", ".join(
            " / ".join(f"{read_beta(path):g}" for path in beta_files(plan, run))
            + run.label.removeprefix(label)
            for run in alike
        )
        purpose = "for reranking " if alike[0].entry.rescores else ""
        per_seed = " for each seed" if len(plan.seeds.runs(alike[0])) > 1 else ""
        data = "held-out negatives" if alike[0].entry.aligned else "the validation set"
        notes.append(f"{label} on {corpus}: β = {values}, chosen {purpose}on {data}{per_seed}.")
    return notes


def _departures(plan: Plan, run: Run) -> dict[str, object]:
    """Return whether each statement holds: on an unequal budget, or on a setting of ours."""
    if not (recipe := plan.runs.row(run).recipe):
        return {}
    entry, start, head = run.entry, plan.runs.start(run), recipe.coreference
    on_negatives = entry.needs_negatives and not plan.runs.translator(run)
    translator = recipe.frozen_translator and SYSTEMS[recipe.frozen_translator].label
    return {
        "Also trained to translate the sentences that it draws from extra_train": (
            on_negatives and plan.source(run.corpus, "extra_train")
        ),
        "With its cases repeated in an epoch, and so with more updates": (
            recipe.training.epochs and recipe.cases and recipe.cases.repeat > 1
        ),
        "With more examples in an epoch, and so with more updates": (
            recipe.training.epochs and (entry.examples or on_negatives)
        ),
        "Trained on from Base Sent, and so with more updates": (
            entry.start == "trained" and start and start.system == "base-sent"
        ),
        "With sentence-aware windows, which the paper does not have": recipe.window.sentence_aware,
        "Trained with a mention loss, which the paper does not have": head.mention_weight,
        "Trained with the annotator's mentions kept from pruning, unlike in the paper": (
            head.keep_gold
        ),
        "With a span scorer that first learned alone, unlike in the paper": head.frozen_updates,
        f"The head is trained alone, on the finished {translator}": translator,
    }


def _cases(results: Sequence[Result]) -> list[str]:
    counts = ((result.score.column, result.verdict.cases) for result in results)
    cases = grouped((column, count) for column, count in counts if count is not None)
    listed = "; ".join(f"{column} on {cases_text(counts)}" for column, counts in cases.items())
    return [f"What the scores rest on: {listed}."] if cases else []


def _signatures(results: Sequence[Result]) -> list[str]:
    """One note for each metric, or for each of its signatures if corpora differ in them."""
    corpora = grouped(
        ((result.score.measure.metric.label, result.signature), result.score.run.corpus)
        for result in results
        if result.signature
    )
    return [
        f"{label} ({', '.join(corpora[label, signature])}): {signature}."
        if len(signatures) > 1
        else f"{label}: {signature}."
        for label, signatures in grouped(corpora.keys()).items()
        for signature in signatures
    ]
