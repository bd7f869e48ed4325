"""Training and translating with fairseq, and exchanging checkpoints with it."""

from __future__ import annotations

import logging
import shutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import torch

from anaphor.core.atomic import write_text
from anaphor.core.errors import AnaphorError, require
from anaphor.core.formats import Format, Record
from anaphor.core.settings import DecodingSettings
from anaphor.core.validation import parse
from anaphor.data.windows import WindowSet
from anaphor.decoding.nbest import Candidate
from anaphor.fairseq_plugin.command import USE_ITS_ENVIRONMENT, fairseq_train
from anaphor.fairseq_plugin.job import BEST_FILE, HISTORY_FILE, Job
from anaphor.model.transformer import Blueprint, Transformer
from anaphor.model.weights import WEIGHTS, Tensors, copy_weights, load_tensors, save_tensors
from anaphor.systems.datasets import training_sets
from anaphor.systems.recipe import Recipe
from anaphor.training.checkpoint import changed_keys
from anaphor.training.loop import report_lengths

FAIRSEQ_JOB = Format("fairseq-job", 1)

_START_FILE = "start.safetensors"

log = logging.getLogger(__name__)


def train_with_fairseq(
    recipe: Recipe,
    inputs: Mapping[str, str],
    model: Transformer,
    folder: Path,
    origin: Record,
    device: torch.device,
) -> Tensors:
    """Train on from the weights of `model`, and return those with the best validation loss.

    `inputs` is as for `train_run`. Checkpoints in `folder` count only if `origin` is theirs.
    """
    _refuse("training.context_discount", recipe.training.context_discount is not None)
    _refuse("training.coword_dropout", recipe.training.coword_dropout > 0)
    job_file = folder / "fairseq" / "job.json"
    finished = _resume_or_clear(job_file, origin)
    fields = {"origin": origin, "recipe": asdict(recipe), "inputs": dict(inputs)}
    if not finished:
        save_tensors(job_file.with_name(_START_FILE), WEIGHTS, copy_weights(model), {})
        FAIRSEQ_JOB.write(job_file, fields | {"finished": False})
        opener, label = f"{__name__}:{open_job.__name__}", f"{folder.parent.name} {folder.name}"
        job = open_job(job_file)
        report_lengths(job.train, f"{label}, training")
        report_lengths(job.valid, f"{label}, validation")
        fairseq_train(job, opener, job_file, device, label)
        FAIRSEQ_JOB.write(job_file, fields | {"finished": True})
    for spent in [job_file.with_name(_START_FILE), *job_file.parent.glob("*.pt*")]:
        spent.unlink(missing_ok=True)
    write_text(folder / HISTORY_FILE, job_file.with_name(HISTORY_FILE).read_text("utf-8"))
    return load_tensors(job_file.with_name(BEST_FILE), WEIGHTS)[0]


def open_job(path: str | Path) -> Job:
    """`fairseq-train` calls this too, so that it cuts its windows as every other job does."""
    fields, folder = FAIRSEQ_JOB.read(path), Path(path).parent
    recipe, inputs = parse(Recipe, fields["recipe"]), fields["inputs"]
    start = load_tensors(folder / _START_FILE, WEIGHTS)[0]

    train, valid = training_sets(recipe, inputs)
    return Job(_blueprint(recipe, start), start, train, valid, recipe.training, recipe.seed, folder)


def translate_with_fairseq(
    model: Transformer,
    recipe: Recipe,
    windows: WindowSet,
    settings: DecodingSettings,
    detokenize: Callable[[Sequence[int]], str],
    explain: bool,
    beta: float | None = None,
) -> list[list[Candidate]]:
    """Return the N-best list of each window, with log p(C | y, x) if `explain` is set."""
    _refuse("decoding.mode: prefix", settings.mode == "prefix")
    _refuse("trans-coref-beam", beta is not None)
    require("fairseq", USE_ITS_ENVIRONMENT)
    from anaphor.fairseq_plugin.network import Network
    from anaphor.fairseq_plugin.search import translate

    weights = copy_weights(model)
    network = Network(_blueprint(recipe, weights), weights)
    network.module.to(model.device).eval()
    return translate(network, windows, settings, detokenize, explain)


def _refuse(feature: str, is_asked_for: bool) -> None:
    if is_asked_for:
        raise AnaphorError(
            f"the fairseq engine does not have `{feature}`", "Remove it, or use `engine: native`"
        )


def _resume_or_clear(job_file: Path, origin: Record) -> bool:
    """Remove what another run has left. Return whether this one has already finished."""
    if job_file.exists():
        earlier = FAIRSEQ_JOB.read(job_file)
        if not (changed := changed_keys(earlier["origin"], origin)):
            return earlier["finished"]
        log.warning("%s: starting afresh, as these changed: %s", job_file, ", ".join(changed))
        job_file.unlink()
    shutil.rmtree(job_file.parent, ignore_errors=True)
    return False


def _blueprint(recipe: Recipe, weights: Tensors) -> Blueprint:
    tgt = weights["tgt_embedding.weight"]
    src = weights.get("src_embedding.weight", tgt)
    return Blueprint(len(src), len(tgt), recipe.model, recipe.coreference, recipe.max_span)
