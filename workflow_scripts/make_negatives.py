from anaphor.stages.job import job
from anaphor.stages.negatives import write_negatives

with job(snakemake.log[0]):
    write_negatives(dict(snakemake.input.items()), snakemake.output[0])
