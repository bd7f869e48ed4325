from anaphor.stages.job import job
from anaphor.stages.rerank import write_translations

with job(snakemake):
    write_translations(snakemake.input.nbest, snakemake.input.get("beta"), snakemake.output[0])
