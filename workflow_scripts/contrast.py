from anaphor.core.settings import DecodingSettings
from anaphor.core.validation import parse
from anaphor.model.hardware import claim_hardware
from anaphor.stages.contrast import contrast_suite
from anaphor.stages.job import job
from anaphor.systems.recipe import Recipe

with job(snakemake):
    contrast_suite(
        parse(Recipe, snakemake.params.recipe),
        DecodingSettings(**snakemake.params.decoding),
        dict(snakemake.input.items()),
        dict(snakemake.output.items()),
        claim_hardware(snakemake.config["device"], snakemake.threads),
    )
