from pathlib import Path

from anaphor.annotators import WITHOUT_MODEL
from anaphor.annotators.loading import load_annotator
from anaphor.core.gpus import claim_device
from anaphor.evaluation.pronouns.resolution import find_pronouns
from anaphor.stages.job import job

with job(snakemake):
    settings, machine = snakemake.params, snakemake.config
    cache = Path(machine["cache"], "annotations").expanduser()
    device = "cpu" if settings.annotator in WITHOUT_MODEL else claim_device(machine["device"])
    annotator = load_annotator(settings.annotator, "en", settings.path, device, cache)
    find_pronouns(annotator, snakemake.input.tokens, snakemake.output[0])
