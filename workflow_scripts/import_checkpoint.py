from anaphor.core.settings import ModelSettings
from anaphor.engines.fairseq.exchange import import_checkpoint
from anaphor.stages.job import job

with job(snakemake) as inputs:
    settings = ModelSettings(**snakemake.params.model)
    import_checkpoint(settings, inputs, snakemake.output[0])
