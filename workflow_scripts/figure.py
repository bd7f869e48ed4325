from anaphor.planning.plan import Plan
from anaphor.report import FIGURES
from anaphor.stages.job import job

with job(snakemake.log[0]):
    name = snakemake.wildcards.figure
    figure = FIGURES[name].build(Plan(snakemake.config).for_target(name))
    figure.save(dict(snakemake.output.items()))
