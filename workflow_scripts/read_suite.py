from anaphor.corpus.suites import read_suite
from anaphor.corpus.suites.stored import sample_examples, write_candidates
from anaphor.corpus.synthetic import synthetic_suite
from anaphor.stages.job import job

with job(snakemake):
    settings = snakemake.params.generating
    if snakemake.input:
        examples = sample_examples(read_suite(list(snakemake.input)), settings.get("sample"))
    else:
        examples = synthetic_suite(snakemake.wildcards.suite, **settings)
    write_candidates(examples, snakemake.output.documents, snakemake.output.answers)
