from anaphor.pipeline.job import job
from anaphor.pipeline.stages.tokenize import tokenize_side

with job(snakemake.log[0]):
    side, params = snakemake.wildcards.side, snakemake.params
    tokenize_side(snakemake.input[0], side, params.lang, params.tokenizer, snakemake.output[0])
