"""Handing a run to fairseq: to train it, or to translate with it."""

import logging
import shutil
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path

from anaphor.core.atomic import write_text
from anaphor.core.errors import require
from anaphor.core.formats import Record
from anaphor.core.settings import DecodingSettings
from anaphor.data.batching import planned_updates
from anaphor.data.windows import WindowSet
from anaphor.decoding.nbest import Candidate
from anaphor.engines.native.training import TrainingJob
from anaphor.fairseq_plugin.command import USE_ITS_ENVIRONMENT, fairseq_train
from anaphor.fairseq_plugin.job import BEST_FILE, FAIRSEQ_JOB, HISTORY_FILE, JOB_FILE, START_FILE
from anaphor.model.transformer import Transformer
from anaphor.model.weights import WEIGHTS, copy_weights, load_tensors, save_tensors
from anaphor.systems.datasets import training_sets
from anaphor.systems.recipe import Recipe
from anaphor.training.checkpoint import changed_keys
from anaphor.training.loop import report_lengths

log = logging.getLogger(__name__)


def train_with_fairseq(job: TrainingJob) -> None:
    """Run `fairseq-train` unless it has finished already, and keep its best weights as ours."""
    recipe, folder = job.recipe, job.output.with_name("fairseq")
    if not _resume_or_clear(folder / JOB_FILE, job.origin):
        train, valid = training_sets(recipe, job.inputs)
        report_lengths(train, f"{job.label}, training")
        report_lengths(valid, f"{job.label}, validation")
        fields = {"origin": job.origin, "recipe": asdict(recipe), "inputs": dict(job.inputs)}
        save_tensors(folder / START_FILE, WEIGHTS, copy_weights(job.model), {})
        FAIRSEQ_JOB.write(folder / JOB_FILE, fields | {"finished": False})
        updates = planned_updates(train, recipe.training, recipe.seed)
        fairseq_train(recipe, updates, folder, job.device, job.label)
        FAIRSEQ_JOB.write(folder / JOB_FILE, fields | {"finished": True})
    for spent in [folder / START_FILE, *folder.glob("*.pt*")]:
        spent.unlink(missing_ok=True)
    write_text(job.output.with_name(HISTORY_FILE), (folder / HISTORY_FILE).read_text("utf-8"))
    job.save(load_tensors(folder / BEST_FILE, WEIGHTS)[0])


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

    network = Network.of(recipe, copy_weights(model))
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
