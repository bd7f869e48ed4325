from anaphor.core.settings import DecodingSettings
from anaphor.model.hardware import claim_hardware
from anaphor.pipeline.job import job
from anaphor.pipeline.recipe import Recipe
from anaphor.pipeline.stages.contrast import contrast_suite
from anaphor.pipeline.validation import parse

with job(snakemake.log[0]):
    contrast_suite(
        parse(Recipe, snakemake.params.recipe),
        DecodingSettings(**snakemake.params.decoding),
        dict(snakemake.input.items()),
        dict(snakemake.output.items()),
        claim_hardware(snakemake.config["device"], snakemake.threads),
    )
