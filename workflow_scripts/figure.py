from anaphor.pipeline.job import job
from anaphor.pipeline.plan import Plan
from anaphor.report import FIGURES

with job(snakemake.log[0]):
    figure = FIGURES[snakemake.wildcards.figure].build(Plan(snakemake.config))
    figure.save(dict(snakemake.output.items()))
