from anaphor.pipeline.job import job
from anaphor.pipeline.plan import Plan
from anaphor.report import TABLES

with job(snakemake.log[0]):
    table = TABLES[snakemake.wildcards.table].build(Plan(snakemake.config))
    table.save(dict(snakemake.output.items()))
