from anaphor.core.validation import parse
from anaphor.model.hardware import claim_hardware
from anaphor.stages.job import job
from anaphor.stages.resolve import resolve_split
from anaphor.systems.recipe import Recipe

with job(snakemake) as inputs:
    resolve_split(
        parse(Recipe, snakemake.params.recipe),
        inputs,
        snakemake.output[0],
        claim_hardware(snakemake.config["device"], snakemake.threads),
    )
