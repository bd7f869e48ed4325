from anaphor.model.hardware import claim_hardware
from anaphor.pipeline.job import job
from anaphor.pipeline.recipe import Recipe
from anaphor.pipeline.stages.resolve import resolve_split
from anaphor.pipeline.validation import parse

with job(snakemake.log[0]):
    resolve_split(
        parse(Recipe, snakemake.params.recipe),
        dict(snakemake.input.items()),
        snakemake.output[0],
        claim_hardware(snakemake.config["device"], snakemake.threads),
    )
