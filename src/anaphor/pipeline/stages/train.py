"""Training one run."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

import torch

from anaphor.model.weights import WEIGHTS, load_tensors, save_tensors, set_weights
from anaphor.pipeline.recipe import Recipe
from anaphor.text.subwords import Vocabulary
from anaphor.training.arrays import arrays_checksum, read_arrays
from anaphor.training.loop import Trainer
from anaphor.training.windows import WindowSet


def train_run(recipe: Recipe, inputs: Mapping[str, str], output: str, device: torch.device) -> None:
    """`inputs` has `subwords`, `train_text` and `valid_text`, and where the run needs them,
    `train_mentions`, `valid_mentions` and the weights to `start` from.

    The checkpoint lies beside `output`. Snakemake does not know of it, so it outlives a rerun.
    """
    arrays = {name: path for name, path in inputs.items() if name.startswith(("train", "valid"))}
    origin = asdict(recipe) | {name: arrays_checksum(path) for name, path in arrays.items()}

    torch.manual_seed(recipe.seed)
    model = recipe.build(Vocabulary.load(inputs["subwords"]))
    if start := inputs.get("start"):
        set_weights(model, load_tensors(start, WEIGHTS)[0], partly=True)
        origin["start"] = hashlib.sha256(Path(start).read_bytes()).hexdigest()

    def windows(split: str) -> WindowSet:
        mentions = inputs.get(f"{split}_mentions")
        text = read_arrays(inputs[f"{split}_text"])
        found = read_arrays(mentions) if mentions else None
        return recipe.windows(text, found, training=True)

    folder = Path(output).parent
    if recipe.engine == "fairseq":
        from anaphor.pipeline.stages.fairseq import train_with_fairseq

        weights = train_with_fairseq(recipe, inputs, model, folder, origin, device)
        save_tensors(output, WEIGHTS, weights, {})
        return
    train, valid = recipe.examples(windows("train")), windows("valid")
    trainer = Trainer(model.to(device), train, valid, recipe.training, recipe.seed, folder, origin)
    save_tensors(output, WEIGHTS, trainer.run(f"{folder.parent.name} {folder.name}"), {})
