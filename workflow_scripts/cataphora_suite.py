from anaphor.evaluation.pronouns.cataphora import annotated_suite, generated_suite
from anaphor.stages.job import job

with job(snakemake):
    make = annotated_suite if snakemake.input else generated_suite
    suite = make(**dict(snakemake.input.items()), **snakemake.params.suite)
    suite.save(snakemake.output.documents, snakemake.output.subsets, snakemake.output.export)
