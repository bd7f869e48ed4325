from pathlib import Path

from anaphor.annotators import WITHOUT_MODEL
from anaphor.annotators.loading import load_annotator
from anaphor.core.digests import checksums
from anaphor.core.gpus import claim_device
from anaphor.core.settings import WindowSettings
from anaphor.stages.annotate import annotate_shard
from anaphor.stages.job import job

with job(snakemake):
    settings, machine = snakemake.params.annotating, snakemake.config
    cache = Path(machine["cache"], "annotations").expanduser()
    device = "cpu" if settings["annotator"] in WITHOUT_MODEL else claim_device(machine["device"])
    annotate_shard(
        load_annotator(settings["annotator"], settings["lang"], settings["path"], device, cache),
        snakemake.input.tokens,
        int(snakemake.wildcards.shard),
        settings["shards"],
        WindowSettings(**snakemake.params.reach),
        settings["scope"],
        snakemake.output[0],
        settings | checksums({path: path for path in snakemake.input.annotator}),
    )
