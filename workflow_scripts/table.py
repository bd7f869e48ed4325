from anaphor.planning.plan import Plan
from anaphor.report import TABLES
from anaphor.stages.job import job

with job(snakemake.log[0]):
    name = snakemake.wildcards.table
    table = TABLES[name].build(Plan(snakemake.config).for_target(name))
    table.save(dict(snakemake.output.items()))
