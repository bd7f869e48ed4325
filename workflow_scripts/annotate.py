from pathlib import Path

from anaphor.annotators import WITHOUT_MODEL, load_annotator
from anaphor.core.gpus import claim_device
from anaphor.core.settings import WindowSettings
from anaphor.pipeline.job import job
from anaphor.pipeline.parts import checksums
from anaphor.pipeline.stages.annotate import annotate_shard

with job(snakemake.log[0]):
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
