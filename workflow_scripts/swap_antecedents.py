from anaphor.core.validation import parse
from anaphor.stages.contrast import swap_antecedents
from anaphor.stages.job import job
from anaphor.systems.recipe import Recipe

with job(snakemake):
    recipe = parse(Recipe, snakemake.params.recipe)
    swap_antecedents(recipe, dict(snakemake.input.items()), snakemake.output[0])
