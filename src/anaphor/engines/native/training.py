"""What an engine is given to train a model, and how the native one does it."""

from collections.abc import Mapping
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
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
from anaphor.systems.registry import SYSTEMS
from anaphor.training.dead_head import stop_if_dead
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
        """The corpus and the run, for progress and logs."""
        return f"{self.output.parent.parent.name} {self.output.parent.name}"

    def save(self, weights: Tensors) -> None:
        """Write the finished model."""
        remove_leftovers(self.output)
        save_tensors(self.output, WEIGHTS, weights, {})


def train_natively(job: TrainingJob) -> None:
    """Train with our own loop, and save the weights that were best on the validation set."""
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
            set_weights(model, _run(trainer, recipe, job.label))
    if trainer:
        trainer.workers.lead(lambda: job.save(copy_weights(model)))
    else:  # a frozen backbone with no head
        job.save(copy_weights(model))


def _run(trainer: Trainer, recipe: Recipe, label: str) -> Tensors:
    """Train, with the care that a coreference head needs before and meanwhile."""
    model, head = trainer.model, recipe.coreference
    if not isinstance(model, CoreferenceTransformer):
        return trainer.run(label)
    if head.frozen_updates and not trainer.progress.updates:
        # Every worker does it, so that none waits, and all then take the first one's head.
        warm_up_scorer(model, trainer.train, head.frozen_updates)
        set_weights(model.head, trainer.workers.gather(lambda: copy_weights(model.head))[0])
    is_meant_to_link = head.alpha and SYSTEMS[recipe.system].clusters != "shuffled-head"
    if head.mention_weight or head.keep_gold or not is_meant_to_link:
        return trainer.run(label)
    return trainer.run(label, partial(stop_if_dead, model, trainer.valid, recipe.training))
