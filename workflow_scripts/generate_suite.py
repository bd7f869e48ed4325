from anaphor.pipeline.job import job
from anaphor.pipeline.stages.suite import write_suite

with job(snakemake.log[0]):
    write_suite(snakemake.output.documents, snakemake.output.answers, **snakemake.params.suite)
