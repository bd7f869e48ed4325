from anaphor.corpus.suites import read_suite
from anaphor.pipeline.job import job
from anaphor.pipeline.stages.generate import synthetic_suite
from anaphor.pipeline.stages.suite import write_candidates

with job(snakemake.log[0]):
    if snakemake.input:
        examples = read_suite(list(snakemake.input))
    else:
        examples = synthetic_suite(snakemake.wildcards.suite, **snakemake.params.generating)
    write_candidates(examples, snakemake.output.documents, snakemake.output.answers)
