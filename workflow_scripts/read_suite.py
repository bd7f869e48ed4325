from anaphor.corpus.suites import read_suite
from anaphor.pipeline.job import job
from anaphor.pipeline.stages.generate import synthetic_suite
from anaphor.pipeline.stages.suite import sample_examples, write_candidates

with job(snakemake.log[0]):
    settings = snakemake.params.generating
    if snakemake.input:
        examples = sample_examples(read_suite(list(snakemake.input)), settings.get("sample"))
    else:
        examples = synthetic_suite(snakemake.wildcards.suite, **settings)
    write_candidates(examples, snakemake.output.documents, snakemake.output.answers)
