from pathlib import Path

from anaphor.annotators import load_annotator
from anaphor.core.settings import WindowSettings
from anaphor.pipeline.job import job
from anaphor.pipeline.stages.annotate import annotate_shard

with job(snakemake.log[0]):
    settings, machine = snakemake.params.annotating, snakemake.config
    cache = Path(machine["cache"], "annotations").expanduser()
    annotate_shard(
        load_annotator(
            settings["annotator"], settings["lang"], settings["path"], machine["device"], cache
        ),
        snakemake.input.tokens,
        int(snakemake.wildcards.shard),
        settings["shards"],
        WindowSettings(**snakemake.params.reach),
        settings["scope"],
        snakemake.output[0],
    )
