from anaphor.stages.job import job
from anaphor.stages.phrases import write_phrases

with job(snakemake):
    files = snakemake.input
    write_phrases(files.tokens, files.subwords, files.table, snakemake.output[0])
