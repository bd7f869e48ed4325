from anaphor.stages.job import job
from anaphor.stages.negatives import write_negatives

with job(snakemake):
    write_negatives(dict(snakemake.input.items()), snakemake.output[0])
