from anaphor.model.hardware import claim_hardware
from anaphor.pipeline.job import job
from anaphor.pipeline.recipe import Recipe
from anaphor.pipeline.stages.aligned_head import write_pairs
from anaphor.pipeline.validation import parse

with job(snakemake.log[0]):
    write_pairs(
        parse(Recipe, snakemake.params.recipe),
        dict(snakemake.input.items()),
        snakemake.wildcards.split,
        snakemake.output[0],
        claim_hardware(snakemake.config["device"], snakemake.threads),
    )
