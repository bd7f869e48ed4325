from anaphor.pipeline.job import job
from anaphor.pipeline.recipe import Recipe
from anaphor.pipeline.stages.train import train_job
from anaphor.pipeline.validation import parse

with job(snakemake.log[0]):
    train_job(
        parse(Recipe, snakemake.params.recipe),
        dict(snakemake.input.items()),
        snakemake.output[0],
        snakemake.config,
        snakemake.threads,
    )
