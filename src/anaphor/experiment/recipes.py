"""Which of an experiment's settings a run reads."""

from collections.abc import Sequence
from dataclasses import replace

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import (
    PAPER_HEAD,
    AlignedSettings,
    AnnotationSettings,
    BackboneSettings,
    CaseSettings,
    CoreferenceSettings,
    ModelSettings,
    NegativeSettings,
    TrainingSettings,
    WindowSettings,
)
from anaphor.experiment.run_name import WARM_START, Run
from anaphor.experiment.schema import Settings
from anaphor.systems.recipe import Recipe
from anaphor.systems.system import System

_LEAST_FROZEN, _MOST_FROZEN = 150, 600


def recipe_of(run: Run, settings: Settings) -> Recipe:
    """Keep only the settings that decide a run's weights, so that no other one retrains it."""
    if not run.entry.trains:
        frozen = settings.backbone and replace(settings.backbone, tuning="frozen")
        settings = Settings(backbone=frozen, window=settings.window)
    system, training = run.entry, _training(run, settings)
    has_head = system.explains_clusters
    offsets = tuple(sorted({*(system.offsets and (settings.han.offsets or system.offsets))}))
    dropout = settings.model.dropout if training.dropout is None else training.dropout
    model = replace(settings.model, dropout=dropout)
    window = _window(system, settings.window, offsets)
    if window.size == 1:
        training = replace(training, context_discount=None, coword_dropout=0.0)
    elif not system.translates_context or training.context_discount == 1:
        training = replace(training, context_discount=None)
    return Recipe(
        run.system_id,
        settings.seed,
        window,
        model.dropouts_on(ModelSettings()) if settings.backbone else model,
        _coreference(system, settings) if has_head else PAPER_HEAD,
        (settings.annotation if has_head else AnnotationSettings()).max_span,
        training,
        offsets,
        settings.annotation.prune if system.needs_clusters else 0.0,
        None if settings.sample == 1 else settings.sample,
        settings.engine if system.in_fairseq else "native",
        settings.backbone and _backbone(settings.backbone),
        _negatives(system, settings),
        _aligned(settings) if system.aligned else None,
        None if run.system == WARM_START else _cases(settings.cases),
    )


def _coreference(system: System, settings: Settings) -> CoreferenceSettings:
    """Only the native engine warms a head up, and only on a translator that has been trained."""
    is_native = settings.engine == "native" or not system.in_fairseq
    is_trained = settings.backbone or settings.warm_start or settings.fairseq_start
    updates = settings.coreference.frozen_updates
    if updates is None:  # fewer for a very short run, but enough to link
        updates = min(_MOST_FROZEN, max(_LEAST_FROZEN, 10 * settings.training.updates))
    warms_up = updates and is_native and is_trained
    return replace(settings.coreference, frozen_updates=updates if warms_up else None)


def _backbone(settings: BackboneSettings) -> BackboneSettings:
    has_rank = settings.tuning == "lora"
    return settings if has_rank else BackboneSettings(settings.name, settings.tuning)


def _negatives(system: System, settings: Settings) -> NegativeSettings | None:
    """The table only shapes the arrays, which a job knows by their checksum."""
    return replace(settings.negatives, table=None) if system.needs_negatives else None


def _cases(settings: CaseSettings) -> CaseSettings | None:
    """The kinds only shape the arrays too."""
    used = CaseSettings(weight=settings.weight, repeat=settings.repeat)
    return None if used == CaseSettings() else used


def _aligned(settings: Settings) -> AlignedSettings:
    own = settings.aligned
    if own.translator is None:
        return AlignedSettings(own.hidden, own.dropout)
    return replace(own, seed=None) if own.seed == settings.seed else own


def _training(run: Run, settings: Settings) -> TrainingSettings:
    if run.system != WARM_START:
        return (run.entry.start == "second-stage" and settings.second_stage) or settings.training
    if settings.warm_start is None:
        raise AnaphorError("this experiment has no warm start", "Add a warm_start section")
    return settings.warm_start


def _window(system: System, window: WindowSettings, offsets: Sequence[int]) -> WindowSettings:
    if offsets or not system.uses_context:
        back, ahead = -min([0, *offsets]), max([0, *offsets])
        return WindowSettings(back + 1 + ahead, 1, window.max_tokens, ahead)
    if window.size == 1:
        return replace(window, sentence_aware=False)
    # A stride would skip sentences if a window trains on just one of them.
    return window if system.translates_context else replace(window, stride=1)
