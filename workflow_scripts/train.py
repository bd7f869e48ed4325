from anaphor.model.hardware import claim_hardware
from anaphor.pipeline.job import job
from anaphor.pipeline.recipe import Recipe
from anaphor.pipeline.stages.train import train_run
from anaphor.pipeline.validation import parse

with job(snakemake.log[0]):
    train_run(
        parse(Recipe, snakemake.params.recipe),
        dict(snakemake.input.items()),
        snakemake.output[0],
        claim_hardware(snakemake.config["device"], snakemake.threads),
    )
