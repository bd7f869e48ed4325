from anaphor.core.user_code import forget_loaded
from anaphor.planning.targets import build_target
from anaphor.report.targets import load_plan
from anaphor.stages.job import job

with job(snakemake):
    (name,) = snakemake.wildcards
    plan = load_plan(snakemake.config)
    forget_loaded()  # planning loads all of the user's parts, and a table depends on its own
    build_target(plan, name).save(dict(snakemake.output.items()))
