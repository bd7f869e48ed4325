from anaphor.core.settings import SubwordSettings
from anaphor.pipeline.job import job
from anaphor.pipeline.stages.encode import learn_subwords

with job(snakemake.log[0]):
    settings = SubwordSettings(**snakemake.params.settings)
    learn_subwords(snakemake.input.src, snakemake.input.tgt, settings, snakemake.output[0])
