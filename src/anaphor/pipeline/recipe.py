"""The settings that one training job reads, and no others."""

from __future__ import annotations

from dataclasses import dataclass, replace
from pathlib import Path

import torch

from anaphor.core.errors import AnaphorError
from anaphor.core.settings import (
    AnnotationSettings,
    CoreferenceSettings,
    ModelSettings,
    TrainingSettings,
    WindowSettings,
)
from anaphor.model.transformer import Blueprint, Transformer
from anaphor.model.weights import WEIGHTS, load_tensors, set_weights
from anaphor.pipeline.experiment import Settings
from anaphor.pipeline.runs import WARM_START, Run
from anaphor.systems import SYSTEMS
from anaphor.text.subwords import Vocabulary


@dataclass(frozen=True)
class Recipe:
    """What a system does not read is left at a fixed value, so changing it retrains nothing."""

    system: str
    seed: int
    window: WindowSettings
    model: ModelSettings
    coreference: CoreferenceSettings
    max_span: int
    training: TrainingSettings

    @classmethod
    def of(cls, run: Run, settings: Settings) -> Recipe:
        system = run.entry
        training = settings.warm_start if run.system == WARM_START else settings.training
        if training is None:
            raise AnaphorError("this experiment has no warm start", "Add a warm_start section")
        has_head = system.explains_clusters
        return cls(
            run.system_id,
            settings.seed,
            settings.window if system.uses_context else replace(settings.window, size=1, stride=1),
            settings.model,
            settings.coreference if has_head else CoreferenceSettings(),
            (settings.annotation if has_head else AnnotationSettings()).max_span,
            training,
        )

    def build(self, vocabulary: Vocabulary) -> Transformer:
        sizes = len(vocabulary.src), len(vocabulary.tgt)
        blueprint = Blueprint(*sizes, self.model, self.coreference, self.max_span)
        return SYSTEMS[self.system].build(blueprint)

    def load(
        self, vocabulary: Vocabulary, weights: str | Path, device: torch.device
    ) -> Transformer:
        model = self.build(vocabulary)
        set_weights(model, load_tensors(weights, WEIGHTS)[0])
        return model.to(device).eval()
