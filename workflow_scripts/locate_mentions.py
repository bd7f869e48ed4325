from anaphor.core.settings import AnnotationSettings, WindowSettings
from anaphor.stages.job import job
from anaphor.stages.mentions import write_mentions

with job(snakemake):
    write_mentions(
        snakemake.input.tokens,
        snakemake.input.shards,
        snakemake.input.subwords,
        WindowSettings(**snakemake.params.reach),
        AnnotationSettings(**snakemake.params.limits),
        snakemake.wildcards.kind == "cohesion",
        snakemake.output[0],
    )
