from anaphor.core.settings import DecodingSettings
from anaphor.core.validation import parse
from anaphor.model.hardware import claim_hardware
from anaphor.stages.contrast import contrast_suite
from anaphor.stages.job import job
from anaphor.systems.recipe import Recipe

with job(snakemake) as inputs:
    contrast_suite(
        parse(Recipe, snakemake.params.recipe),
        DecodingSettings(**snakemake.params.decoding),
        inputs,
        dict(snakemake.output.items()),
        claim_hardware(snakemake.config["device"], snakemake.threads),
    )
