from anaphor.analysis.sampling import sample_rows
from anaphor.corpus.suites import read_suite
from anaphor.corpus.suites.stored import write_candidates
from anaphor.corpus.synthetic import synthetic_suite
from anaphor.stages.job import job

with job(snakemake):
    settings = snakemake.params.generating
    if snakemake.input:
        suite = read_suite(list(snakemake.input))
        examples = [suite[row] for row in sample_rows(len(suite), settings.get("sample"))]
    else:
        examples = synthetic_suite(snakemake.wildcards.suite, **settings)
    write_candidates(examples, snakemake.output.documents, snakemake.output.answers)
