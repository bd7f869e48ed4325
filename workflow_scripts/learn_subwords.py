from anaphor.core.settings import SubwordSettings
from anaphor.stages.encode import learn_subwords
from anaphor.stages.job import job

with job(snakemake):
    settings = SubwordSettings(**snakemake.params.settings)
    learn_subwords(snakemake.input.src, snakemake.input.tgt, settings, snakemake.output[0])
