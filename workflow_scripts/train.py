from anaphor.core.validation import parse
from anaphor.stages.job import job
from anaphor.stages.train import train_job
from anaphor.systems.recipe import Recipe

with job(snakemake) as inputs:
    train_job(
        parse(Recipe, snakemake.params.recipe),
        inputs,
        snakemake.output[0],
        snakemake.config,
        snakemake.threads,
    )
