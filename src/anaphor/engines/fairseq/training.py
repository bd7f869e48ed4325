"""Handing a run to fairseq: to train it, or to translate with it."""

from __future__ import annotations

import logging
import shutil
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path

from anaphor.core.atomic import write_text
from anaphor.core.errors import require
from anaphor.core.formats import Format, Record
from anaphor.core.settings import DecodingSettings
from anaphor.core.validation import parse
from anaphor.data.windows import WindowSet
from anaphor.decoding.nbest import Candidate
from anaphor.engines.native.training import TrainingJob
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


def train_with_fairseq(order: TrainingJob) -> None:
    """Run `fairseq-train` unless it has finished already, and keep its best weights as ours."""
    folder = order.output.parent
    job_file = folder / "fairseq" / "job.json"
    finished = _resume_or_clear(job_file, order.origin)
    fields = {"origin": order.origin, "recipe": asdict(order.recipe), "inputs": dict(order.inputs)}
    if not finished:
        save_tensors(job_file.with_name(_START_FILE), WEIGHTS, copy_weights(order.model), {})
        FAIRSEQ_JOB.write(job_file, fields | {"finished": False})
        job = open_job(job_file)
        report_lengths(job.train, f"{order.label}, training")
        report_lengths(job.valid, f"{order.label}, validation")
        fairseq_train(job, f"{__name__}:{open_job.__name__}", job_file, order.device, order.label)
        FAIRSEQ_JOB.write(job_file, fields | {"finished": True})
    for spent in [job_file.with_name(_START_FILE), *job_file.parent.glob("*.pt*")]:
        spent.unlink(missing_ok=True)
    write_text(folder / HISTORY_FILE, job_file.with_name(HISTORY_FILE).read_text("utf-8"))
    order.save(load_tensors(job_file.with_name(BEST_FILE), WEIGHTS)[0])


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
) -> list[list[Candidate]]:
    """Return the N-best list of each window, with log p(C | y, x) if `explain` is set."""
    require("fairseq", USE_ITS_ENVIRONMENT)
    from anaphor.fairseq_plugin.network import Network
    from anaphor.fairseq_plugin.search import translate

    weights = copy_weights(model)
    network = Network(_blueprint(recipe, weights), weights)
    network.module.to(model.device).eval()
    return translate(network, windows, settings, detokenize, explain)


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
