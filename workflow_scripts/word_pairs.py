from anaphor.core.validation import parse
from anaphor.model.hardware import claim_hardware
from anaphor.stages.aligned_head import write_pairs
from anaphor.stages.job import job
from anaphor.systems.recipe import Recipe

with job(snakemake) as inputs:
    write_pairs(
        parse(Recipe, snakemake.params.recipe),
        inputs,
        snakemake.wildcards.split,
        snakemake.output[0],
        claim_hardware(snakemake.config["device"], snakemake.threads),
    )
