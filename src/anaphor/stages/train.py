"""Training one run."""

import logging
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

import torch

from anaphor.core.formats import Record
from anaphor.core.gpus import claim_devices
from anaphor.core.settings import Execution
from anaphor.core.user_code import code_of
from anaphor.core.validation import parse
from anaphor.data.arrays import arrays_checksum
from anaphor.engines.native.training import TrainingJob
from anaphor.engines.toolkits import TOOLKITS
from anaphor.model.aligned_head import AlignedTransformer
from anaphor.model.hardware import choose_device, claim_hardware
from anaphor.model.speed.process import keep_few_kernels
from anaphor.model.weights import (
    WEIGHTS,
    load_tensors,
    set_weights,
    weights_digest,
)
from anaphor.stages.aligned_head import teach_pronouns, train_on_frozen
from anaphor.stages.job import forward_log
from anaphor.systems.networks import build_model
from anaphor.systems.recipe import Recipe
from anaphor.systems.registry import SYSTEMS
from anaphor.text.subwords import Vocabulary
from anaphor.training.launch import launch, serve
from anaphor.training.loop import CHECKPOINT_MINUTES

log = logging.getLogger(__name__)


def train_job(
    recipe: Recipe, inputs: Mapping[str, str], output: str, machine: Record, threads: int
) -> None:
    """Do `train_run` on the `device`, `gpus` and `nodes` of the machine's settings."""
    keep_few_kernels()
    gpus, nodes = machine["gpus"], machine["nodes"]
    how = machine["checkpoint_minutes"], machine["execution"]
    if recipe.frozen_translator:
        train_on_frozen(recipe, inputs, output, claim_hardware(machine["device"], threads))
        return
    frozen = recipe.backbone and recipe.backbone.tuning == "frozen"
    has_head = SYSTEMS[recipe.system].explains_clusters or recipe.aligned
    if frozen and not (has_head or recipe.window.sentence_aware):
        gpus = nodes = 1  # there is nothing to share
    if gpus * nodes > 1 and TOOLKITS[recipe.engine].is_distributed:
        if nodes == 1:
            devices = claim_devices(machine["device"], gpus)
        else:  # Slurm hands out the GPUs of each node
            devices = [choose_device(machine["device"]).type] * gpus
        order = {"recipe": asdict(recipe), "inputs": inputs, "output": output, "how": how}
        launch(__name__, order, devices, nodes, threads)
        return
    if gpus * nodes > 1:
        log.warning(
            "the %s engine trains in one process, whatever `gpus` and `nodes` say", recipe.engine
        )
    train_run(recipe, inputs, output, claim_hardware(machine["device"], threads), *how)


def train_run(
    recipe: Recipe,
    inputs: Mapping[str, str],
    output: str,
    device: torch.device,
    checkpoint_minutes: float = CHECKPOINT_MINUTES,
    execution: Execution = "eager",
) -> None:
    """`inputs` has `subwords`, `train_text` and `valid_text`, and where the run needs them,
    `train_mentions`, `valid_mentions` and the weights to `start` from.

    The checkpoint lies beside `output`. Snakemake does not know of it, so it outlives a rerun.
    """
    arrays = {
        name: path for name, path in inputs.items() if name.startswith(("train", "valid", "extra"))
    }
    origin = asdict(recipe) | {name: arrays_checksum(path) for name, path in arrays.items()}
    del origin["engine"]  # each has checkpoints of its own, and older ones do not name it
    origin["code"] = code_of(recipe.system)

    torch.manual_seed(recipe.seed)
    model = build_model(recipe, Vocabulary.load(inputs["subwords"]))
    if start := inputs.get("start"):
        weights, _ = load_tensors(start, WEIGHTS)
        set_weights(model, weights, partly=True)
        origin["start"] = weights_digest(weights)
        del weights
    if isinstance(model, AlignedTransformer):
        teach_pronouns(model, recipe, inputs)

    job = TrainingJob(
        recipe, inputs, model, origin, Path(output), device, checkpoint_minutes, execution
    )
    TOOLKITS[recipe.engine].train(job)


def _work(order: Record, device: torch.device) -> None:
    if torch.distributed.get_rank() == 0:
        forward_log(logging.root.handlers)
    recipe = parse(Recipe, order["recipe"])
    train_run(recipe, order["inputs"], order["output"], device, *order["how"])


if __name__ == "__main__":
    serve(_work)
