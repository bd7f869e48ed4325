from anaphor.planning.targets import build_target
from anaphor.report import load_plan
from anaphor.stages.job import job

with job(snakemake):
    (name,) = snakemake.wildcards
    build_target(load_plan(snakemake.config), name).save(dict(snakemake.output.items()))
