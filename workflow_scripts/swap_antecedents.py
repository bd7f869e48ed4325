from anaphor.pipeline.job import job
from anaphor.pipeline.recipe import Recipe
from anaphor.pipeline.stages.contrast import swap_antecedents
from anaphor.pipeline.validation import parse

with job(snakemake.log[0]):
    recipe = parse(Recipe, snakemake.params.recipe)
    swap_antecedents(recipe, dict(snakemake.input.items()), snakemake.output[0])
