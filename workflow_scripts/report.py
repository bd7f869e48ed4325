from anaphor.pipeline.job import job
from anaphor.pipeline.plan import Plan
from anaphor.report import PAGES

with job(snakemake.log[0]):
    PAGES["report"].build(Plan(snakemake.config)).save(dict(snakemake.output.items()))
