from anaphor.stages.job import job
from anaphor.stages.tokenize import tokenize_side

with job(snakemake):
    side, params = snakemake.wildcards.side, snakemake.params
    tokenize_side(snakemake.input[0], side, params.lang, params.tokenizer, snakemake.output[0])
