from anaphor.stages.job import job
from anaphor.stages.negatives import write_negatives

with job(snakemake) as inputs:
    write_negatives(inputs, snakemake.output[0], snakemake.params.ordinary)
