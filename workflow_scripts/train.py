from anaphor.core.receipts import AWAITED
from anaphor.core.validation import parse
from anaphor.stages.job import job
from anaphor.stages.train import train_job
from anaphor.systems.recipe import Recipe

with job(snakemake):
    train_job(
        parse(Recipe, snakemake.params.recipe),
        {name: path for name, path in snakemake.input.items() if name != AWAITED},
        snakemake.output[0],
        snakemake.config,
        snakemake.threads,
    )
