from anaphor.core.settings import DecodingSettings
from anaphor.core.validation import parse
from anaphor.model.hardware import claim_hardware
from anaphor.stages.context_use import probe_context
from anaphor.stages.job import job
from anaphor.systems.recipe import Recipe

with job(snakemake):
    probe_context(
        parse(Recipe, snakemake.params.recipe),
        DecodingSettings(**snakemake.params.decoding),
        dict(snakemake.input.items()),
        dict(snakemake.output.items()),
        claim_hardware(snakemake.config["device"], snakemake.threads),
    )
