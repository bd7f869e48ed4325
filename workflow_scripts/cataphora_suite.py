from anaphor.evaluation.pronouns.cataphora import annotated_suite, generated_suite
from anaphor.stages.job import job

with job(snakemake) as inputs:
    make = annotated_suite if inputs else generated_suite
    suite = make(**inputs, **snakemake.params.suite)
    suite.save(snakemake.output.documents, snakemake.output.subsets, snakemake.output.export)
