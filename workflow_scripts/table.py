from anaphor.pipeline.job import job
from anaphor.pipeline.plan import Plan
from anaphor.report import TABLES

with job(snakemake.log[0]):
    name = snakemake.wildcards.table
    table = TABLES[name].build(Plan(snakemake.config).for_target(name))
    table.save(dict(snakemake.output.items()))
