"""Table 11 of Vu et al.: what each system costs, in parameters and in training time."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from anaphor.core.formats import Record
from anaphor.core.settings import CoreferenceSettings, ModelSettings
from anaphor.experiment.run_name import Run
from anaphor.planning.plan import Plan
from anaphor.report.csv_files import NOT_AVAILABLE
from anaphor.report.provenance import shown_seed_notes
from anaphor.report.results import Result, Score
from anaphor.report.scores import Grid, against_base_doc, why_missing
from anaphor.report.table import Cell
from anaphor.systems.recipe import Recipe
from anaphor.text.subwords import Vocabulary
from anaphor.training.history import METRICS_LOG

_SYSTEMS = (
    "base-doc",
    "multi-resolution",
    "g-transformer",
    "hybrid-context",
    "codonmt",
    "trans-coref",
)
_COLUMNS = {
    "parameters": ("Parameters", ","),
    "base-parameters": ("At base size", ","),
    "added-parameters": ("Over Base Doc", "+,"),
    "epoch-seconds": ("Seconds an epoch", ",.1f"),
}
_WHY_NOT = {
    "base-parameters": "a pretrained backbone has one size, at which Over Base Doc is counted",
    "epoch-seconds": "the run has no training log",
}
_LEGEND = (
    "Base size: Transformer-base, with this corpus's vocabulary and tying of embeddings; Over Base "
    "Doc is at that size. Seconds: the mean time of an update, without validation, times the "
    "updates of an epoch; jobs that ran side by side slow each other. BLEU on the test set."
)


def at_base_size(recipe: Recipe) -> Recipe:
    """Return the same system as a Transformer-base, unless a backbone fixes its size."""
    if recipe.backbone:
        return recipe
    model = ModelSettings(tie_embeddings=recipe.model.tie_embeddings)
    return replace(recipe, model=model, coreference=CoreferenceSettings())


def seconds_per_update(history: Sequence[Record]) -> float:
    """Each record of a training log has the seconds since the one before it."""
    return sum(record["seconds"] for record in history) / history[-1]["update"]


def _scores(plan: Plan) -> Iterator[Score]:
    for corpus in plan.target_corpora():
        for score in against_base_doc(plan, corpus, _SYSTEMS):
            yield replace(score, column="BLEU", section=corpus)


def _files(plan: Plan) -> Iterator[str]:
    """The training log lies beside the weights."""
    for run in (score.run for score in _scores(plan) if not why_missing(plan, score)):
        yield plan.paths.subwords(run.corpus)
        yield plan.paths.text(run.corpus, "train")
        yield plan.paths.weights(run.corpus, plan.seeds.shown(run).name)


def _costs(plan: Plan, run: Run) -> dict[str, float]:
    from anaphor.analysis.run_size import count_parameters, epoch_size  # planning needs no torch

    recipe, vocabulary = plan.runs.recipe(run), Vocabulary.load(plan.paths.subwords(run.corpus))
    base, plain = (
        count_parameters(at_base_size(plan.runs.recipe(system)), vocabulary)
        for system in (run, plan.runs.named(run.corpus, "base-doc"))
    )
    costs: dict[str, float] = {
        "parameters": count_parameters(recipe, vocabulary),
        "base-parameters": base,
        "added-parameters": base - plain,
    }
    if recipe.backbone:
        del costs["base-parameters"]
    log = Path(plan.paths.curves(run.corpus, run.name))
    if log.is_file():
        _, updates = epoch_size(recipe, plan.paths.text(run.corpus, "train"))
        costs["epoch-seconds"] = round(
            updates * seconds_per_update([*METRICS_LOG.read_lines(log)]), 2
        )
    return costs


def _row(plan: Plan, bleu: Result) -> Iterator[Cell]:
    score = bleu.score
    reason = why_missing(plan, score)
    costs = {} if reason else _costs(plan, plan.seeds.shown(score.run))
    for name, (heading, style) in _COLUMNS.items():
        record = bleu.fact(plan, name, costs.get(name, NOT_AVAILABLE))
        record["note"] = "" if name in costs else reason or _WHY_NOT[name]
        yield Cell.of(score.row, heading, record, style, score.section)
    yield bleu.cell(plan)


def _seed_notes(plan: Plan) -> list[str]:
    return [f"Seconds an epoch: {note}" for note in shown_seed_notes(plan, plan.target_corpora())]


TABLE11 = Grid(_scores, cells=_row, more_notes=_seed_notes, more_files=_files).table(
    "Table 11: Parameters and training time", "System", _LEGEND
)
