from anaphor.core.settings import ModelSettings
from anaphor.pipeline.job import job
from anaphor.pipeline.stages.fairseq import import_checkpoint

with job(snakemake.log[0]):
    settings = ModelSettings(**snakemake.params.model)
    import_checkpoint(settings, dict(snakemake.input.items()), snakemake.output[0])
