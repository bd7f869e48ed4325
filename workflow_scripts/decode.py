from anaphor.core.settings import DecodingSettings
from anaphor.core.validation import parse
from anaphor.model.hardware import claim_hardware
from anaphor.stages.aligned_head import explain_lists
from anaphor.stages.decode import decode_split
from anaphor.stages.job import job
from anaphor.systems.recipe import Recipe

with job(snakemake) as inputs:
    recipe = parse(Recipe, snakemake.params.recipe)
    device = claim_hardware(snakemake.config["device"], snakemake.threads)
    if recipe.frozen_translator:
        explain_lists(recipe, inputs, snakemake.output[0])
    else:
        settings = DecodingSettings(**snakemake.params.decoding)
        decode_split(recipe, settings, inputs, snakemake.output[0], device)
