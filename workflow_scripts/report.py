from anaphor.planning.plan import Plan
from anaphor.report import PAGES
from anaphor.stages.job import job

with job(snakemake.log[0]):
    PAGES["report"].build(Plan(snakemake.config)).save(dict(snakemake.output.items()))
