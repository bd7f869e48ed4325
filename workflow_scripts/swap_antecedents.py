from anaphor.core.validation import parse
from anaphor.stages.aligned_head import swap_antecedents
from anaphor.stages.job import job
from anaphor.systems.recipe import Recipe

with job(snakemake) as inputs:
    recipe = parse(Recipe, snakemake.params.recipe)
    swap_antecedents(recipe, inputs, snakemake.output[0])
