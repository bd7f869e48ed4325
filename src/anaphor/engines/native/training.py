"""What an engine is given to train a model, and how the native one does it."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path

import torch

from anaphor.core.atomic import remove_leftovers
from anaphor.core.formats import Record
from anaphor.core.settings import Execution
from anaphor.model.coreference import CoreferenceTransformer
from anaphor.model.transformer import Transformer
from anaphor.model.tuning import tuned
from anaphor.model.weights import WEIGHTS, Tensors, copy_weights, save_tensors, set_weights
from anaphor.systems.datasets import training_sets
from anaphor.systems.recipe import Recipe
from anaphor.training.loop import Trainer
from anaphor.training.scorer_warm_up import warm_up_scorer


@dataclass(frozen=True)
class TrainingJob:
    """`model` has the weights to start from. A checkpoint counts only if `origin` is its own."""

    recipe: Recipe
    inputs: Mapping[str, str]
    model: Transformer
    origin: Record
    output: Path
    device: torch.device
    checkpoint_minutes: float
    execution: Execution = "eager"

    @property
    def label(self) -> str:
        return f"{self.output.parent.parent.name} {self.output.parent.name}"

    def save(self, weights: Tensors) -> None:
        remove_leftovers(self.output)
        save_tensors(self.output, WEIGHTS, weights, {})


def train_natively(job: TrainingJob) -> None:
    recipe, model, trainer = job.recipe, job.model, None
    separates = recipe.window.size > 1 and not (recipe.window.sentence_aware or recipe.offsets)
    with tuned(model, recipe.backbone, separates) if recipe.backbone else nullcontext():
        if any(parameter.requires_grad for parameter in model.parameters()):
            trainer = Trainer(
                model.to(job.device),
                *training_sets(recipe, job.inputs),
                recipe.training,
                recipe.seed,
                job.output.parent,
                job.origin,
                job.checkpoint_minutes,
                job.execution,
            )
            if isinstance(model, CoreferenceTransformer) and not trainer.progress.updates:
                _warm_up(model, trainer, recipe.coreference.frozen_updates)
            set_weights(model, trainer.run(job.label))
    if trainer:
        trainer.workers.lead(lambda: job.save(copy_weights(model)))
    else:  # a frozen backbone with no head
        job.save(copy_weights(model))


def _warm_up(model: CoreferenceTransformer, trainer: Trainer, updates: int | None) -> None:
    """Every worker does it, so that none waits, and all then take the first one's head."""
    if updates:
        warm_up_scorer(model, trainer.train, updates)
        set_weights(model.head, trainer.workers.gather(lambda: copy_weights(model.head))[0])
